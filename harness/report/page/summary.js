// The top of the page: what failed and where, the field diff, the faults, and the command that replays it.

/** @param {string} label @param {Child[]} children */
function fact(label, ...children) {
    return element("div", "fact", element("span", "quiet", label), element("div", "", ...children));
}

/** @param {RunData} run */
function drawHeadline(run) {
    const steps = run.trace.findLast(({kind}) => kind === "handle")?.step ?? 0;
    const about = [run.model, run.scenario && `scenario ${run.scenario}`, counted(steps, "step")];
    return element(
        "div",
        "headline",
        element("span", `verdict ${run.verdict}`, run.verdict.toUpperCase()),
        element("h1", "", run.headline ?? run.model),
        run.source && element("code", "source", run.source),
        element("span", "about quiet", about.filter(Boolean).join(" · ")),
    );
}

/** @param {NonNullable<RunData["diff"]>} diff */
function drawDiff(diff) {
    const titles = element(
        "tr",
        "quiet",
        ...["field", "expected", "actual"].map((word) => element("th", "", word)),
    );
    const rows = diff.map(({field, expected, actual}) =>
        element(
            "tr",
            "",
            element("td", "", field),
            element("td", "pass", expected ?? "absent"),
            element("td", "fail", actual ?? "absent"),
        ),
    );
    return fact("Diff", fill(element("table", "diff"), [titles, ...rows]));
}

/**
 * A bar for each, in which only the order of beginnings and ends counts. Its ends lead to their steps.
 * @param {Page} page
 * @param {Operation[]} operations
 */
function drawUnordered(page, operations) {
    const moments = operations
        .flatMap((operation, index) => [
            {step: operation.begin_step, index, isEnd: false},
            {step: operation.end_step, index, isEnd: true},
        ])
        .sort((a, b) => a.step - b.step);
    const bars = operations.map((operation, index) => {
        const [begin, end] = moments.filter((moment) => moment.index === index);
        const ends = [begin, end].map(({step, isEnd}) => {
            const row = page.runs[0].steps.get(step);
            const label = `${isEnd ? "ends" : "begins"} in step ${step}`;
            const link = button("operation-end", isEnd ? "]" : "[", () => row && select(page, row));
            link.title = link.ariaLabel = label;
            return link;
        });
        const bar = element("div", "operation", ends[0], `${operation.node} ${operation.text}`, ends[1]);
        bar.style.gridArea = `${index + 1} / ${moments.indexOf(begin) + 1} / auto / ${moments.indexOf(end) + 2}`;
        return bar;
    });
    return fact("History", fill(element("div", "operations"), bars));
}

/** @param {Page} page */
function drawFaults(page) {
    const {run, passing} = page.data;
    const rows = new Map(page.runs[0].rows.filter((row) => row.fault).map((row) => [row.fault?.text, row]));
    const lines = run.fault_lines.map((line) => {
        const row = rows.get(line),
            isLeftOut = passing && !passing.fault_lines.includes(line);
        const link = row
            ? button("fault-line", line, () => select(page, row))
            : element("code", "fault-line", line);
        return element("div", "", link, isLeftOut && element("span", "quiet", " not in the passing run"));
    });
    return fact("Faults", lines.length ? fill(element("div", "faults"), lines) : "none");
}

/** @param {string} command */
function drawReplay(command) {
    const code = element("code", "replay", command);
    const copy = button("small", "Copy", () => {
        // The selection is there to copy by hand, where the browser keeps the clipboard from a page.
        getSelection()?.selectAllChildren(code);
        navigator.clipboard?.writeText(command).then(
            () => (copy.textContent = "Copied"),
            () => {},
        );
    });
    return fact("Replay", code, " ", copy);
}

/** @param {Page} page */
function drawSummary(page) {
    const {run, replay, output} = page.data;
    document.title = `${run.headline ?? run.verdict} · ${run.model} · anyorder`;
    fill(byId("summary"), [
        drawHeadline(run),
        run.message && element("p", "message", run.message),
        run.diff?.length ? drawDiff(run.diff) : null,
        run.unordered?.length ? drawUnordered(page, run.unordered) : null,
        drawFaults(page),
        run.digest && run.verdict === "pass" && fact("Digest", element("code", "", run.digest)),
        replay && drawReplay(replay),
        output &&
            fact(
                "Output",
                element(
                    "details",
                    "",
                    element("summary", "", "What the run printed"),
                    element("pre", "", output),
                ),
            ),
        page.runs.some(({data}) => !data.trace_is_whole) &&
            fact("Note", "The trace was too long to keep whole, so later steps and state may be missing."),
    ]);
}
