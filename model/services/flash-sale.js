// Regions sell a limited item, each from its own share of the stock, and borrow from the others when that runs out.
// A region changes its books in memory and writes them to a slow disk. It answers only once the write has ended.
import * as ao from "anyorder";

const REGIONS = ["east", "west", "north", "south"];
const STOCK_EACH = 2;
const WRITE_US = ao.ms(4), BORROW_US = ao.ms(30), RETRY_US = ao.ms(100), REMIND_US = ao.ms(400);

/** Where each order is placed. */
const ORDERS = ["east", "west", "east", "east", "north", "east", "west"];

/**
 * Loans are running totals for each peer, so a message about one may come twice or late.
 * @typedef {object} Books
 * @property {number} stock
 * @property {number[]} sold The orders.
 * @property {Record<string, number>} lent
 * @property {Record<string, number>} borrowed
 */

/** @param {string} bug */
const planted = bug => ao.optionHas("bug", bug);

/**
 * @param {string} [name] The region; by default the running one.
 * @returns {Books}
 */
const storedBooks = name => ao.storeGet("books", name) ?? {stock: STOCK_EACH, sold: [], lent: {}, borrowed: {}};

/** Writes one copy of the books at a time. Those who come during a write share the next one. */
class Disk {
    /** @param {() => Books} currentBooks */
    constructor(currentBooks) {
        this.currentBooks = currentBooks;
        /** @type {Promise<void> | undefined} */
        this.running = undefined;
        /** @type {Promise<void> | undefined} */
        this.queued = undefined;
    }

    async write() {
        const copy = structuredClone(this.currentBooks());
        await ao.wait(undefined, WRITE_US);
        ao.storePut("books", copy);
        ao.commit();
        this.running = undefined;
    }

    /** @returns {Promise<void>} Settles once all changes so far are durable. */
    save() {
        if (!this.running) return this.running = this.write();
        this.queued = this.queued ?? this.running.then(() => {
            this.queued = undefined;
            return this.save();
        });
        return planted("waits-for-running-write") ? this.running : this.queued;
    }
}

/** @param {string} name */
function region(name) {
    /** @type {Books} */
    let books;
    const disk = new Disk(() => books);
    const peers = REGIONS.filter(other => other !== name);
    /** @type {{peer: string, resolve: (value?: unknown) => void}[]} */
    let borrowers = [];

    /** @param {number} order */
    async function restock(order) {
        for (const peer of peers) {
            if (books.stock > 0 || books.sold.includes(order)) return;
            ao.send(peer, "Borrow", {total: books.borrowed[peer] ?? 0});
            await new Promise(resolve => {
                borrowers.push({peer, resolve});
                setTimeout(resolve, BORROW_US / 1000);
            });
        }
    }

    ao.onStart(() => {
        books = storedBooks();
        ao.timerSet("Remind", REMIND_US, {periodic: true});
    });
    // A loan whose answer was lost would otherwise be nobody's stock, once the borrower has stopped asking.
    ao.on("Remind", () => {
        for (const [peer, total] of Object.entries(storedBooks().lent)) ao.send(peer, "Lent", {total});
    });
    ao.on("Buy", async ({order}, from) => {
        await restock(order);
        if (!books.sold.includes(order)) {
            if (books.stock === 0) return; // the storefront asks again
            books.stock--;
            books.sold.push(order);
        }
        await disk.save();
        ao.send(from, "Sold", {order});
    });
    ao.on("Borrow", async ({total}, from) => {
        const isNew = total === (books.lent[from] ?? 0) && books.stock > 0;
        if (isNew) {
            books.stock--;
            books.lent[from] = total + 1;
        }
        const lent = books.lent[from] ?? 0;
        // A repeat changes nothing, but what it tells of may still be on its way to the disk.
        if (isNew || !planted("repeat-skips-disk")) await disk.save();
        ao.send(from, "Lent", {total: lent});
    });
    ao.on("Lent", ({total}, from) => {
        const gain = Math.max(total - (books.borrowed[from] ?? 0), 0);
        books.stock += gain;
        books.borrowed[from] = (books.borrowed[from] ?? 0) + gain;
        for (const {peer, resolve} of borrowers) if (peer === from) resolve();
        borrowers = borrowers.filter(({peer}) => peer !== from);
    });
}

function storefront() {
    const shop = {confirmed: 0};
    ao.fields(shop);
    ao.on("Order", async ({order}) => {
        do ao.send(ORDERS[order], "Buy", {order});
        while (!await ao.wait(order, RETRY_US));
        shop.confirmed++;
    });
    ao.on("Sold", ({order}) => ao.wake(order, true));
}

function audit() {
    const all = REGIONS.map(name => storedBooks(name));
    const items = all.reduce((sum, {stock, sold}) => sum + stock + sold.length, 0);
    ao.assert(items <= STOCK_EACH * REGIONS.length, "no item is made up", `the books have ${items} items`);
    const sold = all.flatMap(books => books.sold);
    ao.assert(sold.length >= ao.state("storefront").confirmed, "every confirmed order is booked", `only ${sold} are`);
}

function setup() {
    ao.addNode("storefront", storefront);
    for (const name of REGIONS) ao.addNode(name, region, {allow: "crash"});
    ao.link({allow: "lose,duplicate"});
    ao.contract({horizonUs: ao.ms(600), settleUs: ao.seconds(2), maxDelayUs: ao.ms(150), maxOutageUs: ao.ms(150), maxCrashes: 2});
    ao.check({atEnd: audit});
    ORDERS.forEach((_, order) => ao.command("storefront", "Order", ao.ms(50 * order), {order}));
}

export default {
    name: "flash-sale",
    summary: "regions that sell a limited item, and lend each other stock",
    options: [{name: "bug", choices: [
        {name: "repeat-skips-disk", summary: "a repeated request for a loan is answered from memory at once"},
        {name: "waits-for-running-write", summary: "a change waits for the write that began before it"},
    ]}],
    setup,
};
