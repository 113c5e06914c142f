import type { Entry, Lens } from "../api/public.js";

/** Looks into listed files only as they come into view, since each look is a read of the user's disk. */
export class Refiner {
  private readonly known = new Map<string, Entry>();
  private busy = false;

  constructor(
    private readonly lens: Lens,
    private readonly changed: () => void,
  ) {}

  /** The entry in full if it has been looked into, and otherwise as given. */
  best(entry: Entry): Entry {
    return this.known.get(entry.path) ?? entry;
  }

  /** Call this with the entries in view after every change. */
  async want(entries: Entry[], signal: AbortSignal | undefined): Promise<void> {
    const paths = entries
      .map(({ path }) => path)
      .filter((path) => !this.known.has(path))
      .slice(0, 24);
    if (this.busy || paths.length === 0) return;
    this.busy = true;
    try {
      for (const entry of await this.lens.pool.call("entries", [paths], { signal, background: true }))
        this.known.set(entry.path, entry);
    } finally {
      this.busy = false;
    }
    this.changed();
  }
}
