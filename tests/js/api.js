// Tests of the module "anyorder", written with its own scripts.
import * as ao from "anyorder";

const kept = {got: [], ticks: 0};
const VALUES = [0, -1.5, 2 ** 60, NaN, 10n ** 30n, "a\0\"é\ud83d", null, [], {}, [undefined, 1], {$: "Map", v: 1}, {b: 1, a: 2},
    new Map([[{}, new Set([1])]]), new Date(5), Uint8Array.of(0, 255), Float64Array.of(0.5), /a/g];

function client() {
    ao.fields(() => ({kept, bag: new Set(kept.got.filter(Number.isInteger)), third: ao.fieldFloat(1 / 3, 2), at: ao.fieldVaries(ao.now())}));
    ao.on("Echo", value => void kept.got.push(value));
    ao.on("Tick", () => void kept.ticks++);
    ao.on("Late", () => void kept.got.push(ao.now()), {ready: () => kept.ticks > 1});
    ao.on("Ask", async () => {
        const id = ao.historyBegin("log", "k", "append", "x");
        ao.send("server", "Append", id);
        const length = await ao.wait(id, ao.seconds(1));
        if (length !== undefined) ao.historyEnd(id, length + ao.optionInt("lie"));
        kept.got.push(length);
    });
    ao.on("Appended", ({id, length}) => ao.wake(id, length));
    ao.on("Rows", reply => void kept.got.push(reply.rows, reply.changes));
}

function server() {
    ao.onStart(() => ao.storePut("starts", ao.lastStart()));
    ao.on("Echo", (value, from) => ao.send(from, "Echo", value));
    ao.on("Append", (id, from) => {
        
        localStorage.count = Number(localStorage.getItem("count")) + 1;
        ao.send(from, "Appended", {id, length: Number(localStorage.count)});
    });
}

function setup() {
    ao.addNode("client", client);
    ao.addNode("server", server, {allow: "crash"});
    ao.addNode("guest", () => ao.fields(() => ({seat: ao.lastStart().payload})), {stopped: true});
    ao.addDatabase("db", "CREATE TABLE t (id INTEGER PRIMARY KEY, name, data)");
    ao.link({allow: ["lose", "duplicate"], ordered: true});
    ao.storeFill("server", "motto", {text: "hi"});
    ao.history("log", {initial: "", step: (text, operation, more) => [text + more, text.length + 1]});
    ao.tokenKind("sale", {where: "store"});
    ao.check({afterStep: node => ao.assert(kept.ticks < 99, "few ticks", "%s has %d", node, kept.ticks)});
}

const tests = {
    "values come back as they were sent"() {
        const script = ao.scriptOpen();
        script.call("client", values => values.forEach(value => ao.send("server", "Echo", value)), VALUES);
        script.runFor(ao.ms(5));
        script.expect(ao.state("client").kept.got, VALUES);
        script.expect(Object.keys(ao.state("client").kept.got[11]), ["b", "a"]);
        script.expect(ao.state("client").kept.got[12] instanceof Map, true);
    },
    "unequal values are told apart": {fails: "the values differ", run: () => ao.scriptOpen().expect([1], {0: 1})},
    "timers tick until they are cancelled, and a command waits until it is ready"() {
        const script = ao.scriptOpen();
        script.command("client", "Late");
        script.call("client", () => ao.timerSet("Tick", ao.ms(10), {periodic: true, group: "g"}));
        script.runUntil(() => ao.state("client").kept.ticks === 3);
        script.expect(script.call("client", () => [ao.timerCount({group: "g"}), ao.timerCancel({name: "Tick"})]), [1, 1]);
        script.finish();
        script.expect(ao.state("client").kept, {got: [ao.ms(20)], ticks: 3});
        script.expectField("client.third", "0.33");
    },
    "a wait gives what wakes it, or nothing at its timeout"() {
        const script = ao.scriptOpen();
        script.command("client", "Ask");
        script.runFor(ao.ms(5));
        script.drop("client->server Append");
        script.command("client", "Ask");
        script.finish();
        script.expect(ao.state("client").kept.got, [1, undefined]);
    },
    "a history is checked": {fails: "linearizable", run: () => ao.scriptOpen({set: "lie=1"}).command("client", "Ask")},
    "a crash keeps localStorage and what was committed, and no more"() {
        const script = ao.scriptOpen();
        script.call("server", () => {
            localStorage.setItem("kept", 1);
            sessionStorage.setItem("lost", 1);
            ao.storePut("lost", 2);
            kept.ticks = 5;
        });
        script.crash("server");
        script.restart("server");
        script.runFor(ao.ms(5));
        script.expect(script.call("server", () => [localStorage.kept, sessionStorage.length, ao.storeGet("lost"), kept.ticks, ao.storeGet("starts").cause]),
            ["1", 0, undefined, 0, "crash"]);
        script.expect(ao.storeGet("motto", "server"), {text: "hi"});
    },
    "a token applies once": {
        fails: "applied twice",
        run: () => ao.scriptOpen().call("server", () => [ao.tokenIssue, ao.tokenApply, ao.tokenApply].forEach(act => act("sale", "s1", {amount: 5})) || ao.commit()),
    },
    "a check runs after each step": {fails: "client has 99", run: () => ao.scriptOpen().call("client", () => kept.ticks = 99)},
    "nodes start and stop"() {
        const script = ao.scriptOpen();
        const before = script.snapshot();
        script.call("client", () => ao.startNode("guest", 4));
        script.runUntilField("guest.seat", 4);
        script.expect(script.diff(before, "guest").includes("4"), true);
        script.call("guest", () => ao.stopNode());
        script.step();
        script.expect(ao.state("guest"), undefined);
    },
    "SQL has values of each kind"() {
        const script = ao.scriptOpen();
        script.call("client", () => ao.sqlSend("db", "Rows", "INSERT INTO t VALUES (?, ?, ?) RETURNING name, data", [2n ** 62n, "é", Uint8Array.of(1)]));
        script.finish();
        script.expect(ao.state("client").kept.got, [[{name: "é", data: Uint8Array.of(1)}], 1]);
        script.expect(ao.sqlRead("db", "SELECT id, NULL AS none, 0.5 AS half FROM t").rows, [{id: 2n ** 62n, none: null, half: 0.5}]);
    },
    "a random number can be forced"() {
        const script = ao.scriptOpen();
        script.forceRandom("client", "dice", 5);
        script.expect(script.call("client", async () => ao.random("dice", 6)), 5);
    },
};

export default {name: "api", setup, tests, options: [{name: "lie"}]};
