// Fills fuzz/corpus with each target's seeds, from the test vectors.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { cat, le16, pad, random, times, u32 } from "../fixtures/bytes.js";
import { hvqVector } from "../fixtures/mario-party/island.js";
import { paintTile } from "../fixtures/mario-party/pixels.js";
import {
  animFs,
  closedTable,
  infoFile,
  lzTile,
  mainFs,
  splitClosedTable,
  stringBank,
  stringTable,
} from "../fixtures/mario-party/tables.js";
import { bootProgram } from "../fixtures/ps2/assets.js";
import { iso } from "../fixtures/ps2/containers.js";
import { zip } from "../fixtures/zip.js";
import { ROOT } from "../scripts/shell.js";
import { romlens, vector, vectorJson } from "../tests/support.js";

const NAMES = readdirSync(vector(""), { recursive: true }).sort();
const named = (pattern) => NAMES.filter((name) => pattern.test(name)).map(vector);
const files = (pattern) => named(pattern).map((path) => readFileSync(path));
const r = random("seeds");

function backgrounds() {
  const info = infoFile(2, 1, { fov: 17, scale: 1, eye: [0, 9, 9], target: [0, 0, 0], up: [0, 1, 0] });
  const [hvq2, mps] = files(/\.hvqdir$/).map(splitClosedTable);
  const set = splitClosedTable(animFs([[[{ id: 1, pixels: paintTile(r, 4) }]]]))[0];
  return [
    closedTable([info, hvq2[1], paintTile(r, 4)]),
    cat(closedTable([info, mps[1], mps[2], lzTile(paintTile(r, 4))]), set),
  ];
}

/** A ROM of nothing but its sections, and the instructions that point at the first. */
function rom(code) {
  const assets = files(/(forms|image-packs).*\.bin$/).slice(6, 14);
  const lines = (count) => times(count, () => r.bytes(4));
  const flat = Buffer.alloc(6144, 9);
  const sections = [
    mainFs(assets.map((data, n) => [{ type: n % 6, data }])),
    code === "NMVE" ? stringBank(times(8, () => lines(2))) : stringTable(lines(16)),
    closedTable([backgrounds()[code === "CLBE" ? 0 : 1]]),
    animFs([[[{ id: 1, pixels: flat }]]]),
  ];
  const header = pad(cat(u32(0x80371240), Buffer.alloc(0x37), code), 0x1000);
  return cat(
    header,
    u32(0x3c040000, 0x24841020),
    Buffer.alloc(24),
    sections.map((section) => pad(section, 16)),
  );
}

/** A capture without its video memory, after the length of what came before that. */
function capture(path) {
  const memory = romlens("info", path, "--json")
    .json()
    .fields.find(({ name }) => name === "Video memory")?.span.start;
  const { bytes } = romlens("get", path);
  return memory ? [cat(le16(memory), bytes.subarray(0, memory), bytes.subarray(memory + (4 << 20)))] : [];
}

const SEEDS = {
  hvq: vectorJson("hvq/index.json").cases.map(({ header, input }) =>
    header
      ? cat(hvqVector(header), hvqVector(input).includes("HVQS") ? "" : "HVQS", hvqVector(input))
      : hvqVector(input),
  ),
  background: backgrounds(),
  rom: ["CLBE", "NMWE", "NMVE", "NMWP"].map(rom),
  records: [...files(/compression.*\.bin$/), stringTable(times(20, () => r.bytes(9)))],
  sprites: files(/(boards|forms|image-packs|raw-images).*\.bin$/),
  iso: [
    cat(
      iso({
        "SYSTEM.CNF": cat("BOOT2 = cdrom0:\\A.ELF;1"),
        "A.ELF": bootProgram(),
        BIN: { "A.BIN": files(/mwo3.*BIN$/)[0] },
      }),
    ),
    ...files(/disc.*\.(head|iso)$/),
  ].map((image) => image.subarray(32768, 90_000)),
  wrappers: [...files(/\.(cso|zso|chd|zip|xz|zst)$/), zip({ "a/b": r.bytes(50), c: Buffer.alloc(900) })],
  hd6: files(/\.HD6$/),
  textures: files(/\.(chr|mpk|pac|pak|img|tm2)$/),
  sound: files(/\.(ads|vag|wav)$/),
  programs: [
    ...files(/mwo3.*\.(BIN|elf|toml)$|(text|profiles)\/.*\./),
    cat("\x80", r.bytes(663)),
    cat("BOOT2 = a:b;1"),
  ],
  movie: files(/\.pss$/).flatMap((file) => [
    file.subarray(0, 16384),
    file.subarray(file.indexOf("\0\0\x01\xb3", "latin1"), 9000),
  ]),
  gs: named(/\.(xz|zst)$/).flatMap(capture),
  encoder: [romlens("get", named(/\.tm2$/).at(-1), "--as", "png").bytes, ...times(8, (n) => r.bytes(7 + 40 * n))],
};

for (const [target, seeds] of Object.entries(SEEDS)) {
  const folder = join(ROOT, "fuzz/corpus", target);
  mkdirSync(folder, { recursive: true });
  const small = seeds.filter((seed) => seed.length < 200_000);
  for (const [n, seed] of small.entries()) writeFileSync(join(folder, `seed-${n}`), seed);
  console.log(`${target}: ${small.length} seeds`);
}
