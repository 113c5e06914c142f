// The package's entry point in Node.
import { readdir, readFile, stat } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { basename, join, resolve } from "node:path";
import { Worker } from "node:worker_threads";
import { encoder } from "./editing.js";
import { RomlensError } from "./error.js";
import type * as browser from "./index.js";
import { type Files, shareInputs } from "./inputs.js";
import { Lens } from "./lens.js";
import { Launcher } from "./link.js";
import type { SharedFile } from "./protocol.js";

export * from "./public.js";

const launcher = new Launcher({
  cores: availableParallelism(),
  compile: async () => WebAssembly.compile(await readFile(new URL("./romlens.wasm", import.meta.url))),
  spawn(onReply) {
    // The parent's flags, such as --input-type or --test, are not for the worker.
    const worker = new Worker(new URL("./node-worker.js", import.meta.url), { execArgv: [] });
    worker.on("message", onReply);
    worker.on("error", ({ message }) => onReply({ fault: { kind: "unsupported", message }, fatal: true }));
    return {
      post: (request, transfer) => worker.postMessage(request, transfer),
      hold: (busy) => (busy ? worker.ref() : worker.unref()),
      stop: () => worker.terminate(),
    };
  },
});

function unreadable({ code, message, path }: NodeJS.ErrnoException): never {
  throw new RomlensError(
    code === "ENOENT" ? { kind: "not-found", message: `${path}: no such file or folder` } : { kind: "io", message },
  );
}

/** A file, or every file below a folder. A link to a folder is followed only at the top. */
async function filesAt(path: string, name: string, descend: boolean): Promise<SharedFile[]> {
  const stats = await stat(path);
  if (stats.isFile()) return [{ name, path, size: stats.size, modified: stats.mtimeMs }];
  const entries = descend && stats.isDirectory() ? await readdir(path, { withFileTypes: true }) : [];
  const inner = entries.map((entry) =>
    filesAt(join(path, entry.name), `${name}/${entry.name}`, entry.isDirectory()).catch((error) =>
      entry.isSymbolicLink() ? [] : Promise.reject(error),
    ),
  );
  return (await Promise.all(inner)).flat();
}

const files: Files = {
  // Node cannot read a Blob synchronously, so the workers share one copy in memory.
  async share(name, data) {
    const source = data instanceof Blob ? new Uint8Array(await data.arrayBuffer()) : data;
    const bytes = new Uint8Array(new SharedArrayBuffer(source.length));
    bytes.set(source);
    return { name, size: bytes.length, bytes };
  },
  fromPath: (path) => filesAt(resolve(path), basename(resolve(path)), true).catch(unreadable),
  readKey: (path) => readFile(path).catch(unreadable),
};

export const open: typeof browser.open = async (input, options = {}) =>
  Lens.open(launcher, await shareInputs(files, input, options), options);

export const preload: typeof browser.preload = () => launcher.preload();

export const encode: typeof browser.encode = encoder(open);
