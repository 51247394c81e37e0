// An element that keeps its tree, attributes, text and listeners, and has no layout.
const {Event, EventTarget} = require("../web/events");
const {absorber, absorbing, withAbsorbing} = require("./absorber");
const {readMarkup} = require("./markup");

/** @type {(element: any, part: string) => boolean} nothing is hovered, focused or the like */
function fitsState(element, part) {
    const [, name, given] = /^:+([\w-]+)\(?([^)]*)/.exec(part) || [];
    if (name === "not" || name === "is") return element.matches(given) === (name === "is");
    if (name === "first-child" || name === "last-child") return !(name === "first-child" ? element.previousSibling : element.nextSibling);
    if (name === "nth-child" && /^\d+$/.test(given)) return Boolean(element.parentNode) && element.parentNode.children[Number(given) - 1] === element;
    if (given || /-child$|-type$/.test(name)) require("host").api.mistake('the selector "%s" is not simulated', part);
    return name === "enabled" ? !element.disabled : /^(checked|disabled)$/.test(name) && Boolean(element[name]);
}

/** @type {(element: Element, simple: string) => boolean} for a selector such as button.big[data-kind="a"] */
function fits(element, simple) {
    return (simple.match(/\[[^\]]*\]|:+[\w-]+(\([^)]*\))?|[#.]?[\w-]+/g) || []).every(part => {
        if (part[0] === "#") return element.id === part.slice(1);
        if (part[0] === ".") return element.classList.contains(part.slice(1));
        if (part[0] === ":") return fitsState(element, part);
        if (part[0] !== "[") return element.tagName === part.toUpperCase();
        const [, name, value] = /^\[\s*([\w-]+)(?:\s*=\s*["']?([^"'\]]*))?/.exec(part) || [];
        return value === undefined ? element.hasAttribute(name) : element.getAttribute(name) === value;
    });
}

/** @type {(element: Element | null, chain: string[]) => boolean} every combinator is taken for "inside" */
function fitsChain(element, chain) {
    if (!element || !fits(element, chain[chain.length - 1])) return false;
    for (let outer = element.parentNode; outer && chain.length > 1; outer = outer.parentNode) {
        if (fitsChain(outer, chain.slice(0, -1))) return true;
    }
    return chain.length === 1;
}

/** @type {(name: string) => string} */
const dataName = name => `data-${name.replace(/[A-Z]/g, capital => `-${capital.toLowerCase()}`)}`;

class Element {
    /** @param {string} tag @param {Record<string, string>} [attributes] */
    constructor(tag, attributes = {}) {
        this.tagName = tag.toUpperCase();
        this.named = {...attributes};
        /** @type {Element | null} */
        this.parentNode = null;
        /** @type {Element[]} */
        this.known = [];
        /** Markup is read only if something looks inside. */
        this.unread = this.html = this.text = "";
    }

    /** @type {(markup: import("./markup").Markup) => Element} */
    static of({tag, attributes, children, text}) {
        const element = Object.assign(new Element(tag, attributes), {text});
        children.forEach(child => element.appendChild(Element.of(child)));
        return element;
    }

    /** @returns {Element[]} */
    get children() {
        const {unread} = this;
        this.unread = "";
        if (unread) readMarkup(unread).forEach(child => this.appendChild(Element.of(child)));
        return this.known;
    }

    get innerHTML() { return this.html; }
    set innerHTML(html) {
        this.textContent = "";
        this.unread = this.html = String(html);
    }

    /** @returns {string} */
    get textContent() { return (this.html.includes("<") ? "" : this.html) + this.text + this.children.map(child => child.textContent).join(""); }
    set textContent(text) {
        this.text = String(text);
        this.unread = this.html = "";
        this.known = [];
    }

    get innerText() { return this.textContent; }
    set innerText(text) { this.textContent = text; }
    get id() { return this.named.id || ""; }
    set id(id) { this.named.id = id; }
    get className() { return this.named.class || ""; }
    set className(names) { this.named.class = names; }
    get src() { return this.named.src || ""; }

    /** Whatever it names has soon loaded. */
    set src(address) {
        this.named.src = String(address);
        Promise.resolve().then(() => this.dispatchEvent(new Event("load")));
    }

    get childNodes() { return this.children; }
    get childElementCount() { return this.children.length; }
    get parentElement() { return this.parentNode; }
    get firstChild() { return this.children[0] || null; }
    get firstElementChild() { return this.firstChild; }
    get lastChild() { return this.children[this.children.length - 1] || null; }
    get lastElementChild() { return this.lastChild; }
    /** @returns {Element | null} */
    get nextElementSibling() { return this.parentNode && this.parentNode.children[this.parentNode.children.indexOf(this) + 1] || null; }
    get nextSibling() { return this.nextElementSibling; }
    /** @returns {Element | null} */
    get previousElementSibling() { return this.parentNode && this.parentNode.children[this.parentNode.children.indexOf(this) - 1] || null; }
    get previousSibling() { return this.previousElementSibling; }

    get dataset() {
        return new Proxy(this.named, {
            get: (named, name) => named[dataName(String(name))],
            set: (named, name, value) => Reflect.set(named, dataName(String(name)), String(value)),
        });
    }

    get classList() {
        const names = () => this.className.split(/\s+/).filter(Boolean);
        /** @type {(name: string, isOn?: boolean) => boolean} */
        const toggle = (name, isOn = !names().includes(name)) => {
            this.className = [...names().filter(each => each !== name), ...isOn ? [name] : []].join(" ");
            return isOn;
        };
        return withAbsorbing({
            toggle,
            contains: (/** @type {string} */ name) => names().includes(name),
            add: (/** @type {string[]} */ ...added) => added.forEach(name => toggle(name, true)),
            remove: (/** @type {string[]} */ ...removed) => removed.forEach(name => toggle(name, false)),
        });
    }

    /** @param {string} name */
    hasAttribute(name) { return name in this.named; }
    /** @param {string} name */
    getAttribute(name) { return this.hasAttribute(name) ? this.named[name] : null; }
    /** @param {string} name @param {unknown} value */
    setAttribute(name, value) { this.named[name] = String(value); }
    /** @param {string} name */
    removeAttribute(name) { delete this.named[name]; }

    /** @type {(child: any, before?: Element | null) => any} */
    insertBefore(child, before = null) {
        if (!(child instanceof Element)) return child;
        child.remove();
        const at = before ? this.children.indexOf(before) : -1;
        this.children.splice(at < 0 ? this.children.length : at, 0, child);
        child.parentNode = this;
        return child;
    }

    /** @param {any} child */
    appendChild(child) { return this.insertBefore(child); }
    /** @param {...any} children */
    append(...children) { children.forEach(child => this.insertBefore(child)); }
    /** @param {...any} children */
    prepend(...children) { children.reverse().forEach(child => this.insertBefore(child, this.firstChild)); }

    /** @param {...any} children */
    replaceChildren(...children) {
        this.textContent = "";
        this.append(...children);
    }

    /** @param {Element} child */
    removeChild(child) {
        this.known = this.children.filter(each => each !== child);
        return Object.assign(child, {parentNode: null});
    }

    remove() {
        if (this.parentNode) this.parentNode.removeChild(this);
    }

    /** @param {string} selector */
    matches(selector) { return selector.split(",").some(each => fitsChain(this, each.match(/(\[[^\]]*\]|\([^)]*\)|[^\s>+~])+/g) || [])); }
    /** @type {(selector: string) => Element | null} */
    closest(selector) { return this.matches(selector) ? this : this.parentNode && this.parentNode.closest(selector); }
    /** @type {(test: (element: Element) => boolean) => Element[]} */
    findAll(test) { return this.children.flatMap(child => [...test(child) ? [child] : [], ...child.findAll(test)]); }
    /** @param {string} selector */
    querySelectorAll(selector) { return this.findAll(each => each.matches(selector)); }
    /** @param {string} name */
    getElementsByTagName(name) { return this.querySelectorAll(name); }
    /** @param {string} name */
    getElementsByClassName(name) { return this.querySelectorAll(`.${name}`); }

    /** What is not there may have been put there in a way that was absorbed, so it gets a stand-in.
     * @param {string} selector */
    querySelector(selector) { return this.querySelectorAll(selector)[0] || new Element("div"); }
    
    getBoundingClientRect() {
        const {width, height} = /** @type {any} */ (this);
        return {x: 0, y: 0, left: 0, top: 0, right: width, bottom: height, width, height};
    }

    
    click() {
        const self = /** @type {any} */ (this);
        const kind = this.tagName === "BUTTON" ? this.named.type || "submit" : this.tagName === "INPUT" ? this.named.type : "";
        /** @type {(target: Element | null, type: string) => boolean} */
        const fire = (target, type) => target !== null && target.dispatchEvent(new Event(type, {bubbles: true}));
        if (self.disabled) return;
        if (kind === "checkbox" || kind === "radio") self.checked = kind === "radio" || !self.checked;
        if (!fire(this, "click")) return;
        if (kind === "checkbox" || kind === "radio") ["input", "change"].forEach(type => fire(this, type));
        if (kind === "submit") fire(this.closest("form"), "submit");
    }


    /** @type {(event: any) => boolean} */
    dispatchEvent(event) {
        const inline = this.named[`on${event.type}`];
        if (inline && !Reflect.get(this, `on${event.type}`)) Reflect.set(this, `on${event.type}`, new Function("event", inline));
        EventTarget.prototype.dispatchEvent.call(this, event);
        const outer = this.tagName === "#DOCUMENT" ? /** @type {any} */ (globalThis) : this.parentNode;
        if (event.bubbles && !event.cancelBubble && outer) outer.dispatchEvent(event);
        return !event.defaultPrevented;
    }
}

