// A ROM and a disc in several sizes. Their seeds are not those of the other benchmarks.
import { closeSync, openSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { cat, pad, random, times, u32 } from "../fixtures/bytes.js";
import { fullRom } from "../fixtures/mario-party/full-rom.js";
import { layoutOf, seal, writeSite } from "../fixtures/mario-party/image.js";
import { bootProgram, overlay, tim2 } from "../fixtures/ps2/assets.js";
import { archive, bank, iso, pack } from "../fixtures/ps2/containers.js";
import { ROOT } from "../scripts/shell.js";
import { fullDisc } from "./full-disc.js";
import { kept } from "./measure.js";

/** Moves both filesystems to the end, behind tables that list each directory ten times. */
function tenfold(rom) {
  const layout = layoutOf("CLBE");
  let grown = rom;
  for (const [section, isClosed] of [
    [layout.main, false],
    [layout.hvq, true],
  ]) {
    const old = rom.subarray(+section.offset, +section.offset + (14 << 20));
    const offsets = times(old.readUInt32BE(0), (n) => old.readUInt32BE(4 + 4 * n));
    const end = isClosed ? [offsets.pop()] : [];
    const all = [...times(10, () => offsets).flat(), ...end];
    const start = grown.length;
    grown = cat(grown, pad(cat(u32(all.length, ...all.map((offset) => offset + 4 + 4 * all.length)), old), 16));
    for (const { hi, lo } of section.sites) writeSite(grown, +hi, +lo, start);
  }
  return seal(grown);
}

/** Archives of 10,631 small members each. */
function writeDisc(path, archives) {
  const r = random("growth");
  const texture = () =>
    tim2(
      { width: 32, height: 32, indices: r.bytes(1024) },
      times(256, () => [...r.bytes(3), 255]),
    );
  const kinds = times(100, () => pack({ "skin.img": bank({ a: texture(), b: texture() }), "body.mds": r.bytes(3000) }));
  const { index, parts } = archive(
    Object.fromEntries(times(10631, (n) => [`d${n >> 10}/m${n >> 6}/f${n & 63}.chr`, kinds[n % 100]])),
  );
  const files = {
    "SYSTEM.CNF": cat("BOOT2 = cdrom0:\\LENS_000.03;1"),
    "LENS_000.03": bootProgram(),
    BIN: { "A.BIN": overlay(1, "a", 9) },
  };
  for (const name of times(archives, (n) => `DATA${n || ""}`))
    Object.assign(files, { [`${name}.HD6`]: index, [`${name}.DAT`]: parts });
  const file = openSync(path, "w");
  for (const part of iso(files)) writeSync(file, part);
  closeSync(file);
}

const rom = () => fullRom(1, "growth");

export const INPUTS = {
  rom: {
    sample: join(ROOT, "dist/samples/sample-rom.zip"),
    retail: kept("growth-1.z64", (path) => writeFileSync(path, rom())),
    "10×": kept("growth-10.z64", (path) => writeFileSync(path, tenfold(rom()))),
  },
  disc: {
    sample: join(ROOT, "dist/samples/sample-disc.zip"),
    retail: fullDisc().image,
    "1×": kept("growth-1.iso", (path) => writeDisc(path, 1)),
    "10×": kept("growth-10.iso", (path) => writeDisc(path, 10)),
  },
};
