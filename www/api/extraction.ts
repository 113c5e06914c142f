// Driving an extraction: every worker makes files, and one writes them in order.
import type { Item, Piece, Plan } from "../../build/core/romlens.js";
import type { Made } from "./calls.js";
import { toFault } from "./error.js";
import { runUnits } from "./jobs.js";
import type { Pool } from "./pool.js";
import type { ContentOptions, ExtractOptions } from "./types.js";

let nextId = 0;

export function settings({ set = {} }: ContentOptions): Record<string, string> {
  return Object.fromEntries(Object.entries(set).map(([name, value]) => [name, String(value)]));
}

/** `zip` is one archive, `files` is separate files with their reports, and `bare` is separate files alone. */
export type Packaging = "zip" | "files" | "bare";

export async function* pieces(
  pool: Pool,
  plan: Plan,
  packaging: Packaging,
  options: ExtractOptions,
): AsyncGenerator<Piece> {
  const { signal, onProgress, onFault, manifest = false } = options;
  const [id, set, total] = [nextId++, settings(options), plan.items.length];
  const { on, release } = await pool.pin();

  async function* writeUntil(until: number, made?: Made) {
    for (let done = -1; done < until; made = undefined) {
      const step = await pool.call("extract", [id, until, made], { on, signal });
      done = step.done;
      onProgress?.({ done: done + step.share, total });
      yield* step.pieces;
    }
  }
  /** A trap fails only the item that caused it, so after one the others are made again. */
  async function make(items: Item[]): Promise<Made[]> {
    try {
      return [await pool.call("make", [items, plan.form, set], { signal, background: true })];
    } catch (error) {
      signal?.throwIfAborted();
      if (items.length === 1) return [{ parts: [toFault(error)], bytes: new Uint8Array() }];
      return (await Promise.all(items.map((item) => make([item])))).flat();
    }
  }

  try {
    await pool.call("beginExtraction", [id, plan, set, packaging === "zip", manifest], { on, signal });
    if (plan.form === "raw" || total === 1) {
      yield* writeUntil(total);
    } else {
      let until = 0;
      for await (const batch of runUnits(pool, plan.items, make, {}))
        for (const made of batch) {
          until += made.parts.length;
          yield* writeUntil(until, made);
        }
    }
    const last = await pool.call("finishExtraction", [id, packaging !== "bare"], { on, signal });
    for (const fault of last.faults) onFault?.(fault);
    yield* last.pieces;
  } finally {
    release();
    // The worker may have ended, and taken the extraction with it.
    pool.call("dropExtraction", [id], { on }).catch(() => {});
  }
}

/** The pieces' bytes as a stream. Work is done only as fast as it is read, and cancelling the stream ends it. */
export function byteStream(source: AsyncGenerator<Piece>): ReadableStream<Uint8Array<ArrayBuffer>> {
  return new ReadableStream({
    async pull(controller) {
      for (;;) {
        const { value, done } = await source.next();
        if (done) return controller.close();
        if ("bytes" in value) return controller.enqueue(value.bytes);
      }
    },
    async cancel() {
      await source.return(undefined);
    },
  });
}
