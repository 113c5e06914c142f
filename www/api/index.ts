// The package's entry point in a browser.
import { browser, hosting } from "./browser.js";
import { encoder } from "./editing.js";
import { RomlensError } from "./error.js";
import { type Files, shareInputs } from "./inputs.js";
import { Lens } from "./lens.js";
import { Launcher } from "./link.js";
import type { Input, OpenOptions } from "./types.js";

export * from "./public.js";

const launcher = new Launcher(browser);

function noPaths(): never {
  throw new RomlensError({ kind: "usage", message: "a browser cannot open a path; pass a File" });
}

const files: Files = {
  async share(name, data) {
    const blob = data instanceof Blob ? data : new Blob([data as Uint8Array<ArrayBuffer>]);
    return { name, size: blob.size, blob };
  },
  fromPath: noPaths,
  readKey: noPaths,
};

/** Opens a file, several files or a folder. It is read where it lies, a little at a time. */
export async function open(input: Input, options: OpenOptions = {}): Promise<Lens> {
  return Lens.open(launcher, await shareInputs(files, input, options), options);
}

/**
 * Loads the core and starts workers, so that the next `open` need not.
 * In a browser, `wasm` says where `romlens.wasm` is if it is not beside the script.
 */
export function preload({ wasm }: { wasm?: string | URL } = {}): Promise<void> {
  if (wasm) hosting.wasm = new URL(wasm, location.href);
  return launcher.preload();
}

/** Encodes a PNG that is made of whole 64×48 tiles as one background directory. */
export const encode = encoder(open);
