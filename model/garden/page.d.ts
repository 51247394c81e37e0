// What garden.js uses of the page's own globals.
declare let log: object[];
declare function newGame(seed: number): void;
declare function legalMoves(): object[];
declare function dispatch(command: object): void;
declare function replay(commands: object[], seed: number): void;
declare function digest(): string;
declare function save(): void;
declare function load(): void;
