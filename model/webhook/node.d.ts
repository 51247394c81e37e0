// What this example uses of Node, so that it type-checks without @types/node.
declare const process: {env: Record<string, string | undefined>};

declare module "node:crypto" {
    function createHmac(algorithm: string, key: string): {update(data: string): {digest(encoding: "hex"): string}};
}

declare module "node:http" {
    interface IncomingMessage extends AsyncIterable<Uint8Array> {
        headers: Record<string, string | undefined>;
    }
    interface ServerResponse {
        writeHead(status: number): ServerResponse;
        end(): void;
    }
    function createServer(answer: (request: IncomingMessage, response: ServerResponse) => unknown): {listen(port: number): void};
}
