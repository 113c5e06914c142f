// What the Node and page tests share.
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  closeSync,
  ftruncateSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from "node:fs";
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

export const dq8 = (name) => vector(`dragon-quest-8/${name}`);
export const dq8Cases = (kind) => vectorJson("dragon-quest-8/index.json").cases.filter((one) => one.kind === kind);

/** Writes a sparse file from a vector's recipe. */
export function sparseFile(name, { size, chunks }) {
  const path = scratchFile(name, "");
  const file = openSync(path, "r+");
  ftruncateSync(file, size);
  for (const { offset, from, at, length } of chunks) writeSync(file, readFileSync(dq8(from)), at, length, offset);
  closeSync(file);
  return path;
}

export const sha1 = (bytes) => createHash("sha1").update(bytes).digest("hex");

/** The SHA-1 of every file below a folder, by relative path. */
export function hashes(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, sha1(readFileSync(join(folder, name)))]));
}
