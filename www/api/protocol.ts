// What crosses between a caller and its workers.
import type { Calls } from "./calls.js";
import type { Fault } from "./types.js";

/** A file in the form in which workers share it. */
export type SharedFile = { name: string; size: number } & (
  | { blob: Blob }
  | { bytes: Uint8Array }
  | { path: string; modified: number }
);

export interface SharedInputs {
  files: SharedFile[];
  companions: SharedFile[];
  folder: string | undefined;
  key: Uint8Array | undefined;
}

export type Method = keyof Calls;
export type Args<M extends Method> = Parameters<Calls[M]>;
export type Returned<M extends Method> = Awaited<ReturnType<Calls[M]>>;

export interface Request {
  method: Method;
  args: unknown[];
}

/** After a `fatal` fault the worker's memory cannot be trusted. */
export type Reply = { value: unknown } | { fault: Fault; fatal: boolean };

/** How far a call has read into a file. Any number of these may come before its reply. */
export type Reading = { reading: { done: number; total: number } };

/** A worker, seen from outside. */
export interface Thread {
  post(request: Request, transfer: ArrayBuffer[]): void;
  /** Whether the worker should keep a Node process alive. */
  hold(busy: boolean): void;
  stop(): void;
}

/** What differs between a browser and Node. */
export interface Platform {
  cores: number;
  compile(): Promise<WebAssembly.Module>;
  spawn(onReply: (reply: Reply | Reading) => void): Thread;
}

/** The buffers in a message that can be moved rather than copied. They lie at most three levels down. */
export function movable(value: unknown, depth = 3): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return value.buffer instanceof ArrayBuffer ? [value.buffer] : [];
  if (depth === 0 || typeof value !== "object" || value === null) return [];
  return Object.values(value).flatMap((inner) => movable(inner, depth - 1));
}

/** A file up to this size is passed whole between workers. A larger one is streamed. */
export const WHOLE_BYTES = 16 << 20;

/** The most that a worker reads ahead. */
export const READ_AHEAD = 8 << 20;
