import type { Piece } from "../../build/core/romlens.js";
import { RomlensError } from "./error.js";
import { byteStream, type Packaging, pieces, settings, WHOLE_BYTES } from "./extraction.js";
import { collect, runUnits } from "./jobs.js";
import type { Launcher } from "./link.js";
import { Pool } from "./pool.js";
import type { SharedInputs } from "./protocol.js";
import type {
  Cancellable,
  ContentOptions,
  Description,
  Entry,
  ExtractOptions,
  Form,
  JobOptions,
  Mark,
  OpenOptions,
  Picture,
  Preview,
  Report,
} from "./types.js";

const ALL = 2 ** 32 - 1;

export interface ListOptions extends Cancellable {
  start?: number;
  count?: number;
  /** Give names and sizes without looking into files, whose kind is then `file`. */
  quick?: boolean;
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

  private constructor(pool: Pool, root: Entry, home: string) {
    this.pool = pool;
    this.root = root;
    this.home = home;
  }

  /** @internal */
  static async open(launcher: Launcher, inputs: SharedInputs, options: OpenOptions): Promise<Lens> {
    const pool = new Pool(launcher, inputs, Math.max(1, options.workers ?? launcher.size));
    try {
      const { root, home, opened, sequential } = await pool.call("overview", []);
      if (root.error && !opened && !options.lenient) throw new RomlensError(root.error, root.name);
      pool.name = root.name;
      if (sequential) pool.size = 1;
      return new Lens(pool, root, home);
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

  /** The areas of a picture that lead to other nodes. */
  marks(path = "", options: ContentOptions = {}): Promise<Mark[]> {
    return this.pool.call("marks", [path, settings(options)], options);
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
  async *gather(path: string, form: Form, options: JobOptions = {}): AsyncGenerator<Entry[]> {
    const units = await this.pool.call("units", [path, form], options);
    const background = { signal: options.signal, background: true };
    yield* runUnits(this.pool, units, (batch) => this.pool.call("gather", [batch, form], background), options);
  }

  private async *pieces(path: string, packaging: Packaging, options: ExtractOptions): AsyncGenerator<Piece> {
    const { as: form = "raw", signal } = options;
    const found = (await collect(this.gather(path, form, { signal }))).flat();
    yield* pieces(this.pool, await this.pool.call("plan", [path, form, found], { signal }), packaging, options);
  }

  /** A ZIP archive of the first node on each branch below `path` that has the form. */
  extract(path = "", options: ExtractOptions = {}): ReadableStream<Uint8Array<ArrayBuffer>> {
    return byteStream(this.pieces(path, "zip", options));
  }

  /** Decodes everything below `path`, and reports each fault. */
  async verify(path = "", options: JobOptions = {}): Promise<Report> {
    const { pool } = this;
    const background = { signal: options.signal, background: true };
    const units = await pool.call("units", [path, undefined], options);
    const parts = await collect(runUnits(pool, units, (batch) => pool.call("verify", [batch], background), options));
    return pool.call("report", [parts], options);
  }

  /** Ends the workers and gives back their memory. Calls that are under way reject. */
  async close(): Promise<void> {
    this.pool.close();
  }
}
