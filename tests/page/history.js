// Checks the page of a read that misses a write, which a restart lost.

check("the operations with no order are bars, one after the other", () => {
    same(textsOf(".operation"), ['[client write("<b>")]', "[client read() -> nil]"]);
    const [write, read] = findAll(".operation").map((bar) => bar.getBoundingClientRect());
    holds(write.right <= read.left && write.bottom <= read.top, "the read is drawn after the write");
});

check("each end of a bar leads to its step", () => {
    same(
        findAll(".operation-end").map((end) => (end.click(), selectedStep())),
        ["1", "3", "4", "6"],
    );
});

check("a restart is a band on its lane", () => {
    const {x, y, width, height} = find(".outage.down").getBBox();
    same(
        [y, y + height].map((end) => placeOf(LEFT, {x: x + width / 2, y: end})),
        ["server 1ms", "server 4ms"],
    );
});
