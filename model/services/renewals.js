// Workers renew subscriptions over HTTP. A worker leases an invoice with a conditional write, and charges it under an
// idempotency key. Only a decline moves the invoice on to the next attempt, and so to a new key.
import * as ao from "anyorder";

const WORKERS = 2, INVOICES = 2;
const SCAN_MS = 60000, LEASE_MS = 25000, TIMEOUT_MS = 15000, CHARGE_MS = 3000;
const TRIES = 3;

/**
 * @typedef {object} Invoice
 * @property {number} id
 * @property {number} cents
 * @property {number} version Rises with each write.
 * @property {number} attempt
 * @property {number} leasedUntilMs
 * @property {boolean} isPaid
 */

/** @param {string} bug */
const planted = bug => ao.optionHas("bug", bug);

/** @param {number} durationMs */
const sleep = durationMs => new Promise(resolve => setTimeout(resolve, durationMs));

class Unreachable extends Error {}

/**
 * Repeats a request until it has an answer of any status, or has run out of tries.
 * @param {string} method
 * @param {string} url
 * @param {unknown} [body]
 */
async function call(method, url, body) {
    for (let tries = 0; tries < TRIES; tries++) {
        const aborter = new AbortController(), timer = setTimeout(() => aborter.abort(), TIMEOUT_MS);
        const response = await fetch(url, {method, body: JSON.stringify(body), signal: aborter.signal}).catch(() => undefined);
        clearTimeout(timer);
        if (response) return response;
    }
    throw new Unreachable(url);
}

/** @returns {Promise<Invoice[]>} */
const unpaidInvoices = async () => (await call("GET", "http://records/unpaid")).json();

/**
 * Writes a change, and renews the lease.
 * @param {Invoice} invoice
 * @param {Partial<Invoice>} change
 * @returns {Promise<Invoice | undefined>} Nothing if the invoice has been written since it was read.
 */
async function update(invoice, change) {
    const changed = {...invoice, ...change, leasedUntilMs: Date.now() + LEASE_MS};
    const response = await call("PUT", "http://records/invoice", changed);
    return response.ok ? response.json() : undefined;
}

/** @param {Invoice} invoice */
async function recordDecline(invoice) {
    const written = await update(invoice, {attempt: invoice.attempt + 1});
    if (written || !planted("decline-reapplied")) return written;
    const fresh = (await unpaidInvoices()).find(({id}) => id === invoice.id);
    return fresh && update(fresh, {attempt: fresh.attempt + 1});
}

/** @param {string} name */
function worker(name) {
    /** @type {Map<number, string>} The key of each invoice's charge that has no answer yet. */
    const openKeys = new Map();

    /** @param {Invoice} invoice */
    async function charge({id, attempt, cents}) {
        const key = (planted("key-outlives-lease") && openKeys.get(id)) || `${id}/${attempt}`;
        openKeys.set(id, key);
        const response = await call("POST", "http://provider/charges", {key, id, cents});
        openKeys.delete(id);
        return response.ok;
    }

    /** @param {Invoice} unleased */
    async function collect(unleased) {
        let invoice = await update(unleased, {});
        while (invoice && !await charge(invoice)) invoice = await recordDecline(invoice);
        if (invoice) await update(invoice, {isPaid: true});
    }

    async function scan() {
        try {
            for (const invoice of await unpaidInvoices()) {
                if (invoice.leasedUntilMs <= Date.now()) await collect(invoice);
            }
        } catch (error) {
            if (!(error instanceof Unreachable)) throw error;
            console.log(`no answer from ${error.message}`);
        }
    }

    ao.onStart(async () => {
        await sleep(SCAN_MS * Number(name.slice("worker".length)) / WORKERS);
        setInterval(scan, SCAN_MS);
        await scan();
    });
}

function records() {
    /** @type {Map<number, Invoice>} */
    const invoices = new Map();
    const unpaid = () => [...invoices.values()].filter(invoice => !invoice.isPaid);
    ao.fields(() => ({unpaid: unpaid().length}));
    ao.on("Due", ({id, cents}) => {
        ao.tokenIssue("renewal", id, {amount: cents});
        invoices.set(id, {id, cents, version: 1, attempt: 1, leasedUntilMs: 0, isPaid: false});
    });
    ao.serve(async request => {
        if (request.method === "GET") return new Response(JSON.stringify(unpaid()));
        /** @type {Invoice} */
        const invoice = await request.json();
        if (invoice.version !== invoices.get(invoice.id)?.version) return new Response(null, {status: 412});
        invoices.set(invoice.id, {...invoice, version: invoice.version + 1});
        return new Response(JSON.stringify(invoices.get(invoice.id)));
    });
}

function provider() {
    /** @type {Map<string, Promise<number>>} The status that each key had, or will have. */
    const statuses = new Map();

    /** @param {number} id @param {number} cents */
    async function takeMoney(id, cents) {
        await sleep(CHARGE_MS);
        if (ao.maybe("declined")) return 402;
        ao.tokenApply("renewal", id, {amount: cents});
        return 200;
    }

    ao.serve(async request => {
        const {key, id, cents} = await request.json();
        if (!statuses.has(key)) statuses.set(key, takeMoney(id, cents));
        return new Response(null, {status: await statuses.get(key)});
    });
}

function setup() {
    ao.addNode("records", records);
    ao.addNode("provider", provider);
    for (let index = 1; index <= WORKERS; index++) ao.addNode(`worker${index}`, worker, {allow: "crash,pause"});
    ao.link({allow: "lose", latencyUs: ao.ms(20)});
    ao.contract({horizonUs: ao.seconds(300), settleUs: ao.seconds(150), maxDelayUs: ao.seconds(60), maxOutageUs: ao.seconds(90)});
    ao.tokenKind("renewal");
    for (let id = 1; id <= INVOICES; id++) ao.command("records", "Due", ao.seconds(90 * (id - 1)), {id, cents: 999});
}

export default {
    name: "renewals",
    summary: "workers that lease invoices, and charge them under idempotency keys",
    options: [{name: "bug", choices: [
        {name: "decline-reapplied", summary: "after a conflict, a decline is counted against the fresh invoice"},
        {name: "key-outlives-lease", summary: "a worker repeats its unanswered key, though the invoice has moved on"},
    ]}],
    setup,
};
