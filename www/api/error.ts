import type { ErrorKind, Fault } from "./types.js";

/** A fault as one line: the path, the cause and the place. */
export function faultText({ path, message, offset }: Fault): string {
  const place = offset === undefined ? "" : ` (at offset 0x${offset.toString(16).toUpperCase()})`;
  return `${path ? `${path}: ` : ""}${message}${place}`;
}

/** What every method rejects with, unless it was aborted. */
export class RomlensError extends Error {
  override readonly name = "RomlensError";
  readonly kind: ErrorKind;
  readonly path: string | undefined;
  readonly offset: number | undefined;
  /** For the kind `needs`: the missing file, or `key`. */
  readonly needs: string | undefined;
  /** The same as plain data, as listings and reports hold it. */
  readonly fault: Fault;

  constructor(fault: Fault, file?: string) {
    super(`${file && fault.kind !== "io" ? `${file}: ` : ""}${faultText(fault)}`);
    this.kind = fault.kind;
    this.path = fault.path;
    this.offset = fault.offset;
    this.needs = fault.needs;
    this.fault = fault;
  }
}

/** Anything that was thrown, as a fault. */
export function toFault(thrown: unknown): Fault {
  if (thrown instanceof RomlensError) return thrown.fault;
  return thrown instanceof Error ? { kind: "io", message: thrown.message } : (thrown as Fault);
}
