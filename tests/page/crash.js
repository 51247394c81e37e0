// Checks the page of a failed C assertion, whose trace stops in the middle of a step.

check("it opens on the step that crashed", () => {
    holds(textOf("h1").startsWith("crash: "), "the headline says so");
    same(selectedStep(), textsOf(`${LEFT} .number`).findLast(Boolean));
    same(textOf(".row.selected .tag.fail"), "fails");
});

check("what the process printed is there", () => {
    holds(textOf("#summary pre").includes("Assertion"), "the assertion is quoted");
});
