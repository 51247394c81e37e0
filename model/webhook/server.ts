// Credits an account for each payment that the provider reports. The provider repeats a report until it is answered.
import {createHmac} from "node:crypto";
import {createServer, type IncomingMessage} from "node:http";
import {wallet} from "./wallet";

interface Payment {
    id: string;
    account: string;
    cents: number;
}

const {SECRET = "", BUG} = process.env;
const inProgress = new Map<string, Promise<void>>();

async function settle(payment: Payment): Promise<void> {
    if (await wallet.hasSeen(payment.id)) return;
    await wallet.credit(payment.id, payment.account, payment.cents);
}

/** Two reports of one payment must not both get past the question in settle(). */
function settleOnce(payment: Payment): Promise<void> {
    const settling = inProgress.get(payment.id) ?? settle(payment).finally(() => inProgress.delete(payment.id));
    inProgress.set(payment.id, settling);
    return settling;
}

async function readBody(request: IncomingMessage): Promise<string> {
    let body = "";
    for await (const chunk of request) body += chunk;
    return body;
}

createServer(async (request, response) => {
    const body = await readBody(request);
    const isSigned = request.headers["x-signature"] === createHmac("sha256", SECRET).update(body).digest("hex");
    if (isSigned) await (BUG === "race" ? settle : settleOnce)(JSON.parse(body));
    response.writeHead(isSigned ? 200 : 401).end();
}).listen(8080);
