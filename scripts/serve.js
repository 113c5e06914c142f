// A static file server for this machine only.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html; charset=utf-8", ".js": "text/javascript", ".wasm": "application/wasm" };

/**
 * @param {string} folder
 * @param {{ port?: number, headers?: (path: string) => Record<string, string> | undefined }} [options]
 *   `headers` sees every request, and may add to the answer's headers, or delay it with a promise.
 */
export async function serve(folder, { port = 0, headers } = {}) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? "/", "http://localhost");
    const extra = await headers?.(pathname);
    try {
      const file = join(folder, normalize(decodeURIComponent(pathname.replace(/\/$/, "/index.html"))));
      const body = await readFile(file);
      const type = TYPES[extname(file)] ?? "application/octet-stream";
      response.writeHead(200, { "content-type": type, "cache-control": "no-cache", ...extra }).end(body);
    } catch {
      response.writeHead(404, extra).end("Not found");
    }
  });
  await new Promise((resolve, reject) =>
    server.on("error", reject).listen(port, "127.0.0.1", () => resolve(undefined)),
  );
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${address.port}/`, close: () => server.close().closeAllConnections() };
}
