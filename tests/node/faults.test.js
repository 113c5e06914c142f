// What happens when the world outside the file goes wrong.
import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { it } from "node:test";
import { open } from "romlens";
import { bytesOf, rom, romlens, scratchFile, vector } from "../support.js";

const background = readFileSync(vector("hvq/background-mps.hvqdir"));

const CHANGES = {
  "is cut short": (path) => truncateSync(path, 100),
  "is rewritten": (path) => writeFileSync(path, Buffer.alloc(readFileSync(path).length, 1)),
  vanishes: (path) => rmSync(path),
};
for (const [what, change] of Object.entries(CHANGES)) {
  it(`gives the old bytes or an error when a file ${what}`, async (t) => {
    const path = rom("mp2-usa.z64");
    const before = readFileSync(path);
    const lens = await open(path);
    t.after(() => lens.close());
    change(path);
    await lens.read().then(
      (bytes) => assert.ok(before.equals(bytes)),
      (error) => assert.equal(error.kind, "io"),
    );
  });
}

it("names a full disk", { skip: !existsSync("/dev/full") }, () => {
  const { status, errors } = romlens("get", vector("hvq/background-mps.hvqdir"), "--as", "png", "-o", "/dev/full");
  assert.deepEqual([status, /No space left/.test(errors)], [1, true], errors);
});

it("goes on after a worker has died", async (t) => {
  const lens = await open(background, { workers: 1 });
  t.after(() => lens.close());
  await assert.rejects(lens.pool.call("extract", [404, 1]), /please report this/);
  assert.equal((await lens.picture("tiles/1")).width, 64);
});

it("does not grow over fifty files", async () => {
  const sizes = [];
  for (let n = 0; n < 50; n++) {
    const lens = await open(vector("hvq/background-mps.hvqdir"));
    await lens.verify().finally(() => lens.close());
    sizes.push(process.memoryUsage().rss);
  }
  assert.ok(Math.min(...sizes.slice(40)) - Math.max(...sizes.slice(0, 10)) < 60e6, sizes.join());
});

it("gives the same results for any number of workers", async () => {
  const results = [];
  for (const workers of [1, 3]) {
    const lens = await open(rom("mp2-damaged.z64"), { workers });
    results.push([
      await lens.verify(),
      await lens.search({ text: "HVQ" }),
      await bytesOf(lens.extract("files", { as: "png" })),
    ]);
    await lens.close();
  }
  assert.ok(results[0][1].length > 0);
  assert.deepEqual(results[0], results[1]);
});

it("refuses a compressed capture that unpacks past the limit", () => {
  const run = Buffer.from([2, 0, 16, 0]);
  const frame = Buffer.concat([
    Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x58]),
    Buffer.alloc(4 * 8000, run),
    Buffer.from([1, 0, 0]),
  ]);
  assert.match(romlens("ls", scratchFile("bomb.gs.zst", frame)).errors, /unpack it first/);
});

it("refuses a small dump that asks for billions of copied pixels", () => {
  const quadword = (low, high) => Buffer.from(BigUint64Array.of(low, high).buffer);
  const writes = [quadword(0x0fff_0000_0fffn, 0x52n), ...Array(4000).fill(quadword(2n, 0x53n))];
  const stream = Buffer.concat([quadword((1n << 60n) | 4001n, 0xen), ...writes]);
  const head = Buffer.alloc(8 + 4_194_752 + 8192 + 6);
  head.writeUInt32LE(4_194_752, 4);
  head.writeUInt32LE(8, 8);
  head.writeUInt32LE(stream.length, head.length - 4);
  assert.match(romlens("ls", scratchFile("a.gs", Buffer.concat([head, stream])), "textures").errors, /pixels replayed/);
});
