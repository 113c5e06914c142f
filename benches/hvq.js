// HVQ decoding against the scalar reference decoder, in interleaved rounds.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { open } from "romlens";
import { vector } from "../tests/support.js";
import { best, hvqref, inProcess, report } from "./measure.js";

const TILES = 300;

for (const [format, name, core, api] of [
  ["HVQ 2.0", "hvq2", 6, 4],
  ["HVQ-MPS", "mps", 8, 5],
]) {
  const path = vector(`hvq/background-${name}.hvqdir`);
  const [document, lens] = [await inProcess(readFileSync(path)), await open(path, { workers: 1 })];
  const rounds = { baseline: [], wasm: [], picture: [] };
  for (let round = 0; round < 12; round++) {
    rounds.baseline.push(Number.parseFloat(execFileSync(hvqref(), ["bench", path, "10"])));
    // Verifying the root alone reads the headers and decodes the picture to RGBA8, and copies nothing out.
    rounds.wasm.push((1000 * (await best(20, () => document.verify([{ path: "", deep: false }])))) / TILES);
    rounds.picture.push((1000 * (await best(20, () => lens.picture()))) / TILES);
  }
  await lens.close();
  const [baseline, wasm, picture] = Object.values(rounds).map((times) => Math.min(...times));
  report(`${format}: hvqref`, baseline, "µs/tile");
  report(`${format}: WebAssembly decoder`, wasm, "µs/tile");
  report(`${format}: picture() in Node`, picture, "µs/tile");
  report(`${format}: decoder against hvqref`, baseline / wasm, "×", { least: core });
  report(`${format}: picture() against hvqref`, baseline / picture, "×", { least: api });
}
