// The full-size disc that the benchmarks use.
import { join } from "node:path";
import { stop } from "../scripts/shell.js";
import { romlens } from "../tests/support.js";
import { kept } from "./measure.js";

/** The image and key that ROMLENS_DISC and ROMLENS_KEY name, with a folder of the image's files. */
export function fullDisc() {
  const { ROMLENS_DISC: image, ROMLENS_KEY: key } = process.env;
  if (!image || !key) stop("Set ROMLENS_DISC to a full-size disc image, and ROMLENS_KEY to its movie key.");
  return { image, key, folder: join(kept("disc", (out) => romlens("extract", image, "--out", out))) };
}
