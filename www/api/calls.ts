// Everything that a worker does. It holds one document.
import {
  Document,
  Edited,
  Encoding,
  Extraction,
  type HostFile,
  type Item,
  initSync,
  type Origin,
  type Plan,
  type Query,
  type Unit,
} from "../../build/core/romlens.js";
import { toFault } from "./error.js";
import {
  movable,
  READ_AHEAD,
  type Reading,
  type Reply,
  type Request,
  type SharedFile,
  type SharedInputs,
  WHOLE_BYTES,
} from "./protocol.js";
import type { Fault } from "./types.js";

/** How a platform reads files. */
export interface Host {
  file(shared: SharedFile, id: number): HostFile;
  /** The files in the same folder. */
  beside(shared: SharedFile): SharedFile[];
  /** Makes the next bulk read cheap: one of `length` bytes, or with none a pass from there on. */
  readAhead(file: HostFile, offset: number, length?: number): Promise<void> | undefined;
}

/** The methods of the core's `Document` that a caller uses as they are. */
type Direct = Omit<Document, "free" | "search" | "verify" | "compare" | "difference" | typeof Symbol.dispose>;

/**
 * The content of some items, made by a worker for the one that writes. For each there is its number of `bytes`, or its
 * fault, or nothing if the writer is to make it.
 */
export type Made = { parts: (number | Fault | undefined)[]; bytes: Uint8Array };

/** A picture to encode: in place of the node at `path`, or else as a loose directory. */
export type Recipe = { png: Uint8Array; bytesPerTile: number | undefined; path?: string; isMps?: boolean };

/** An extraction, and the content that it has been given for items still to come. */
type Running = { job: Extraction; supplied: Map<number, Uint8Array | Fault> };

/** Runs `work`, and then frees an object of the core. */
function using<O extends { free(): void }, T>(object: O, work: (object: O) => T): T {
  try {
    return work(object);
  } finally {
    object.free();
  }
}

function joined(parts: Uint8Array[]): Uint8Array {
  const all = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    all.set(part, at);
    at += part.length;
  }
  return all;
}

/** One reply carries about this much of an extraction. */
const BATCH_BYTES = 4 << 20;
const BATCH_ITEMS = 256;
/** A call says this often how far it has read, once it has taken that long. */
const REPORT_MS = 150;

