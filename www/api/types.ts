import type { Fault, Form } from "../../build/core/romlens.js";

export type {
  Change,
  Comparison,
  Description,
  Entry,
  ErrorKind,
  Fault,
  Field,
  Form,
  Hit,
  Link,
  Location,
  Mark,
  OptionSpec,
  Picture,
  Preview,
  Query,
  Region,
  Report,
  Samples,
  Shape,
  Span,
  TablePage,
  Timeline,
} from "../../build/core/romlens.js";

/** One file: in Node also a path. A `name` may hold `/`-separated folders. */
export type FileInput = Blob | Uint8Array | ArrayBuffer | string | { name: string; data: Blob | Uint8Array };

/** A file, several files, or in Node the path of a folder. */
export type Input = FileInput | Iterable<FileInput>;

export interface OpenOptions {
  /** Companions, such as an archive's DAT or an HVQ-MPS header. */
  with?: Iterable<FileInput>;
  /** The key file for movies. It stays in memory. */
  key?: FileInput | undefined;
  /** Also open a file that is not recognised, so that its bytes can be read. */
  lenient?: boolean;
  /** Told how much of a compressed capture has been read, if opening it takes long. */
  onProgress?: (progress: Progress) => void;
  /** The most workers to use. By default one for each core, up to four. */
  workers?: number;
}

export interface Cancellable {
  signal?: AbortSignal | undefined;
}

export interface ContentOptions extends Cancellable {
  /** The node's options, which `describe` lists. */
  set?: Record<string, string | number>;
}

export interface Progress {
  /** Finished items. One that is under way counts as a fraction. */
  done: number;
  total: number;
}

export interface JobOptions extends Cancellable {
  onProgress?: (progress: Progress) => void;
}

export interface ExtractOptions extends JobOptions, ContentOptions {
  /** `raw` by default. */
  as?: Form;
  /** A selection: take only these nodes, which lie below the path. */
  only?: string[];
  /** Add `romlens-manifest.json`, with each file's size and SHA-1. */
  manifest?: boolean;
  /** Called at the end for each node that could not be written. They are also listed in `romlens-not-written.txt`. */
  onFault?: (fault: Fault) => void;
}
