import type { Fault, JobOptions, Lens, Span } from "../api/public.js";

/** A place in the tree. */
export interface Place {
  path: string;
  offset?: number | undefined;
  /** In place of both: an address in the console's memory. */
  address?: number | undefined;
}

export type SaveLarge = (stream: ReadableStream<Uint8Array<ArrayBuffer>>, name: string, size?: number) => Promise<void>;

/** What the parts of the inspector share: the opened file, and the ways to ask their host for something. */
export interface Session {
  lens: Lens;
  /** Shows a node. */
  go(place: Place): void;
  /** Selects some of the current node's bytes, and with `show` also switches to them. */
  select(span: Span | undefined, show?: boolean): void;
  /** Takes a download that is too large for memory. */
  saveLarge: SaveLarge;
  /** Opens the dialog that replaces the current node's picture. */
  replace?(): void;
  /** Asks the user for the file or key that a fault needs. */
  supply(fault: Fault): void;
  /** Runs long work with a progress bar and a Cancel button. What it gives back is shown when it ends. */
  run(
    label: string,
    work: (job: Required<JobOptions> & { signal: AbortSignal }) => Promise<string | undefined>,
  ): Promise<void>;
}
