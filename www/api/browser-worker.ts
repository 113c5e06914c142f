// A worker in a browser.
import type { HostFile } from "../../build/core/romlens.js";
import { answerer } from "./calls.js";
import { READ_AHEAD } from "./protocol.js";

const BLOCK = 64 << 10;
const WINDOW = READ_AHEAD + 2 * BLOCK;
/** The most that one step of an extraction reads, with the blocks at its ends. */
const STEP = (1 << 20) + 2 * BLOCK;

// Chromium is slow to give back the memory of synchronous reads, so a pass over gigabytes reads ahead through a
// stream into one reused buffer. A read that misses the window still works, through the core's `FileReaderSync`.
const ahead = { file: -1, start: 0, bytes: new Uint8Array(0) };
/** Chromium collects a reader that only its async function holds, and the read then never ends. */
let reader: ReadableStreamBYOBReader | undefined;

function holds(file: number, offset: number, length: number): boolean {
  return file === ahead.file && offset >= ahead.start && offset + length <= ahead.start + ahead.bytes.length;
}

async function fill(file: HostFile, offset: number, wanted: number): Promise<void> {
  const start = offset - (offset % BLOCK);
  const end = Math.min(file.size, Math.ceil((offset + wanted) / BLOCK) * BLOCK);
  let buffer = ahead.bytes.buffer.byteLength === WINDOW ? ahead.bytes.buffer : new ArrayBuffer(WINDOW);
  let length = 0;
  ahead.file = -1;
  try {
    reader = file.blob?.slice(start, end).stream().getReader({ mode: "byob" });
    while (reader && length < end - start) {
      const { value, done } = await reader.read(new Uint8Array(buffer, length));
      if (value) buffer = value.buffer;
      if (done) break;
      length += value.length;
    }
    Object.assign(ahead, { file: file.id, start, bytes: new Uint8Array(buffer, 0, length) });
    await reader?.cancel();
  } catch {
    // The synchronous read that follows reports the cause.
  }
}

const answer = answerer(
  {
    file: (shared, id) => ({
      ...shared,
      id,
      read(offset, out) {
        if (!holds(id, offset, out.length)) return false;
        out.set(ahead.bytes.subarray(offset - ahead.start, offset - ahead.start + out.length));
        return true;
      },
    }),
    beside: () => [],
    readAhead(file, offset, length) {
      const isHeld = holds(file.id, offset, Math.min(length ?? STEP, file.size - offset));
      return file.size > 8 * WINDOW && !isHeld ? fill(file, offset, length ?? READ_AHEAD) : undefined;
    },
  },
  (reply, transfer) => postMessage(reply, { transfer }),
);
addEventListener("message", ({ data }) => answer(data));
