// Input past each limit is refused quickly, in a process that may use only 1 GB.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { it } from "node:test";
import { open } from "romlens";
import { cat, le16, le32, pad, times, u8, u16, u32 } from "../../fixtures/bytes.js";
import { infoFile } from "../../fixtures/mario-party/tables.js";
import { tim2 } from "../../fixtures/ps2/assets.js";
import { field, pack } from "../../fixtures/ps2/containers.js";
import { zip } from "../../fixtures/zip.js";
import { CLI, scratch, scratchFile } from "../support.js";

const CAMERA = { fov: 17, scale: 1, eye: [0, 0, 900], target: [0, 0, 0], up: [0, 1, 0] };
const repeated = (count, bytes) => Buffer.alloc(count * bytes.length, bytes);
/** A table whose entries are all the same one. */
const shared = (count, entry) => cat(u32(count), repeated(count, u32(4 + 4 * count)), entry);
const romOf = (section) => cat(pad(cat(u32(0x80371240), Buffer.alloc(0x37), "CLBE"), 0x1000), pad(section, 4));

/** A directory whose tiles are all empty. */
function blank(across, down) {
  const first = 4 * (across * down + 3);
  return cat(
    u32(across * down + 2, first),
    repeated(across * down + 1, u32(first + 60)),
    infoFile(across, down, CAMERA),
  );
}

/** An archive that lists its one member many times. */
function overlapping(count, bytes) {
  const one = zip({ a: bytes });
  const start = one.lastIndexOf("PK\x01\x02");
  const directory = repeated(count, one.subarray(start, -22));
  return cat(
    one.subarray(0, start),
    directory,
    "PK\x05\x06",
    le16(0, 0, count, count),
    le32(directory.length, start),
    le16(0),
  );
}

function bankOfOne(count, side) {
  const texture = tim2({ width: side, height: side, indices: Buffer.alloc(side * side) }, []);
  const record = cat(field("a", 32), le32(64, 16 + 64 * count, 1, 0, 0, texture.length, 0, 0));
  return cat("IM3\0", le32(16, count, 0), repeated(count, record), texture);
}

function copyingDump() {
  const quadword = (low, high) => Buffer.from(BigUint64Array.of(low, high).buffer);
  const writes = cat(
    quadword((1n << 60n) | 4001n, 0xen),
    quadword(0x0fff_0000_0fffn, 0x52n),
    repeated(4000, quadword(2n, 0x53n)),
  );
  return cat(le32(0, 4_194_752, 8), Buffer.alloc(4_194_748 + 8192 + 2), le32(writes.length), writes);
}

function tangledBoard() {
  const chain = times(30_000, (n) => u16(n % 2 ? (n >> 1) % 200 : Math.floor(n / 400)));
  return cat(u16(200, 0, 1, 12, 3212, 3212), Buffer.alloc(3200), u16(2, chain.length), chain);
}

const nested = (levels, wrap) => (levels === 0 ? cat("x") : wrap(nested(levels - 1, wrap)));

/** For each limit: a file, the command after its name, and what the refusal says. */
const CASES = {
  "a picture's size": [() => blank(250, 250), ["get", "--as", "png"], /pixels in one picture/],
  "a decoded file's size": [
    () => zip({ a: cat("VAGp", u32(0, 0, 1 << 30, 8000), Buffer.alloc(50 << 20)) }),
    ["get", "--as", "wav"],
    /bytes held in memory/,
  ],
  "an image's size": [() => cat("CISO", le32(24, 0, 3, 2048), u8(1, 0, 0, 0)), ["ls"], /bytes in one image/],
  "a compressed capture's size": [
    () => cat(u8(0x28, 0xb5, 0x2f, 0xfd, 0, 0x58), repeated(8000, u8(2, 0, 16, 0)), u8(1, 0, 0)),
    ["ls"],
    /unpack it first/,
  ],
  nesting: [() => nested(40, (inner) => pack({ a: inner })), ["verify"], /levels of containers/],
  entries: [() => cat("VU-BLOCKS 1\n", repeated(600_000, cat("0\n"))), ["ls"], /entries in one container/],
  "replayed pixels": [copyingDump, ["ls", "textures"], /pixels replayed/],
  "drawn lines": [tangledBoard, ["get", "--as", "png", "--with", scratchFile("b", blank(18, 18))], /pixels of lines/],
  "work, by overlapping members": [
    () => overlapping(9000, Buffer.alloc(9 << 20)),
    ["search", "--hex", "01"],
    /overlap or unpack/,
  ],
  "work, by archives in archives": [
    () => nested(8, (inner) => overlapping(16, inner)),
    ["ls", "-r"],
    /overlap or unpack/,
  ],
  "work, by overlapping textures": [() => zip({ a: bankOfOne(60_000, 2048) }), ["verify"], /overlap or unpack/],
  "work, by overlapping directories": [
    () =>
      romOf(
        shared(
          1024,
          cat(
            u32(4000),
            times(4000, (n) => u32(16_004 + 8 * n)),
            Buffer.alloc(32_000),
          ),
        ),
      ),
    ["extract", "files", "--out", scratch()],
    /overlap or unpack/,
  ],
  "work, by overlapping backgrounds": [
    () => romOf(shared(4096, blank(100, 100))),
    ["verify", "backgrounds"],
    /overlap or unpack/,
  ],
};

for (const [limit, [make, [command, ...rest], refusal]] of Object.entries(CASES)) {
  it(`refuses input past the limit on ${limit}`, () => {
    const capped = [
      "-c",
      'ulimit -d 1000000; ulimit -t 20; exec "$@"',
      "sh",
      CLI,
      command,
      scratchFile("a", make()),
      ...rest,
    ];
    const { status, stdout, stderr } = spawnSync("sh", capped, {
      encoding: "utf8",
      maxBuffer: 1 << 20,
      env: { ...process.env, RAYON_NUM_THREADS: "2" },
    });
    assert.match(stderr + stdout, refusal);
    assert.equal(status, 1);
  });
}

it("ends a job in the API with that one error, and counts no work twice", async (t) => {
  const lens = await open(zip({ a: bankOfOne(60_000, 2048) }), { workers: 1 });
  t.after(() => lens.close());
  for (let n = 0; n < 120; n++) assert.equal((await lens.preview("a", { side: 8 })).width, 8);
  await assert.rejects(lens.verify(), { kind: "limit" });
});