/** What an element has until it is given something else. */
const FIRST_VALUES = /** @type {Record<string, (element: Element) => unknown>} */ ({
    style: () => ({setProperty: absorber, removeProperty: absorber, getPropertyValue: () => ""}),
    value(element) {
        const option = element.tagName === "SELECT" && (element.querySelectorAll("option[selected]")[0] || element.querySelectorAll("option")[0]);
        const holder = option || element;
        return holder.hasAttribute("value") ? holder.named.value : /^(OPTION|TEXTAREA)$/.test(holder.tagName) ? holder.textContent : "";
    },
    checked: element => element.hasAttribute("checked"),
    disabled: element => element.hasAttribute("disabled"),
    hidden: element => element.hasAttribute("hidden"),
    width: element => Number(element.named.width || 300),
    height: element => Number(element.named.height || 150),
});
/** @type {(owner: object, name: string, value: unknown) => object} */
const own = (owner, name, value) => Object.defineProperty(owner, name, {value, writable: true, configurable: true});

for (const [name, first] of Object.entries(FIRST_VALUES)) {
    Object.defineProperty(Element.prototype, name, {
        get() { return Reflect.get(own(this, name, first(this)), name); },
        set(value) { own(this, name, value); },
    });
}
// Setting one of these then need not ask the absorbing prototype, which is slow.
for (const name of ["tagName", "named", "parentNode", "known", "unread", "html", "text", "onclick"]) own(Element.prototype, name, null);

const {addEventListener, removeEventListener} = EventTarget.prototype;
Object.setPrototypeOf(Object.assign(Element.prototype, {addEventListener, removeEventListener}), absorbing);

module.exports = {Element};
