// Prints the same under Node and in a handler. 
import assert from "node:assert";
import {createHash, createHmac} from "node:crypto";
import dgram from "node:dgram";
import {EventEmitter, once} from "node:events";
import http from "node:http";
import net from "node:net";
import {setTimeout as sleep} from "node:timers/promises";

const show = (...parts) => console.log(JSON.stringify(parts));

function bytesAndText() {
    const bytes = Buffer.from("héllo 😀 w");
    show(["hex", "base64", "base64url", "latin1"].map(name => [escape(bytes.toString(name)), Buffer.from(bytes.toString(name), name).equals(bytes)]));
    show(bytes.readUInt16BE(1), bytes.readInt32LE(2), bytes.indexOf("llo"), bytes.subarray(1, 3), Buffer.concat([bytes, bytes], 3), Buffer.byteLength("é"));
    const decoder = new TextDecoder();
    show([...bytes].map(byte => decoder.decode(Uint8Array.of(byte), {stream: true})), btoa("ab"), atob("YWJj"), [...new TextEncoder().encode("\ud800")]);
    for (const name of ["md5", "sha1", "sha256", "sha512"]) {
        show(createHash(name).update("a").update(bytes).digest("hex"), createHmac(name, "k".repeat(100)).update(bytes).digest("base64"));
    }
    for (const [text, base] of [["HTTP://u:p@Host:80/a/./b/../c d?x=1+2&y=%C3%A9#h"], ["../z?q", "https://h:8443/a/b/c"], ["//o", "ws://h/"]]) {
        const url = new URL(text, base);
        show(url, url.origin, url.port, [...url.searchParams]);
        url.searchParams.set("x", "é &");
        show(url.search);
    }
    const cycle = {when: new Date(0), map: new Map([[1, [2]]])};
    const copy = structuredClone(Object.assign(cycle, {cycle}));
    show(copy.cycle === copy, copy.when, [...copy.map], new Date(2020, 1, 1) instanceof Date);
}

async function order() {
    const seen = [];
    setTimeout(() => seen.push("40"), 40);
    clearTimeout(setTimeout(() => seen.push("never"), 1));
    const interval = setInterval(() => seen.push("tick") > 4 && clearInterval(interval), 2);
    Promise.resolve().then(() => seen.push("job"));
    queueMicrotask(() => seen.push("microtask"));
    seen.push("now");
    await sleep(80);
    const emitter = new EventEmitter().once("a", value => seen.push(value)).prependListener("a", () => seen.push("first"));
    show(emitter.emit("a", 1), emitter.emit("a", 2), emitter.emit("b"), seen);
    assert.deepStrictEqual({a: [1]}, {a: [1]});
}

async function requests() {
    const server = http.createServer((request, response) => {
        let body = "";
        request.on("data", chunk => body += chunk).on("end", () => {
            if (request.url === "/slow") return;
            if (request.url === "/moved") return void response.on("close", () => show("closed")).writeHead(303, {location: "new"}).end();
            response.writeHead(201, {"X-Seen": request.headers["content-type"] || "none"}).write(`${request.method} ${request.url} `);
            response.end(Buffer.from(body));
        });
    }).listen(0);
    await once(server, "listening");
    const address = `http://localhost:${server.address().port}`;
    const response = await fetch(`${address}/a?b=c`, {method: "put", body: "é"});
    show(response.status, response.ok, response.headers.get("x-seen"), await response.text(), await response.text().catch(error => error.name));
    const moved = await fetch(`${address}/moved`, {method: "POST", body: "x"});
    show(moved.redirected, await moved.text(), URL.canParse("no"));
    show(await fetch(`${address}/slow`, {signal: AbortSignal.timeout(30)}).catch(error => error.name));
    const [answer] = await once(http.get(`${address}/old`), "response");
    show(answer.statusCode, String((await once(answer, "data"))[0]));
    server.close();
}

async function sockets() {
    const server = net.createServer(socket => socket.setEncoding("utf8").on("data", text => socket.end(text.toUpperCase()))).listen(0, "127.0.0.1");
    await once(server, "listening");
    const {port} = server.address();
    const client = net.connect(port, "127.0.0.1");
    const seen = [];
    for (const name of ["connect", "data", "end"]) client.on(name, data => seen.push(name, String(data)));
    client.write("hello");
    await once(client, "close");
    server.close();
    show(seen, (await once(net.connect(port, "127.0.0.1"), "error"))[0].code);
    const receiver = dgram.createSocket("udp4").bind(0, "127.0.0.1");
    await once(receiver, "listening");
    receiver.send("ping", receiver.address().port, "127.0.0.1");
    const [datagram, sender] = await once(receiver, "message");
    show(String(datagram), sender.size);
    receiver.close();
}

export default async function printAll() {
    for (const part of [bytesAndText, order, requests, sockets]) await part();
    show("done");
}
