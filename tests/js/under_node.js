// Plays logs of the reducer examples under Node, compares each checkpoint, and prints how many there were.
const assert = require("assert");
const fs = require("fs");
const path = require("path");
const vm = require("vm");

function garden() {
    const nothing = new Proxy(() => {}, {get: () => nothing, apply: () => nothing});
    const page = vm.createContext({URLSearchParams, location: {}, document: nothing, localStorage: {getItem() {}, setItem() {}}, requestAnimationFrame() {}});
    vm.runInContext(/<script>([^]*)<\/script>/.exec(fs.readFileSync("garden/garden.html", "utf8"))[1], page);
    return command => {
        if (command.type === "Context") page.newGame(command.seed);
        else page.dispatch(command);
        return JSON.parse(page.digest());
    };
}

function cart() {
    const reduce = require(path.resolve("cart.cjs")).cartReducer(false);
    let state;
    return command => state = reduce(state, command);
}

let compared = 0;
for (const file of process.argv.slice(2)) {
    const apply = file.startsWith("garden") ? garden() : cart();
    for (const line of fs.readFileSync(file, "utf8").trim().split("\n").map(text => JSON.parse(text))) {
        if (!line.type || line.type === "kit.Reload") continue;
        assert.deepStrictEqual(apply({type: line.type, ...line.arguments}), line.fields.state);
        compared++;
    }
}
console.log(String(compared));
