// HTTP/1.1 over TCP, for a request to a program and for the start of a WebSocket.
const net = require("../node/net");
const {joinBytes, toBytes, toLatin1} = require("./text");

/** @type {(first: string, headers: Record<string, unknown>) => string} */
const writeHead = (first, headers) => `${[first, ...Object.entries(headers).map(pair => pair.join(": "))].join("\r\n")}\r\n\r\n`;

/** @type {(bytes: Uint8Array, from: number) => number} the offset after the next CR LF, or 0 */
function afterLine(bytes, from) {
    return bytes.indexOf(10, from) + 1;
}

/** @type {(bytes: Uint8Array) => {first: string[], headers: Record<string, string>, rest: Uint8Array} | undefined} */
function readHead(bytes) {
    const lines = [];
    for (let start = 0, end; (end = afterLine(bytes, start)); start = end) {
        const line = toLatin1(bytes.subarray(start, end)).trim();
        if (line) {
            lines.push(line);
            continue;
        }
        const pairs = lines.slice(1).map(each => [each.split(":")[0].toLowerCase(), each.slice(each.indexOf(":") + 1).trim()]);
        return {first: (lines[0] || "").split(" "), headers: Object.fromEntries(pairs), rest: bytes.subarray(end)};
    }
    return undefined;
}

/** @type {(bytes: Uint8Array) => Uint8Array | undefined} undefined until the last chunk has come */
function readChunks(bytes) {
    const chunks = [];
    for (let start = 0, end; (end = afterLine(bytes, start));) {
        const size = parseInt(toLatin1(bytes.subarray(start, end)), 16);
        if (!size) return joinBytes(...chunks);
        chunks.push(bytes.subarray(end, end + size));
        start = end + size + 2;
    }
    return undefined;
}

/** @type {(bytes: Uint8Array, method: string, hasEnded: boolean) => import("./exchange").Answered | undefined} */
function readResponse(bytes, method, hasEnded) {
    const head = readHead(bytes);
    if (!head) return undefined;
    const {headers, rest} = head;
    const status = Number(head.first[1]);
    const size = method === "HEAD" || status === 204 || status === 304 ? 0 : Number(headers["content-length"]);
    const body = size >= 0 ? (rest.length >= size ? rest.slice(0, size) : undefined)
        : /chunked/i.test(headers["transfer-encoding"]) ? readChunks(rest) : hasEnded ? rest : undefined;
    return body && {status, headers, body};
}

/**
 * Each request has a connection of its own. It gives the function that closes that.
 * @type {(hostname: string, port: number, request: import("./exchange").Asked, settle: (outcome: import("./exchange").Answered | string) => void) => () => void}
 */
function ask(hostname, port, {method, path, headers, body}, settle) {
    const socket = net.connect(port, hostname);
    const content = toBytes(body || "");
    const length = body === undefined ? {} : {"content-length": content.length};
    let received = new Uint8Array(0);
    socket.write(joinBytes(toBytes(writeHead(`${method} ${path} HTTP/1.1`, {host: hostname, ...headers, ...length, connection: "close"})), content));
    socket.on("data", (/** @type {Uint8Array} */ more) => {
        const response = readResponse(received = joinBytes(received, more), method, false);
        if (response) settle(response);
    });
    socket.on("end", () => settle(readResponse(received, method, true) || "ECONNRESET"));
    socket.on("error", (/** @type {{code: string}} */ error) => settle(error.code));
    return () => void socket.destroy();
}

module.exports = {writeHead, readHead, ask};
