// The cart's reducer alone, with actions that are made up.
import * as ao from "anyorder";
import {reducerModel} from "anyorder/reducer";
import {cartReducer, shownItems, withChange} from "./cart.js";

const reduce = cartReducer(false);

export default reducerModel({
    name: "cart-reducer",
    initial: reduce(undefined, {type: "refused", id: 0}),
    reduce,
    /** @returns {import("./cart.js").Action} */
    generate(random, {saved, pending}) {
        const change = pending.length && random.below(2) ? random.pick(pending) : undefined;
        if (!change) return {type: "changed", id: random.below(1000), item: random.pick(["tea", "jam"]), by: random.below(5) - 2};
        if (!random.below(3)) return {type: "refused", id: change.id};
        return {type: "confirmed", id: change.id, saved: {items: withChange(saved.items, change), version: saved.version + 1}};
    },
    check: cart => ao.assert(Object.values(shownItems(cart)).every(count => count >= 0), "no count is negative"),
    save: cart => JSON.stringify(cart),
    load: text => JSON.parse(text),
});
