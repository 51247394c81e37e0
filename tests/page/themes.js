// Checks the colours, in the scheme that the address's fragment says the browser prefers.

/** As WCAG defines it. */
function luminance(colour) {
    const [red, green, blue] = colour
        .match(/\d+/g)
        .map((part) => part / 255)
        .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

const paperLuminance = () => luminance(getComputedStyle(document.body).backgroundColor);
const scheme = () => (paperLuminance() < 0.5 ? "#dark" : "#light");

function contrast(selector, property) {
    const both = [paperLuminance(), luminance(getComputedStyle(find(selector))[property])];
    return (Math.max(...both) + 0.05) / (Math.min(...both) + 0.05);
}

check("it takes the preferred scheme", () => same(scheme(), location.hash));

check("text and drawing stand out from the background", () => {
    for (const selector of [
        "h1",
        ".time",
        ".fault-line",
        ".tag.fail",
        ".tag.part",
        ".run-name .pass",
        ".cause",
    ])
        holds(contrast(selector, "color") >= 4.5, `${selector} is legible`);
    holds(contrast(".arrow:not(.faulted, .selected)", "stroke") >= 3, "arrows are visible");
    holds(contrast(".pane .mark.message", "fill") >= 3, "marks are visible");
});

check("a key and a button switch it", () => {
    press("t");
    holds(scheme() !== location.hash, "the key changes the scheme");
    find("#theme").click();
    same(scheme(), location.hash);
});
