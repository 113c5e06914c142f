import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { PNG } from "pngjs";
import { encode, open } from "romlens";
import { ROOT } from "../../scripts/shell.js";
import { rom, romlens, scratch, scratchFile, vector } from "../support.js";

const hvqref = join(scratch(), "hvqref");
execFileSync("cc", ["-O1", join(ROOT, "benches/baselines/hvqref.c"), "-o", hvqref]);

const island = PNG.sync.read(romlens("get", vector("hvq/background-mps.hvqdir"), "--as", "png").bytes);
const hash = (n) => Math.imul(n ^ Math.imul(n >>> 3, 0x9e3779b1), 0x85ebca6b) >>> 8;
const corner = (n) => [1, 2, 4].map((bit) => (n & bit ? 255 : 0));
const SUBJECTS = {
  scenery: (x, y) => island.data.subarray(4 * ((y % island.height) * island.width + x)),
  "flat art": (x, y) => corner((x >> 4) + 3 * (y >> 3)),
  noise: (x, y) => [0, 1, 2].map((n) => hash(3 * (x + 999 * y) + n) & 255),
  "saturated noise": (x, y) => corner(hash(x + 999 * y) >> 5),
  "saturated blocks": (x, y) => corner(hash((x >> 2) + 999 * (y >> 2)) >> 5),
  black: () => [0, 0, 0],
};

function png(width, height, paint, options) {
  const picture = new PNG({ width, height });
  for (let n = 0; n < width * height; n++)
    picture.data.set([...paint(n % width, Math.floor(n / width)).slice(0, 3), 255], 4 * n);
  return PNG.sync.write(picture, options);
}

/** The rules of section 15 that a decoder need not notice. */
function checkLayout(directory, isMps) {
  const offsets = Array.from({ length: directory.readUInt32BE(0) }, (_, n) => directory.readUInt32BE(4 + 4 * n));
  assert.equal(offsets.at(-1), directory.length);
  for (let n = 1; n + 1 < offsets.length; n++) {
    const isTagged = isMps && n > 1;
    const file = directory.subarray(offsets[n] + (isTagged ? 4 : 0), offsets[n + 1]);
    const [table, count, trees] = isTagged ? [4, 11, []] : isMps ? [0x1c, 4, [0, 1, 2, 3]] : [0x20, 16, [0, 2, 4, 10]];
    const sections = Array.from({ length: count }, (_, k) => file.readUInt32BE(table + 4 * k));
    assert.equal(file.length % 4, 0);
    for (const [k, at] of sections.entries())
      assert.equal(at + 4 + 4 * Math.ceil(file.readUInt32BE(at) / 4), sections[k + 1] ?? file.length);
    for (const tree of trees) {
      let bit = 8 * (sections[tree] + 4);
      const depth = () => {
        const isBranch = (file[bit >> 3] >> (7 - (bit & 7))) & 1;
        bit += isBranch ? 1 : 9;
        return isBranch ? 1 + Math.max(depth(), depth()) : 0;
      };
      assert.ok(depth() <= 32 && bit <= 8 * (sections[tree] + 4 + file.readUInt32BE(sections[tree])));
    }
    if (!isTagged) assert.equal(file[isMps ? 0x1b : 0x1c], isMps ? 0 : 8, "a wide nest");
  }
}

for (const as of ["hvq2", "hvq-mps"]) {
  for (const [subject, paint] of Object.entries(SUBJECTS)) {
    it(`writes ${subject} as ${as} for the reference decoder`, async () => {
      for (const bytesPerTile of [700, 1300, 6500]) {
        const { bytes, size, budget } = await encode(png(192, 96, paint), { as, bytesPerTile }).catch((error) => {
          assert.ok(bytesPerTile < 6500 && subject.startsWith("saturated"), error.message);
          assert.match(error.message, /allow more than \d+ bytes per tile/);
          return {};
        });
        if (!bytes) continue;
        assert.ok(size <= budget);
        checkLayout(Buffer.from(bytes), as === "hvq-mps");
        const [file, out] = [scratchFile("a.hvqdir", bytes), join(scratch(), "pixels")];
        assert.match(String(spawnSync(hvqref, ["dir", file, out]).stderr), /^192 96 stray=0/);
        const [theirs, ours] = [readFileSync(out), romlens("get", file, "--as", "rgba").bytes];
        for (let n = 0; n < 192 * 96; n++)
          assert.equal(
            theirs.readUInt16BE(2 * n) >> 1,
            ((ours[4 * n] >> 3) << 10) | ((ours[4 * n + 1] >> 3) << 5) | (ours[4 * n + 2] >> 3),
          );
      }
    });
  }

  it(`writes the same ${as} natively, and from any kind of PNG`, async () => {
    const grey = (x, y) => [0, 0, 0].fill(SUBJECTS.scenery(x, y)[1]);
    const { bytes } = await encode(png(192, 96, grey), { as });
    for (const colorType of [0, 2, 4]) {
      const out = join(scratch(), "out");
      romlens("encode", scratchFile("a.png", png(192, 96, grey, { colorType })), "--as", as, "-o", out);
      assert.ok(readFileSync(out).equals(bytes), `colour type ${colorType}`);
    }
  });
}

for (const name of ["mp1-usa.z64", "mp2-usa.z64", "mp3-usa.z64", "mp1-small.v64", "mp2-small.n64"]) {
  it(`replaces pictures in ${name} and nothing else`, async (t) => {
    const path = rom(name);
    const before = await open(path);
    t.after(() => before.close());
    const files = [];
    for await (const found of before.gather("files", "png"))
      files.push(...found.filter(({ picture }) => picture?.format.startsWith("HVQ")));
    const backgrounds = await before.list("backgrounds");
    const nodes = [backgrounds[2] ?? backgrounds[0], ...files.slice(0, 1)];
    const replacements = nodes.map(({ path, picture }) => ({
      path,
      png: png(picture.width, picture.height, SUBJECTS.scenery),
      bytesPerTile: 2400,
    }));
    const edited = await before.replace(replacements);
    const bytes = Buffer.from(await edited.rom.arrayBuffer());
    assert.deepEqual(bytes.subarray(0, 4), readFileSync(path).subarray(0, 4));
    assert.ok(
      edited.outcomes.every(({ psnr }) => psnr > 28),
      edited.outcomes.map(({ psnr }) => psnr).join(),
    );
    const after = await open(bytes);
    t.after(() => after.close());
    assert.deepEqual((await after.verify()).faults, (await before.verify()).faults);
    const allowed = nodes.flatMap(({ path }) => [path, path.replace(/(?<=^files.*)\d+$/, (n) => Number(n) + 1)]);
    const { changes } = await before.compare(after);
    assert.ok(changes.length > 0);
    assert.deepEqual(
      changes.filter((change) => !allowed.some((path) => `${change.path}/`.startsWith(`${path}/`))),
      [],
    );

    const out = join(scratch(), "out.bps");
    romlens(
      "replace",
      path,
      ...replacements.flatMap(({ path, png }) => [path, scratchFile("a.png", png)]),
      "--bytes-per-tile",
      "2400",
      "-o",
      out,
    );
    assert.ok(readFileSync(out).equals(Buffer.from(await edited.patch.arrayBuffer())));
    await assert.rejects(
      before.replace([{ path: nodes[0].path, png: png(8, 8, SUBJECTS.black) }]),
      /must be \d+×\d+, but the PNG is 8×8/,
    );
    assert.notEqual(
      romlens("replace", path, nodes[0].path, scratchFile("a.png", replacements[0].png), "-o", path, "--force").status,
      0,
    );
  });
}