function ownCalls(host: Host, onRead: (done: number, total: number) => void) {
  const files: HostFile[] = [];
  const extractions = new Map<number, Running>();
  const state: { document?: Document } = {};
  const adopt = (shared: SharedFile) => {
    const file = host.file(shared, files.length);
    const read = file.read.bind(file);
    file.read = (offset, out) => {
      onRead(offset, file.size);
      return read(offset, out);
    };
    files.push(file);
    return file;
  };
  const readAhead = (origin: Origin | null) => {
    const file = origin && files[origin.file];
    return file ? host.readAhead(file, origin.offset) : undefined;
  };

  const documentOf = (inputs: SharedInputs) => {
    let beside: HostFile[] | undefined;
    return new Document({
      ...inputs,
      files: inputs.files.map(adopt),
      companions: inputs.companions.map(adopt),
      beside: () => (beside ??= inputs.files.slice(0, 1).flatMap(host.beside).map(adopt)),
    });
  };
  const running = (id: number) => extractions.get(id) as Running;
  const own = () => state.document as Document;
  const encoding = ({ png, bytesPerTile, path, isMps = false }: Recipe) =>
    path === undefined ? Encoding.loose(png, isMps, bytesPerTile) : Encoding.replacing(own(), path, png, bytesPerTile);

  /** Runs a job that reads all of its units. Those that lie together in a file are fetched together first. */
  async function reading<T>(units: Unit[], run: (units: Unit[]) => T): Promise<T[]> {
    const results: T[] = [];
    for (const { count, origin, length } of own().stretches(units, READ_AHEAD)) {
      const file = origin && files[origin.file];
      if (file) await host.readAhead(file, origin.offset, length);
      results.push(run(units.splice(0, count)));
    }
    return results;
  }

  const calls = {
    search: async (units: Unit[], query: Query) => (await reading(units, (some) => own().search(some, query))).flat(),
    verify: (units: Unit[]) => reading(units, (some) => own().verify(some)),
    start(module: WebAssembly.Module) {
      initSync({ module });
    },

    open(inputs: SharedInputs) {
      state.document = documentOf(inputs);
    },

    compare: (path: string, inputs: SharedInputs, otherPath: string) =>
      using(documentOf(inputs), (other) => own().compare(path, other, otherPath)),

    difference: (path: string, inputs: SharedInputs, otherPath: string) =>
      using(documentOf(inputs), (other) => own().difference(path, other, otherPath)),

    analyse: (recipe: Recipe, part: number, parts: number) =>
      using(encoding(recipe), (job) => job.analyse(part, parts)),

    directory: (recipe: Recipe, parts: Uint8Array[]) => using(encoding(recipe), (job) => job.directory(joined(parts))),

    replace: (jobs: [Recipe, Uint8Array[]][]) =>
      using(new Edited(own()), (rom) => ({
        outcomes: jobs.map(([recipe, parts]) => using(encoding(recipe), (job) => rom.apply(job, joined(parts)))),
        ...rom.files(),
      })),

    beginExtraction(id: number, plan: Plan, set: Record<string, string>, zip: boolean, manifest: boolean) {
      extractions.set(id, { job: new Extraction(own(), plan, set, zip, manifest), supplied: new Map() });
    },

    make(items: Item[], form: string, set: Record<string, string>): Made {
      const made: Uint8Array[] = [];
      let room = WHOLE_BYTES;
      const parts = items.map(({ path, error }) => {
        try {
          const bytes = error || room < BATCH_BYTES ? undefined : own().export(path, form, room, set).bytes;
          if (bytes) made.push(bytes);
          room -= bytes?.length ?? 0;
          return bytes?.length;
        } catch (thrown) {
          if (thrown instanceof Error) throw thrown;
          return thrown as Fault;
        }
      });
      return { parts, bytes: joined(made) };
    },
    /** Writes items up to `until`, or about a batch of bytes. `made` is the content of those that come just before it. */
    async extract(id: number, until: number, { parts, bytes }: Made = { parts: [], bytes: new Uint8Array() }) {
      const { job, supplied } = running(id);
      let at = 0;
      for (const [n, part] of parts.entries()) {
        if (part !== undefined)
          supplied.set(until - parts.length + n, typeof part === "number" ? bytes.subarray(at, at + part) : part);
        if (typeof part === "number") at += part;
      }
      const last = Math.min(until, job.done() + BATCH_ITEMS);
      for (let moved = 0; job.done() < last && moved < BATCH_BYTES; moved += job.step()) {
        const content = supplied.get(job.done());
        if (content instanceof Uint8Array) job.supply(content, undefined);
        else if (content) job.supply(undefined, content);
        supplied.delete(job.done());
        await readAhead(job.prepare());
      }
      return { pieces: job.take(), done: job.done(), share: job.share() };
    },

    finishExtraction(id: number, reports: boolean) {
      const { job } = running(id);
      const faults = job.finish(reports);
      return { pieces: job.take(), faults };
    },

    dropExtraction(id: number) {
      extractions.get(id)?.job.free();
      extractions.delete(id);
    },
  };
  return { calls, state };
}

export type Calls = Direct & ReturnType<typeof ownCalls>["calls"];

/** Listings can be long and hold no buffers, so they are not searched for any. */
const transferOf = (value: unknown) => (Array.isArray(value) ? [] : movable(value));

/** Gives the function that answers requests. */
export function answerer(host: Host, reply: (reply: Reply | Reading, transfer: ArrayBuffer[]) => void) {
  let nextReport = 0;
  const { calls, state } = ownCalls(host, (done, total) => {
    if (performance.now() < nextReport) return;
    nextReport = performance.now() + REPORT_MS;
    reply({ reading: { done, total } }, []);
  });
  return async ({ method, args }: Request): Promise<void> => {
    nextReport = performance.now() + REPORT_MS;
    try {
      const owner = (method in calls ? calls : state.document) as unknown as Record<
        string,
        (...args: unknown[]) => unknown
      >;
      const value = await owner[method]?.(...args);
      reply({ value }, transferOf(value));
    } catch (thrown) {
      // The core throws faults as plain data. Anything else is a trap or a lack of memory.
      const fatal = thrown instanceof Error;
      const message = `romlens failed on this item (${thrown}); please report this`;
      reply({ fault: fatal ? { kind: "unsupported", message } : toFault(thrown), fatal }, []);
    }
  };
}
