// Checks the page of a run with a drop, a lag, a pause, a cut and a crash.

function bandsOf(kind) {
    return findAll(`.outage.${kind}`).map((band) => {
        const {x, y, width, height} = band.getBBox();
        return [y, y + height].map((end) => placeOf(LEFT, {x: x + width / 2, y: end})).join(" > ");
    });
}

check("a run that passes opens alone, at its start", () => {
    same([textOf(".verdict"), findAll(".pane").length, selectedStep()], ["PASS", 1, "1"]);
    same(
        findAll("#toolbar > button:not([hidden])").map(({id}) => id),
        ["to-fault", "theme"],
    );
});

check("starts, timers and a message to oneself are drawn", () => {
    same(marksOf(LEFT, "start"), ["cache 1", "cache 12"]);
    same(marksOf(LEFT, "timer"), ["cache 2", "cache 13"]);
    same(
        arrowsOf(LEFT, ":not(.faulted)").filter((arrow) => arrow.startsWith("cache")),
        ["cache 13 > cache 14", "cache 2 > cache 3"],
    );
});

check("every fault has a mark", () => {
    same(marksOf(LEFT, "fault"), [
        "server 11ms",
        "server 21ms",
        "server 30.5ms",
        "client 40.5ms",
        "server 11",
    ]);
});

check("dropped, late and lost messages stand out", () => {
    same(arrowsOf(LEFT, ".faulted"), [
        "client 4 > server 11ms",
        "client 5 > server 6",
        "client 9 > server 41ms",
    ]);
    same(marksOf(LEFT, "lost"), ["server 41ms", "server 51ms", "cache 51ms"]);
});

check("an outage is a band on each lane that it stops", () => {
    same(bandsOf("paused"), ["server 30.5ms > server 34.5ms", "cache 30.5ms > cache 34.5ms"]);
    same(bandsOf("cut"), ["client 40.5ms > client 44.5ms"]);
    same(bandsOf("down"), ["server 51ms > server 55ms", "cache 51ms > cache 55ms"]);
});

check("the fault keys go round, and the state names an outage", () => {
    const walk = (...keys) => keys.map((key) => (press(key), textOf(".row.selected .time")));
    same(walk("f", "f", "f"), ["11ms", "21ms", "30.5ms"]);
    same(textsOf(".node .tag"), ["paused", "paused"]);
    same(walk("f", "f", "f", "F"), ["40.5ms", "51ms", "11ms", "51ms"]);
});

check("a restart shows the state that the crash left", () => {
    same(stateOf("server"), {pings: "2"});
    press("End");
    same([stateOf("server"), textsOf(".node .tag")], [{pings: "1"}, []]);
});
