// A shop's cart in Redux. A change shows at once, and is confirmed or taken back when the server has answered.
import {legacy_createStore as createStore} from "redux";

/**
 * @typedef {Record<string, number>} Items
 * @typedef {{id: number, item: string, by: number}} Change
 * @typedef {{items: Items, version: number}} Saved
 * @typedef {{saved: Saved, pending: Change[]}} Cart
 * @typedef {({type: "changed"} & Change) | {type: "confirmed", id: number, saved: Saved} | {type: "refused", id: number}} Action
 */

/** @type {(items: Items, change: Change) => Items} */
export const withChange = (items, {item, by}) => ({...items, [item]: Math.max((items[item] || 0) + by, 0)});

/** @type {(cart: Cart) => Items} what the customer sees */
export const shownItems = cart => cart.pending.reduce(withChange, cart.saved.items);

/** @type {(takesAnyAnswer: boolean) => (cart: Cart | undefined, action: Action) => Cart} */
export const cartReducer = takesAnyAnswer => (cart = {saved: {items: {}, version: 0}, pending: []}, action) => {
    const pending = cart.pending.filter(change => change.id !== action.id);
    switch (action.type) {
    case "changed": return {...cart, pending: [...pending, {id: action.id, item: action.item, by: action.by}]};
    case "confirmed": return {saved: takesAnyAnswer || action.saved.version > cart.saved.version ? action.saved : cart.saved, pending};
    case "refused": return {...cart, pending};
    default: return cart;
    }
};

/** @param {{takesAnyAnswer: boolean}} settings the bug: an answer that comes late replaces a newer one */
export function openCart({takesAnyAnswer}) {
    const store = createStore(cartReducer(takesAnyAnswer));
    let changes = 0;

    /** @type {(item: string, by: number) => Promise<void>} */
    async function change(item, by) {
        const id = ++changes;
        store.dispatch({type: "changed", id, item, by});
        const response = await fetch("https://shop/cart", {method: "POST", body: JSON.stringify({id, item, by})});
        if (response.ok) store.dispatch({type: "confirmed", id, saved: await response.json()});
        else store.dispatch({type: "refused", id});
    }

    return {store, change};
}
