import { toFault } from "../api/error.js";
import type { Entry, Lens, Preview } from "../api/public.js";

const SIDE = 320;
/** Thumbnails are made this far past the view, and dropped oldest first beyond this much memory. */
const AHEAD = 120;
const MOST_BYTES = 96 << 20;

/** The thumbnails of one opened file, made in the order in which they will be seen. */
export class Thumbnails {
  private static readonly byLens = new WeakMap<Lens, Thumbnails>();
  private readonly made = new Map<string, Preview>();
  private readonly making = new Set<string>();
  private bytes = 0;
  private wanted: Entry[] = [];
  private changed = () => {};

  private constructor(private readonly lens: Lens) {}

  static of(lens: Lens): Thumbnails {
    const thumbnails = Thumbnails.byLens.get(lens) ?? new Thumbnails(lens);
    Thumbnails.byLens.set(lens, thumbnails);
    return thumbnails;
  }

  get(path: string): Preview | undefined {
    return this.made.get(path);
  }

  /** Whether any wanted thumbnail is still to come. */
  get busy(): boolean {
    return this.making.size > 0;
  }

  /** Replaces what is wanted with the entries from `first` up to `end`, and some that follow. */
  want(entries: Entry[], first: number, end: number, changed: () => void): void {
    this.wanted = entries.slice(first, end + AHEAD).filter(({ path, picture }) => picture && !this.made.has(path));
    this.changed = changed;
    this.pump();
  }

  private pump(): void {
    while (this.making.size < 2 * this.lens.pool.size) {
      const path = this.wanted.shift()?.path;
      if (path === undefined) return;
      if (!this.making.has(path) && !this.made.has(path)) this.make(path);
    }
  }

  private async make(path: string): Promise<void> {
    this.making.add(path);
    const failed = (error: unknown): Preview => ({
      width: 0,
      height: 0,
      data: new Uint8ClampedArray(),
      faults: [toFault(error)],
    });
    const preview = await this.lens.preview(path, { side: SIDE }).catch(failed);
    this.making.delete(path);
    this.made.set(path, preview);
    this.bytes += preview.data.length;
    for (const [oldest, { data }] of this.made) {
      if (this.bytes <= MOST_BYTES) break;
      this.made.delete(oldest);
      this.bytes -= data.length;
    }
    this.pump();
    this.changed();
  }
}
