import type { Piece } from "../../build/core/romlens.js";
import { type EditedRom, type Replacement, replace } from "./editing.js";
import { RomlensError } from "./error.js";
import { byteStream, type Packaging, pieces, settings } from "./extraction.js";
import { writeInto } from "./folder.js";
import { collect, runUnits } from "./jobs.js";
import type { Launcher } from "./link.js";
import { Pool } from "./pool.js";
import { type SharedInputs, WHOLE_BYTES } from "./protocol.js";
import type {
  Cancellable,
  Comparison,
  ContentOptions,
  Description,
  Entry,
  ExtractOptions,
  Form,
  Hit,
  JobOptions,
  Location,
  Mark,
  OpenOptions,
  Picture,
  Preview,
  Query,
  Report,
  Samples,
  Span,
  TablePage,
  Timeline,
} from "./types.js";

const ALL = 2 ** 32 - 1;

export interface ListOptions extends Cancellable {
  start?: number;
  count?: number;
  /** Give names and sizes without looking into files, whose kind is then `file`. */
  quick?: boolean;
}

/** A node in each of two files. */
export interface Pairing extends Cancellable {
  path?: string;
  otherPath?: string;
}

/** One exported file, whose bytes are made as they are read. */
export interface Download {
  name: string;
  type: string;
  size: number;
  /** The whole file, if that takes no more memory. */
  blob: Blob | undefined;
  stream(options?: JobOptions): ReadableStream<Uint8Array<ArrayBuffer>>;
}

/** An opened file or folder. Every method takes a path, and the empty path is the root. */
export class Lens {
  /** @internal */
  readonly pool: Pool;
  /** The root, as listed. */
  readonly root: Entry;
  /** The path that a person most likely came for, such as `backgrounds`. */
  readonly home: string;

  /** Whether the file is inside a large compressed ZIP, where a first read has to unpack all that comes before it. */
  readonly sequential: boolean;

  private constructor(pool: Pool, root: Entry, home: string, sequential: boolean) {
    this.sequential = sequential;
    this.pool = pool;
    this.root = root;
    this.home = home;
  }

  /** @internal */
  static async open(launcher: Launcher, inputs: SharedInputs, options: OpenOptions): Promise<Lens> {
    const pool = new Pool(launcher, inputs, Math.max(1, options.workers ?? launcher.size));
    try {
      pool.onReading = (progress) => progress && options.onProgress?.(progress);
      const { root, home, opened, sequential, alone } = await pool.call("overview", []);
      pool.onReading = undefined;
      if (root.error && !opened && !options.lenient) throw new RomlensError(root.error, root.name);
      pool.name = root.name;
      if (alone) pool.size = 1;
      return new Lens(pool, root, home, sequential);
    } catch (error) {
      pool.close();
      throw error;
    }
  }

  /** The nodes directly below `path`, in stored order. */
  list(path = "", { start = 0, count = ALL, quick = false, signal }: ListOptions = {}): Promise<Entry[]> {
    return this.pool.call("list", [path, start, Math.min(count, ALL), quick], { signal });
  }

  /** A node's fields, forms, options and warnings. */
  describe(path = "", { signal }: Cancellable = {}): Promise<Description> {
    return this.pool.call("describe", [path], { signal });
  }

  /** At most `length` of a node's bytes, from `offset`. */
  async read(path = "", offset = 0, length = Number.MAX_SAFE_INTEGER): Promise<Uint8Array<ArrayBuffer>> {
    if (!(offset >= 0 && length >= 0)) {
      throw new RomlensError({ kind: "usage", message: `cannot read ${length} bytes at ${offset}` });
    }
    return this.pool.call("read", [path, offset, length]);
  }

  /** Decodes a picture. It rejects unless every part of the picture is right. */
  picture(path = "", options: ContentOptions = {}): Promise<Picture> {
    return this.pool.call("picture", [path, settings(options)], options);
  }

  /** Decodes as much of a picture as can be, and hatches the rest. With `side`, it is shrunk to fit that square. */
  preview(path = "", options: ContentOptions & { side?: number } = {}): Promise<Preview> {
    return this.pool.call("preview", [path, options.side ?? ALL, settings(options)], options);
  }

  /** Decodes a sound. */
  sound(path = "", { signal }: Cancellable = {}): Promise<Samples> {
    return this.pool.call("sound", [path], { signal });
  }

  /** The timing of an animation or a movie. */
  timeline(path = "", options: ContentOptions = {}): Promise<Timeline> {
    return this.pool.call("timeline", [path, settings(options)], options);
  }

  /** As `preview`, for one frame of an animation or a movie. */
  async frame(path: string, index: number, options: ContentOptions = {}): Promise<Preview> {
    // A movie's decoder goes on from the last frame, so every frame is asked of the same worker.
    const { on, release } = await this.pool.pin();
    return this.pool.call("frame", [path, index, settings(options)], { ...options, on }).finally(release);
  }

  /** The areas of a picture that lead to other nodes. */
  marks(path = "", options: ContentOptions = {}): Promise<Mark[]> {
    return this.pool.call("marks", [path, settings(options)], options);
  }

  /** Some rows of a node's table. With a `filter`, only the rows that hold its text count. */
  table(
    path: string,
    options: ContentOptions & { start?: number; count?: number; filter?: string } = {},
  ): Promise<TablePage> {
    const { start = 0, count = 1000, filter = "" } = options;
    return this.pool.call("table", [path, start, Math.min(count, ALL), filter, settings(options)], options);
  }

  /** Every part of a program or overlay that covers an address. With a `resident` overlay, no other overlay counts. */
  locate(
    address: number | string,
    { path = "", resident }: { path?: string; resident?: string | undefined } = {},
  ): Promise<Location[]> {
    return this.pool.call("locate", [path, String(address), resident]);
  }

