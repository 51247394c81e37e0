// Everything that changes the selection or the view, and draws the page again.

/**
 * Selects a row, first undoing whatever hides it.
 * @param {Page} page
 * @param {?Row | undefined} row
 */
function select(page, row) {
    if (!row) return;
    page.selected = row;
    if (!isShown(page.view.panes[row.side], row)) return clearFilters(page);
    drawSelected(page);
}

/** @param {Page} page */
function drawSelected(page) {
    scrollToSelected(page);
    drawLines(page);
    drawInspector(page);
}

/**
 * The shown row of that side which is on the selected line, or else next to it.
 * @param {Page} page
 * @param {number} side
 */
function nearestShown({view, selected}, side) {
    const line = view.panes[selected.side].places[selected.index],
        {rows, places} = view.panes[side];
    return rows.findLast((row) => places[row.index] <= line) ?? rows.at(0);
}

/** After a change to the filters, or to the runs that are shown. @param {Page} page */
function refresh(page) {
    page.view = buildView(page.comparing ? page.runs : [page.runs[0]], page.nodes, page.filter);
    const {side} = page.selected,
        otherSide = page.comparing ? 1 - side : side;
    page.selected = nearestShown(page, side) ?? nearestShown(page, otherSide) ?? page.selected;
    updateControls(page);
    layOutDiagram(page);
    drawSelected(page);
}

/**
 * Moves by that many shown rows, as far as there are any.
 * @param {Page} page
 * @param {number} count
 */
function moveByRows(page, count) {
    const {rows} = page.view.panes[page.selected.side];
    select(page, rows[clamp(rows.indexOf(page.selected) + count, 0, rows.length - 1)]);
}

/** @param {Page} page @param {1 | -1} direction */
function moveOnLane(page, direction) {
    const {side, head, index} = page.selected;
    const rows = page.view.panes[side].rows.filter((row) => row.head.node === head.node);
    select(
        page,
        direction > 0 ? rows.find((row) => row.index > index) : rows.findLast((row) => row.index < index),
    );
}

/**
 * Among those of the reported run. It goes round, as the page opens after the last fault.
 * @param {Page} page
 * @param {1 | -1} direction
 */
function moveToFault(page, direction) {
    const faults = page.runs[0].rows.filter((row) => row.fault),
        {view, selected} = page;
    const index = selected.side
        ? view.lines[view.panes[1].places[selected.index]]?.reached[0]
        : selected.index;
    select(
        page,
        direction > 0
            ? (faults.find((row) => row.index > index) ?? faults.at(0))
            : (faults.findLast((row) => row.index < index) ?? faults.at(-1)),
    );
}

/** @param {Page} page */
function moveToCause(page) {
    select(page, page.runs[page.selected.side].steps.get(page.selected.head.cause));
}

/** @param {Page} page @param {number} side */
function moveToSide(page, side) {
    if (page.comparing) select(page, nearestShown(page, side));
}

/** @param {Page} page */
function moveToParting(page) {
    if (page.parting.length && !page.comparing) toggleComparing(page);
    select(page, page.parting[0]);
}

/** @param {Page} page */
function toggleComparing(page) {
    if (!page.runs[1]) return;
    if (page.selected.side) page.selected = nearestShown(page, 0) ?? page.runs[0].rows[0];
    page.comparing = !page.comparing;
    refresh(page);
}

/** @param {Page} page @param {Set<string>} chosen @param {string} name */
function toggleChoice(page, chosen, name) {
    if (!chosen.delete(name)) chosen.add(name);
    refresh(page);
}

/** @param {Page} page */
function clearFilters(page) {
    page.filter.nodes.clear();
    page.filter.types.clear();
    page.filter.text = searchBox().value = "";
    refresh(page);
}
