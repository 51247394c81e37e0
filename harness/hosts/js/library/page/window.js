// The globals that a page finds in a browser.
const {define} = require("../globals");
const {Event, EventTarget} = require("../web/events");
const {URL} = require("../web/url");
const {absorber, withAbsorbing} = require("./absorber");
const {Element} = require("./element");

const ABSORBED = "Audio AudioContext webkitAudioContext Path2D OffscreenCanvas ImageData FontFace DOMMatrix ResizeObserver " +
    "IntersectionObserver MutationObserver Notification speechSynthesis CSS history alert scrollTo scrollBy focus open " +
    "getSelection createImageBitmap customElements visualViewport";
const EVENT_CLASSES = "KeyboardEvent MouseEvent PointerEvent TouchEvent WheelEvent";
const ELEMENT_CLASSES = "Element Node HTMLElement HTMLCanvasElement HTMLInputElement HTMLButtonElement";

/** @type {(markup: import("./markup").Markup[]) => Element} */
function makeDocument(markup) {
    const document = new Element("#document");
    document.append(...markup.map(Element.of));
    /** @type {Map<string, Element>} */
    const byId = new Map();
    /** @type {(tag: string) => Element} */
    const part = tag => document.querySelectorAll(tag)[0] || document.appendChild(new Element(tag));
    /** @type {(element: Element | null) => boolean} */
    const isShown = element => element === document || (element !== null && isShown(element.parentNode));
    document.findAll(each => each.id !== "").reverse().forEach(each => byId.set(each.id, each));
    return Object.assign(document, {
        documentElement: part("html"), head: part("head"), body: part("body"),
        readyState: "loading", visibilityState: "visible", cookie: "", title: "", activeElement: null, fullscreenElement: null,
        createElement: (/** @type {string} */ tag) => new Element(tag),
        createElementNS: (/** @type {string} */ space, /** @type {string} */ tag) => new Element(tag),
        createDocumentFragment: () => new Element("#fragment"),
        createTextNode: (/** @type {unknown} */ text) => Object.assign(new Element("#text"), {text: String(text)}),
        getElementById(/** @type {string} */ id) {
            const known = byId.get(id);
            if (known && isShown(known)) return known;
            const found = document.findAll(each => each.id === id)[0] || known || new Element("div", {id});
            byId.set(id, found);
            return found;
        },
    });
}

/** @type {(markup: import("./markup").Markup[], address: string) => {document: Element, window: import("../web/events").EventTarget}} */
function openWindow(markup, address) {
    const document = makeDocument(markup);
    const {addEventListener, removeEventListener, dispatchEvent} = EventTarget.prototype;
    const members = {
        document, window: globalThis, self: globalThis, top: globalThis, parent: globalThis,
        addEventListener: addEventListener.bind(globalThis),
        removeEventListener: removeEventListener.bind(globalThis),
        dispatchEvent: dispatchEvent.bind(globalThis),
        innerWidth: 1280, innerHeight: 720, devicePixelRatio: 1, scrollX: 0, scrollY: 0,
        screen: withAbsorbing({width: 1280, height: 720}),
        location: Object.assign(new URL(address), {reload: absorber, assign: absorber, replace: absorber}),
        navigator: withAbsorbing({userAgent: "anyorder", language: "en-US", languages: ["en-US"], platform: "Linux", onLine: true, maxTouchPoints: 0}),
        matchMedia: () => withAbsorbing({matches: false}),
        getComputedStyle: (/** @type {{style: object}} */ element) => element.style,
        confirm: () => true,
        prompt: (/** @type {string} */ question, /** @type {string} */ suggested) => suggested || "",
        Image: function Image() { return new Element("img"); },
    };
    for (const [name, value] of Object.entries(members)) define(name, value);
    for (const name of ABSORBED.split(" ")) define(name, absorber);
    for (const name of EVENT_CLASSES.split(" ")) define(name, Event);
    for (const name of ELEMENT_CLASSES.split(" ")) define(name, Element);
    for (const each of document.findAll(element => element.id !== "")) {
        if (!(each.id in globalThis)) define(each.id, each);
    }
    // Code that finds these takes itself to be in Node.
    for (const name of ["process", "Buffer", "global", "setImmediate"]) Reflect.deleteProperty(globalThis, name);
    return {document, window: /** @type {any} */ (globalThis)};
}

module.exports = {openWindow};
