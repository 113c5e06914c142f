// Everything that a worker does. It holds one document.
import {
  Document,
  Edited,
  Encoding,
  Extraction,
  type HostFile,
  initSync,
  type Origin,
  type Plan,
} from "../../build/core/romlens.js";
import { toFault } from "./error.js";
import { movable, type Reading, type Reply, type Request, type SharedFile, type SharedInputs } from "./protocol.js";
import type { Fault } from "./types.js";

/** How a platform reads files. */
export interface Host {
  file(shared: SharedFile, id: number): HostFile;
  /** The files in the same folder. */
  beside(shared: SharedFile): SharedFile[];
  /** Makes the next bulk read cheap. */
  readAhead(file: HostFile, offset: number): Promise<void> | undefined;
}

/** The methods of the core's `Document` that a caller uses as they are. */
type Direct = Omit<Document, "free" | "compare" | "difference" | typeof Symbol.dispose>;

/** The content of an item that another worker made. */
export type Made = { bytes: Uint8Array } | { fault: Fault };

/** A picture to encode: in place of the node at `path`, or else as a loose directory. */
export type Recipe = { png: Uint8Array; bytesPerTile: number | undefined; path?: string; isMps?: boolean };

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
  const extractions = new Map<number, Extraction>();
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
  const own = () => state.document as Document;
  const encoding = ({ png, bytesPerTile, path, isMps = false }: Recipe) =>
    path === undefined ? Encoding.loose(png, isMps, bytesPerTile) : Encoding.replacing(own(), path, png, bytesPerTile);

  const calls = {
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
      extractions.set(id, new Extraction(state.document as Document, plan, set, zip, manifest));
    },

    /** Writes items up to `until`, or about a batch of bytes. `made` is the content of the next item. */
    async extract(id: number, until: number, made?: Made) {
      const job = extractions.get(id) as Extraction;
      if (made) job.supply("bytes" in made ? made.bytes : undefined, "fault" in made ? made.fault : undefined);
      const last = Math.min(until, job.done() + BATCH_ITEMS);
      for (let moved = 0; job.done() < last && moved < BATCH_BYTES; moved += job.step()) await readAhead(job.prepare());
      return { pieces: job.take(), done: job.done(), share: job.share() };
    },

    finishExtraction(id: number, reports: boolean) {
      const job = extractions.get(id) as Extraction;
      const faults = job.finish(reports);
      return { pieces: job.take(), faults };
    },

    dropExtraction(id: number) {
      extractions.get(id)?.free();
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
