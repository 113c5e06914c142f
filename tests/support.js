// What the Node and page tests share.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { PNG } from "pngjs";
import { ROOT } from "../scripts/shell.js";

export { sha256 } from "../fixtures/bytes.js";

const SCRATCH = mkdtempSync(join(tmpdir(), "romlens-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true }));

/** A new, empty folder. */
export const scratch = () => mkdtempSync(join(SCRATCH, "t"));

export function scratchFile(name, bytes) {
  const path = join(scratch(), name);
  writeFileSync(path, bytes);
  return path;
}

export const vector = (name) => join(ROOT, "tests/vectors", name);
export const vectorJson = (name) => JSON.parse(readFileSync(vector(name)));

/** The path of a ROM vector, unpacked. */
export const rom = (name) =>
  scratchFile(basename(name), gunzipSync(readFileSync(vector(`mario-party/roms/${name}.gz`))));

export const CLI = join(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"), "release/romlens");

/** Runs the command line. */
export function romlens(...args) {
  const { status, stdout, stderr } = spawnSync(CLI, args, { maxBuffer: 1 << 30 });
  return { status, bytes: stdout, text: stdout.toString(), errors: stderr.toString(), json: () => JSON.parse(stdout) };
}

/** A PNG's pixels according to another decoder. */
export const pngPixels = (bytes) => PNG.sync.read(Buffer.from(bytes));

/** Unpacks an archive with Info-ZIP, which also checks every CRC, and gives the folder. */
export function unzip(archive) {
  const folder = scratch();
  execFileSync("unzip", ["-q", archive, "-d", folder]);
  return folder;
}

export const bytesOf = async (stream) => Buffer.from(await new Response(stream).arrayBuffer());
