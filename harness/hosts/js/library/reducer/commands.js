// Makes up a list of commands by playing the application once, apart from any node.
const {api, canonical, copy} = require("host");
const {App, apart, under} = require("./app");

/** The kit's own commands. */
const CONTEXT = "Context";
const RELOAD = "kit.Reload";
/** The type of a command that is no object with a type of its own. */
const UNTYPED = "Command";

const GAP_US = 10000;
const MOST_COMMANDS = 20;
const RELOAD_ONE_IN = 6;

/** @type {(command: any) => [string, object]} its type and its arguments */
function split(command) {
    if (Object(command) !== command || typeof command.type !== "string" || [CONTEXT, RELOAD, UNTYPED].includes(command.type)) return [UNTYPED, {command}];
    const {type, ...rest} = command;
    return [type, rest];
}

/** @type {(type: string, rest: any) => unknown} */
const join = (type, rest) => type === UNTYPED && "command" in rest ? rest.command : {type, ...rest};

/** @type {import("anyorder/reducer").Random} */
const random = {
    below: bound => bound >= 1 ? api.random("commands", bound) : api.mistake("random.below needs a bound of at least 1"),
    pick: list => list[random.below(list.length)],
};

/** @type {(app: App, command: unknown) => boolean} */
function isLegal(app, command) {
    const text = canonical(command);
    return !app.settings.moves || [...app.settings.moves(app.state)].some(move => canonical(move) === text);
}

/** Each list favours some types, so that it gets deep into one part of the application.
 * @type {(app: App, weights: Map<string, number>) => unknown} */
function nextCommand(app, weights) {
    const {moves, generate} = app.settings;
    if (generate) return generate(random, app.state);
    const legal = moves ? [...moves(app.state)] : [];
    const kinds = legal.map(move => Object(move) === move ? `${move.type} ${move.kind}` : String(move));
    const present = [...new Set(kinds)];
    present.forEach(kind => weights.has(kind) || weights.set(kind, 1 << random.below(5)));
    let rest = random.below(present.reduce((sum, kind) => sum + Number(weights.get(kind)), 0) || 1);
    const chosen = present.find(kind => (rest -= Number(weights.get(kind))) < 0);
    return legal.length ? random.pick(legal.filter((move, at) => kinds[at] === chosen)) : undefined;
}

/** @type {(settings: import("./app").Settings, nodes: string[], loadPage: () => void) => void} */
function listCommands(settings, nodes, loadPage) {
    /** @type {import("./app").Context} */
    const context = {...settings.context ? settings.context(random) : {seed: random.below(2 ** 31)}, generated: true};
    const count = 1 + random.below(settings.commands || MOST_COMMANDS);
    const weights = new Map();
    nodes.forEach(node => api.command(node, CONTEXT, 0, context));
    under(apart([], context.seed), () => {
        const app = new App(settings, context);
        // An error of the application's is for the run to find, with its commands.
        const survives = (/** @type {() => unknown} */ work) => {
            try {
                work();
                return true;
            } catch (error) {
                return false;
            }
        };
        let isAlive = survives(loadPage) && survives(() => app.begin());
        for (let number = 1; isAlive && number <= count; number++) {
            if (settings.save && number > 1 && !random.below(RELOAD_ONE_IN)) api.command(nodes[0], RELOAD, number * GAP_US - 1000);
            const command = nextCommand(app, weights);
            if (command === undefined && number === 1) api.mistake('"%s" gives no command for the first state, so nothing would be tested', settings.moves ? "moves" : "generate");
            if (command === undefined) break;
            const [type, rest] = split(command);
            api.command(random.pick(nodes), type, number * GAP_US, rest);
            isAlive = survives(() => app.apply(copy(command)));
        }
    });
}

module.exports = {CONTEXT, RELOAD, GAP_US, MOST_COMMANDS, join, isLegal, listCommands};
