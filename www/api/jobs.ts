// Running a job's plan across the workers, with the results in plan order.

import type { Pool } from "./pool.js";
import type { JobOptions } from "./types.js";

/** Maps `items` with at most `ahead` under way, and yields the results in order. */
async function* inOrder<I, T>(items: Iterable<I>, ahead: number, run: (item: I) => Promise<T>): AsyncGenerator<T> {
  const running: Promise<T>[] = [];
  for (const item of items) {
    const result = run(item);
    // Its rejection is seen when its turn comes, or does not matter because the caller has left.
    result.catch(() => {});
    running.push(result);
    if (running.length >= ahead) yield await (running.shift() as Promise<T>);
  }
  for (const result of running) yield await result;
}

/** Batches grow or shrink to take about this long, which keeps both the overhead and the wait for other calls small. */
const BATCH_MS = 25;

/** Runs the units in batches. */
export async function* runUnits<Unit, T>(
  pool: Pool,
  units: Unit[],
  run: (batch: Unit[]) => Promise<T>,
  { onProgress }: JobOptions,
): AsyncGenerator<T> {
  let size = 2;
  let done = 0;
  function* batches() {
    for (let at = 0; at < units.length; ) {
      const batch = units.slice(at, at + size);
      at += batch.length;
      yield batch;
    }
  }
  const timed = async (batch: Unit[]) => {
    const start = performance.now();
    const result = await run(batch);
    size = performance.now() - start < BATCH_MS ? Math.min(2 * batch.length, 512) : Math.ceil(batch.length / 2);
    return { result, count: batch.length };
  };
  for await (const { result, count } of inOrder(batches(), 2 * pool.size, timed)) {
    done += count;
    onProgress?.({ done, total: units.length });
    yield result;
  }
}

export async function collect<T>(results: AsyncIterable<T>): Promise<T[]> {
  const all: T[] = [];
  for await (const result of results) all.push(result);
  return all;
}
