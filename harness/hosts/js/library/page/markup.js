// Reads HTML into a tree. It knows tags and attributes, and none of HTML's ways to mend a bad document.

/** @typedef {{tag: string, attributes: Record<string, string>, children: Markup[], text: string, offset: number}} Markup */

const EMPTY = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
const RAW = /^(script|style|textarea|title)$/;
const ENTITIES = /** @type {Record<string, string>} */ ({amp: "&", lt: "<", gt: ">", quot: '"', "#39": "'", nbsp: "\u00a0"});

/** @type {(text: string) => string} */
const plain = text => text.includes("&") ? text.replace(/&(#?\w+);/g, (whole, name) => ENTITIES[name] || whole) : text;

/** @type {(text: string) => Record<string, string>} */
function readAttributes(text) {
    /** @type {Record<string, string>} */
    const attributes = {};
    for (const [, name, ...value] of text.matchAll(/([^\s=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?/g)) {
        attributes[name.toLowerCase()] = plain(value.join(""));
    }
    return attributes;
}

/** @type {(html: string) => Markup[]} `offset` is where an element's content starts */
function readMarkup(html) {
    /** @type {Markup[]} */
    const open = [{tag: "", attributes: {}, children: [], text: "", offset: 0}];
    const token = /<!--[^]*?-->|<(\/?)([a-z][\w:-]*)((?:"[^"]*"|'[^']*'|[^'">])*)>/gi;
    for (let found, last = 0; (found = token.exec(html)); last = token.lastIndex) {
        const parent = open[open.length - 1];
        const tag = (found[2] || "").toLowerCase();
        parent.text += plain(html.slice(last, found.index));
        if (found[1]) open.length = Math.max(open.map(each => each.tag).lastIndexOf(tag), 0) || open.length;
        if (found[1] || !tag) continue;
        const element = {tag, attributes: readAttributes(found[3]), children: [], text: "", offset: token.lastIndex};
        parent.children.push(element);
        if (RAW.test(tag)) {
            const size = html.slice(element.offset).search(new RegExp(`</${tag}[\\s>]|$`, "i"));
            element.text = html.substr(element.offset, size);
            token.lastIndex += size;
        } else if (!EMPTY.test(tag) && !found[3].endsWith("/")) {
            open.push(element);
        }
    }
    return open[0].children;
}

module.exports = {readMarkup};
