// The cart against its server. Try: anyorder fuzz model.js --set bug=late-answer
import * as ao from "anyorder";
import {openCart, shownItems, withChange} from "./cart.js";

ao.library(); // so that a finding names the cart's line, and not this file's

const IN_STOCK = 3;

function browser() {
    const {store, change} = openCart({takesAnyAnswer: ao.optionHas("bug", "late-answer")});
    store.subscribe(() => ao.monotone("the cart never goes back", store.getState().saved.version));
    ao.on("Click", ({item, by}) => change(item, by), {optional: true});
    ao.fields(() => ({items: ao.fieldVaries(shownItems(store.getState()))}));
}

function shop() {
    let saved = {items: /** @type {Record<string, number>} */ ({}), version: 0};
    ao.fields(() => ({items: ao.fieldVaries(saved.items)}));
    ao.serve(async request => {
        const change = await request.json();
        const items = withChange(saved.items, change);
        if (items[change.item] > IN_STOCK) return new Response("sold out", {status: 409});
        saved = {items, version: saved.version + 1};
        return new Response(JSON.stringify(saved));
    });
}

function setup() {
    ao.addNode("browser", browser);
    ao.addNode("shop", shop);
    ao.agree("the customer sees the shop's cart", ["browser.items", "shop.items"]);
}

function workload() {
    for (let click = 0; click < 6; click++) {
        ao.command("browser", "Click", ao.ms(100 * click), {item: ["tea", "jam"][ao.random("item", 2)], by: ao.random("by", 3) || -1});
    }
}

export default {
    name: "cart",
    summary: "a Redux cart with optimistic updates",
    options: [{name: "bug", choices: [{name: "late-answer", summary: "an answer that comes late replaces a newer one"}]}],
    setup,
    scenarios: [{name: "clicks", workload}],
};
