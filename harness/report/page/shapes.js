// Draws the lanes, outages, arrows and marks of the lines that are in view, as SVG.

const LINE_HEIGHT = 24;
// One step can send thousands of messages, and more than this are a blur anyway.
const MOST_ARROWS = 300;

/**
 * @typedef {object} Frame The part of a pane that is drawn.
 * @property {Pane} pane
 * @property {number} first Its first line.
 * @property {number} end The line after its last.
 * @property {Map<?string, number>} lanes By node, the x of its lane.
 * @property {number} width
 * @property {Row} selected
 *
 * @typedef {{x: number, y: number}} Point
 */

/** @type {Record<string, string>} Paths around the origin. */
const MARKS = {
    message: "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    command: "M-4-4h8v8h-8z",
    timer: "M0-5l5 5l-5 5l-5-5z",
    start: "M-5-4h10l-5 9z",
    fault: "M2.5-9l-8 10.5h4.5l-1.5 7.5l8-10.5h-4.5z",
    lost: "M-4-4l8 8m0-8l-8 8",
    other: "M-5 0h10",
};

/** @param {Row} row */
function markOf(row) {
    if (row.fault) return "fault";
    if (row.head.kind === "lost" || row.head.kind === "crash") return "lost";
    return (row.head.kind === "handle" && row.head.event?.kind) || "other";
}

/** @param {string} name @param {Point} at */
function drawMark(name, {x, y}) {
    return shape("path", {class: `mark ${name}`, d: MARKS[name], transform: `translate(${x} ${y})`});
}

/** @param {Frame} frame @param {Row} row @returns {Point} */
function pointOf(frame, row) {
    const y = (frame.pane.places[row.index] - frame.first + 0.5) * LINE_HEIGHT;
    return {x: frame.lanes.get(row.head.node) ?? 0, y};
}

/** @param {Frame} frame */
function frameHeight(frame) {
    return (frame.end - frame.first) * LINE_HEIGHT;
}

/** Cuts off what is far out of view: dashing a line of a million pixels is slow. */
function cutToFrame(/** @type {Frame} */ frame, /** @type {Point} */ end, /** @type {Point} */ other) {
    const y = clamp(end.y, -LINE_HEIGHT, frameHeight(frame) + LINE_HEIGHT);
    return y === end.y ? end : {x: end.x + ((other.x - end.x) * (y - end.y)) / (other.y - end.y || 1), y};
}

/**
 * It stops short of the mark, and bows if it would lie on a lane.
 * @param {Point} from
 * @param {Point} to
 */
function arrowPath(from, to) {
    const bend = {x: (from.x + to.x) / 2 + (from.x === to.x ? 18 : 0), y: (from.y + to.y) / 2};
    const angle = Math.atan2(to.y - bend.y, to.x - bend.x);
    /** @param {number} length @param {number} turn */
    const back = (length, turn) =>
        `${to.x - length * Math.cos(angle + turn)} ${to.y - length * Math.sin(angle + turn)}`;
    const barbs = `M${back(12, 0.27)}L${back(6, 0)}L${back(12, -0.27)}`;
    return `M${from.x} ${from.y}Q${bend.x} ${bend.y} ${back(6, 0)}${barbs}`;
}

/** @param {Frame} frame @param {Arrow} arrow */
function touchesSelected({selected}, {from, to}) {
    return from === selected || to === selected;
}

/** @param {Frame} frame @param {Arrow} arrow */
function drawArrow(frame, arrow) {
    const from = pointOf(frame, arrow.from),
        laneX = frame.lanes.get(arrow.event.to) ?? from.x;
    const to = arrow.to ? pointOf(frame, arrow.to) : {x: laneX, y: from.y + LINE_HEIGHT * 0.75};
    const name = classes({
        arrow: true,
        faulted: arrow.faulted,
        pending: !arrow.to,
        selected: touchesSelected(frame, arrow),
    });
    const path = arrowPath(cutToFrame(frame, from, to), cutToFrame(frame, to, from));
    return shape("path", {class: name, d: path, "aria-label": arrow.event.name});
}

/** The most telling come last, so that they are kept and lie on top. @param {Frame} frame */
function arrowsInFrame(frame) {
    const {places, arrows} = frame.pane;
    /** @param {Arrow} arrow */
    const endOf = (arrow) => places[(arrow.to ?? arrow.from).index];
    /** @param {Arrow} arrow */
    const weight = (arrow) =>
        4 * Number(arrow.faulted) +
        2 * Number(arrow.to && endOf(arrow) < frame.end) +
        Number(touchesSelected(frame, arrow));
    return arrows
        .filter((arrow) => places[arrow.from.index] < frame.end && endOf(arrow) >= frame.first - 1)
        .sort((one, other) => weight(one) - weight(other))
        .slice(-MOST_ARROWS);
}

/** @param {Frame} frame @param {Outage} outage */
function drawOutage(frame, {node, kind, from, to}) {
    const x = frame.lanes.get(node);
    const [top, bottom] = [from, to].map((row) => clamp(pointOf(frame, row).y, 0, frameHeight(frame)));
    if (x === undefined || top === bottom) return null;
    return shape("rect", {class: `outage ${kind}`, x: x - 7, y: top, width: 14, height: bottom - top, rx: 3});
}

/** @param {Frame} frame @param {Row[]} rows */
function drawShapes(frame, rows) {
    const height = frameHeight(frame);
    return fill(shape("svg", {width: frame.width, height}), [
        ...[...frame.lanes.values()].map((x) =>
            shape("line", {class: "lane", x1: x, x2: x, y1: 0, y2: height}),
        ),
        ...frame.pane.run.outages.map((outage) => drawOutage(frame, outage)),
        ...arrowsInFrame(frame).map((arrow) => drawArrow(frame, arrow)),
        ...rows.map((row) => row.head.node && drawMark(markOf(row), pointOf(frame, row))),
    ]);
}

function drawLegend() {
    const entries = ["message", "command", "timer", "start", "fault", "lost"].map((name) =>
        element(
            "span",
            "",
            fill(shape("svg", {width: 16, height: 18}), [drawMark(name, {x: 8, y: 9})]),
            name === "lost" ? "lost or crashed" : name,
        ),
    );
    fill(byId("legend"), entries);
}