  /** A node in one of its forms, as a `File` with a suitable name. Use `download` for gigabytes. */
  async export(path = "", form: Form = "raw", options: ContentOptions = {}): Promise<File> {
    const { name, type, blob, stream } = await this.download(path, form, options);
    const parts: BlobPart[] = blob ? [blob] : [];
    const reader = blob ? undefined : stream(options).getReader();
    for (let read = await reader?.read(); read?.value; read = await reader?.read()) parts.push(read.value);
    return new File(parts, name, { type });
  }

  /** As `export`, but the bytes can be streamed in flat memory. */
  async download(path = "", form: Form = "raw", options: ContentOptions = {}): Promise<Download> {
    const { pool } = this;
    const { name, type, size, bytes, origin } = await pool.call(
      "export",
      [path, form, WHOLE_BYTES, settings(options)],
      options,
    );
    const input = origin && [...pool.inputs.files, ...pool.inputs.companions][origin.file];
    const slice =
      origin && input && "blob" in input ? input.blob.slice(origin.offset, origin.offset + size, type) : undefined;
    const blob = bytes ? new Blob([bytes], { type }) : slice;
    const onFault: ExtractOptions["onFault"] = (fault) => {
      throw new RomlensError(fault, pool.name);
    };
    const plan = { form, items: [{ path, name }], warnings: [] };
    const stream = (job?: JobOptions) =>
      blob?.stream() ?? byteStream(pieces(pool, plan, "bare", { ...options, ...job, onFault }));
    return { name, type, size, blob, stream };
  }

  /** The first node on each branch below `path` that has a form, a few at a time as they are found. */
  async *gather(
    path: string,
    form: Form,
    options: JobOptions & { only?: string[] | undefined } = {},
  ): AsyncGenerator<Entry[]> {
    const { pool } = this;
    const units = await (options.only
      ? pool.call("selection", [options.only, form], options)
      : pool.call("units", [path, form], options));
    const background = { signal: options.signal, background: true };
    yield* runUnits(this.pool, units, (batch) => this.pool.call("gather", [batch, form], background), options);
  }

  private async *pieces(path: string, packaging: Packaging, options: ExtractOptions): AsyncGenerator<Piece> {
    const { as: form = "raw", signal, only } = options;
    const found = (await collect(this.gather(path, form, { signal, only }))).flat();
    yield* pieces(
      this.pool,
      await this.pool.call("plan", [path, form, found, settings(options)], { signal }),
      packaging,
      options,
    );
  }

  /** A ZIP archive of the first node on each branch below `path` that has the form. */
  extract(path = "", options: ExtractOptions = {}): ReadableStream<Uint8Array<ArrayBuffer>> {
    return byteStream(this.pieces(path, "zip", options));
  }

  /** As `extract`, but into a folder of the File System Access API. No file in it is overwritten. */
  extractTo(folder: FileSystemDirectoryHandle, path = "", options: ExtractOptions = {}): Promise<void> {
    return writeInto(folder, this.pieces(path, "files", options));
  }

  /** Decodes everything below `path`, and reports each fault. */
  async verify(path = "", options: JobOptions = {}): Promise<Report> {
    const { pool } = this;
    const background = { signal: options.signal, background: true };
    const units = await pool.call("units", [path, undefined], options);
    const parts = await collect(runUnits(pool, units, (batch) => pool.call("verify", [batch], background), options));
    return pool.call("report", [parts.flat()], options);
  }

  /** Finds a name, text or bytes below `path`. `onHits` gets them as they are found. */
  async search(
    query: Query,
    options: JobOptions & { path?: string; onHits?: (hits: Hit[]) => void } = {},
  ): Promise<Hit[]> {
    const { pool } = this;
    const background = { signal: options.signal, background: true };
    const units = await pool.call("units", [options.path ?? "", undefined], options);
    const parts: Hit[][] = [];
    for await (const hits of runUnits(
      pool,
      units,
      (batch) => pool.call("search", [batch, query], background),
      options,
    )) {
      parts.push(hits);
      if (hits.length > 0) options.onHits?.(hits);
    }
    return parts.flat();
  }

  /** What was added, removed and changed from a node of this file to one of `other`, which may be this file too. */
  compare(other: Lens, { path = "", otherPath = path, signal }: Pairing = {}): Promise<Comparison> {
    return this.pool.call("compare", [path, other.pool.inputs, otherPath], { signal, background: true });
  }

  /** The other picture dimmed, with each pixel that differs in magenta. */
  difference(other: Lens, { path = "", otherPath = path, signal }: Pairing = {}): Promise<Picture> {
    return this.pool.call("difference", [path, other.pool.inputs, otherPath], { signal });
  }

  /** The CRC-32, MD5, SHA-1 and SHA-256 of a node's bytes, or of a range of them. */
  async hashes(
    path = "",
    { start = 0, length = Number.MAX_SAFE_INTEGER, signal }: Partial<Span> & Cancellable = {},
  ): Promise<Record<string, string>> {
    return Object.fromEntries(await this.pool.call("hashes", [path, start, length], { signal }));
  }

  /** Makes a copy of a Mario Party ROM in which pictures are replaced. The opened file is not changed. */
  async replace(replacements: Replacement[], { signal }: Cancellable = {}): Promise<EditedRom> {
    if (replacements.length === 0) throw new RomlensError({ kind: "usage", message: "there is nothing to replace" });
    return replace(this.pool, replacements, { signal });
  }

  /** Ends the workers and gives back their memory. Calls that are under way reject. */
  async close(): Promise<void> {
    this.pool.close();
  }
}
