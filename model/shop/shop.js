// A till sells and a ledger books each sale. The ledger has a bug: find it with `anyorder fuzz shop.js`.
import * as ao from "anyorder";

function till() {
    ao.on("Sell", ({sale}) => {
        ao.tokenIssue("sale", sale);
        ao.send("ledger", "Pay", {sale});
    });
}

function ledger() {
    const books = {balance: 0};
    let lastSale = 0;
    ao.fields(books);
    ao.on("Pay", ({sale}) => {
        if (sale === lastSale) return; // the bug: it remembers one sale only
        lastSale = sale;
        books.balance += 100;
        ao.tokenApply("sale", sale);
    });
}

function setup() {
    ao.addNode("till", till);
    ao.addNode("ledger", ledger);
    ao.link({from: "till", to: "ledger", allow: "duplicate"});
    ao.tokenKind("sale");
    ao.command("till", "Sell", 0, {sale: 1});
    ao.command("till", "Sell", ao.ms(10), {sale: 2});
}

export default {name: "shop", summary: "a till and a ledger that can book one sale twice", setup};
