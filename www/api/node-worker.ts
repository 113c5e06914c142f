// A worker in Node.
import { closeSync, fstatSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { parentPort } from "node:worker_threads";
import { answerer } from "./calls.js";
import type { SharedFile } from "./protocol.js";

/** A folder can hold more files than a process may open, so only the last one read stays open. */
let last: { path: string; descriptor: number } | undefined;

function readFromDisk(file: SharedFile & { path: string; modified: number }, offset: number, out: Uint8Array): void {
  if (last?.path !== file.path) {
    const descriptor = openSync(file.path, "r");
    if (last) closeSync(last.descriptor);
    last = { path: file.path, descriptor };
  }
  const count = readSync(last.descriptor, out, 0, out.length, offset);
  if (count < out.length || fstatSync(last.descriptor).mtimeMs !== file.modified) throw new Error("it was written to");
}

function filesIn(folder: string): SharedFile[] {
  return readdirSync(folder).flatMap((name) => {
    const path = join(folder, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? [{ name, path, size: stats.size, modified: stats.mtimeMs }] : [];
  });
}

const answer = answerer(
  {
    file: (shared, id) => ({
      id,
      name: shared.name,
      size: shared.size,
      read(offset, out) {
        if ("path" in shared) readFromDisk(shared, offset, out);
        if ("bytes" in shared) out.set(shared.bytes.subarray(offset, offset + out.length));
        return true;
      },
    }),
    beside(shared) {
      try {
        return "path" in shared ? filesIn(dirname(shared.path)) : [];
      } catch {
        // A folder that cannot be listed holds no companion that could be read.
        return [];
      }
    },
    readAhead: () => undefined,
  },
  (reply, transfer) => parentPort?.postMessage(reply, transfer),
);
parentPort?.on("message", answer);
