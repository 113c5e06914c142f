// Encoding across the workers.
import type { Outcome } from "../../build/core/romlens.js";
import type { Recipe } from "./calls.js";
import type { Lens } from "./lens.js";
import type { Pool } from "./pool.js";
import type { Cancellable, Input, OpenOptions, Picture } from "./types.js";

export interface EncodeOptions extends Cancellable {
  as: "hvq2" | "hvq-mps";
  /** The mean size of a 64×48 tile; 1300 by default. */
  bytesPerTile?: number | undefined;
}

export interface Replacement {
  /** A background, or an HVQ picture among the files. */
  path: string;
  png: Blob | Uint8Array;
  /** By default, the picture gets the size of what it replaces. */
  bytesPerTile?: number | undefined;
}

export interface EditedRom {
  /** The new ROM, in the byte order of the original. */
  rom: File;
  /** The BPS patch that makes it from the original. */
  patch: File;
  /** For each replacement, with its picture as it reads back from the new ROM. */
  outcomes: (Outcome & { path: string; source: Picture; result: Picture })[];
}

const bytesOf = async (png: Blob | Uint8Array) => (png instanceof Blob ? new Uint8Array(await png.arrayBuffer()) : png);

function analyse(pool: Pool, recipe: Recipe, options: Cancellable): Promise<Uint8Array[]> {
  const parts = pool.size;
  return Promise.all(Array.from({ length: parts }, (_, part) => pool.call("analyse", [recipe, part, parts], options)));
}

export async function replace(pool: Pool, replacements: Replacement[], options: Cancellable): Promise<EditedRom> {
  const jobs: [Recipe, Uint8Array[]][] = [];
  for (const { path, png, bytesPerTile } of replacements) {
    const recipe = { path, png: await bytesOf(png), bytesPerTile };
    jobs.push([recipe, await analyse(pool, recipe, options)]);
  }
  const { rom, patch, ending, outcomes } = await pool.call("replace", [jobs], options);
  const stem = `${pool.name.replace(/\.\w+$/, "")} (edited)`;
  return { rom: new File([rom], `${stem}${ending}`), patch: new File([patch], `${stem}.bps`), outcomes };
}

/** Makes `encode` for a platform. */
export const encoder =
  (open: (input: Input, options: OpenOptions) => Promise<Lens>) =>
  async (
    png: Blob | Uint8Array,
    { as, bytesPerTile, signal }: EncodeOptions,
  ): Promise<Outcome & { bytes: Uint8Array<ArrayBuffer> }> => {
    if (as !== "hvq2" && as !== "hvq-mps") throw new TypeError('"as" must be "hvq2" or "hvq-mps"');
    const recipe = { isMps: as === "hvq-mps", png: await bytesOf(png), bytesPerTile };
    const { pool } = await open(png, { lenient: true });
    try {
      return await pool.call("directory", [recipe, await analyse(pool, recipe, { signal })], { signal });
    } finally {
      pool.close();
    }
  };
