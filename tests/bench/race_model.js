// Up to eight reports of four payments, with the wallet on another node.
import * as ao from "anyorder";
import {makeWallet, settle} from "./race.mjs";

function server() {
    let calls = 0;
    const remote = name => payment => {
        ao.send("wallet", "Call", {name, payment, id: ++calls});
        return ao.wait(calls);
    };
    ao.on("Report", ({payment}) => settle({hasSeen: remote("hasSeen"), credit: remote("credit")}, payment), {optional: true});
    ao.on("Result", ({id, result}) => ao.wake(id, result));
}

function setup() {
    ao.addNode("server", server);
    ao.addNode("wallet", () => {
        const wallet = makeWallet(() => ao.assert(false, "credited once"));
        ao.on("Call", ({name, payment, id}) => ao.send("server", "Result", {id, result: wallet[name](payment)}));
    });
}

function workload() {
    for (let left = ao.random("count", 9); left; left--) ao.command("server", "Report", ao.ms(10 * left), {payment: ao.random("payment", 4)});
}

export default {name: "race", setup, scenarios: [{name: "reports", workload}]};
