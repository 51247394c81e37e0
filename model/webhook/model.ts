// Runs server.ts as it is, between a payment provider and a wallet. Try: anyorder fuzz model.ts --set bug=race
import * as ao from "anyorder";
import {createHmac} from "node:crypto";
import {wallet} from "./wallet";

ao.library(); // so that a finding names the server's line, and not this file's

const SECRET = "not a secret";

async function report(body: string, headers: Record<string, string>): Promise<boolean> {
    const patience = new AbortController();
    const timeout = setTimeout(() => patience.abort(), 2000);
    const response = await fetch("http://api:8080/", {method: "POST", body, headers, signal: patience.signal}).catch(() => undefined);
    clearTimeout(timeout);
    return response?.ok ?? false;
}

function provider(): void {
    ao.on<{id: string; cents: number}>("Pay", async ({id, cents}) => {
        ao.tokenIssue("payment", id, {amount: cents});
        const body = JSON.stringify({id, account: "ada", cents});
        const headers = {"x-signature": createHmac("sha256", SECRET).update(body).digest("hex")};
        while (!await report(body, headers)) continue;
    }, {optional: true});
}

function api(): void {
    Object.assign(process.env, {SECRET, BUG: ao.optionText("bug")});
    ao.wrap(wallet, "credit", (credit, id, account, cents) => {
        ao.tokenApply("payment", id, {amount: cents});
        return credit(id, account, cents);
    });
    ao.onStart(() => import("./server"));
}

function walletService(): void {
    const seen = new Set<string>();
    const balances: Record<string, number> = {};
    ao.fields(balances);
    ao.serve(async request => {
        if (request.method === "GET") return new Response(null, {status: seen.has(request.url) ? 200 : 404});
        const {account, cents} = await request.json();
        seen.add(request.url);
        balances[account] = (balances[account] ?? 0) + cents;
        return new Response();
    });
}

function setup(): void {
    ao.addNode("provider", provider);
    ao.addNode("api", api);
    ao.addNode("wallet", walletService);
    ao.link({from: "provider", to: "api", bothWays: true, allow: ["lose", "duplicate"]});
    ao.contract({maxDelayUs: ao.seconds(10)});
    ao.tokenKind("payment");
    ao.command("provider", "Pay", 0, {id: "p1", cents: 500});
    ao.command("provider", "Pay", ao.ms(50), {id: "p2", cents: 250});
}

const model: ao.Model = {
    name: "webhook",
    summary: "a TypeScript webhook server, unmodified",
    options: [{name: "bug", choices: [{name: "race", summary: "two reports of one payment both pass the check before the await"}]}],
    setup,
};
export default model;
