// What happens when the world outside the file goes wrong.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { open } from "romlens";
import { bytesOf, CLI, hashes, rom, romlens, scratch, vector } from "../support.js";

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

it("leaves no file that looks whole when the disk fills", () => {
  for (const name of ["out", "out.zip"]) {
    const folder = scratch();
    const small = ["-c", 'trap "" XFSZ; ulimit -f 2; exec "$@"', "sh", CLI];
    const extract = [
      "extract",
      vector("hvq/background-mps.hvqdir"),
      "tiles",
      "--as",
      "rgba",
      "--out",
      join(folder, name),
    ];
    const { status, stderr } = spawnSync("sh", [...small, ...extract], { encoding: "utf8" });
    assert.deepEqual([status, /too large/.test(stderr), hashes(folder)], [1, true, {}], stderr);
  }
});

it("ends an export that is cancelled with an error, and goes on working", async (t) => {
  const lens = await open(background);
  t.after(() => lens.close());
  const control = new AbortController();
  const onProgress = ({ done }) => done > 5 && control.abort();
  await assert.rejects(bytesOf(lens.extract("tiles", { as: "png", signal: control.signal, onProgress })), {
    name: "AbortError",
  });
  assert.ok((await bytesOf(lens.extract("tiles", { as: "png" }))).subarray(-22).includes("PK\x05\x06"));
});
