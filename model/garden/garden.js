// Plays garden.html as it is. Try: anyorder fuzz garden.js --set bug=save-forgets
/* global digest, dispatch, legalMoves, load, log, newGame, replay, save */
import * as ao from "anyorder";
import {reducerModel} from "anyorder/reducer";

const bugs = [
    {name: "hidden-variable", summary: "a new game does not reset a variable that a rule reads"},
    {name: "clock-in-rule", summary: "the weather comes from Date.now()"},
    {name: "career-twice", summary: "a replay adds to the career total again"},
    {name: "save-forgets", summary: "the save leaves out the compost"},
];

export default reducerModel({
    name: "garden",
    summary: "a single-file browser game with a command log",
    options: [{name: "bug", summary: "a bug to switch on", choices: bugs}],
    page: "garden.html",
    address: () => `http://localhost/?bug=${ao.optionText("bug")}`,
    initial: context => newGame(context.seed || 0),
    dispatch: command => dispatch(command),
    moves: () => legalMoves(),
    digest: () => digest(),
    log: () => log,
    replay: (commands, context) => replay(commands, context.seed || 0),
    save: () => save(),
    load: () => load(),
});
