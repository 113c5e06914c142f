import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { open } from "romlens";
import { zip } from "../../fixtures/zip.js";
import {
  bytesOf,
  pngPixels,
  rom,
  romlens,
  scratch,
  scratchFile,
  sha256,
  unzip,
  vector,
  vectorJson,
} from "../support.js";

const { backgrounds } = vectorJson("mario-party/roms/mp2-usa.json");
const USA = rom("mp2-usa.z64");

it("opens a path, bytes, a Blob, and a ROM in a ZIP", async () => {
  const bytes = readFileSync(USA);
  const zipped = [true, false].map((deflate) =>
    zip({ "read me.txt": Buffer.from("hi"), "roms/Party.Z64": bytes }, { deflate }),
  );
  for (const input of [USA, bytes, new Blob([bytes]), ...zipped]) {
    const lens = await open(input);
    assert.equal(lens.root.label, "Mario Party 2 (USA)");
    assert.equal(sha256((await lens.picture("Backgrounds/2")).data), backgrounds[2].rgba8_sha256);
    await lens.close();
    await assert.rejects(lens.list(), /closed/);
  }
});

it("answers as the command line does", async () => {
  const lens = await open(USA);
  assert.deepEqual(await lens.list("backgrounds"), romlens("ls", USA, "backgrounds", "--json").json());
  assert.deepEqual(await lens.describe("backgrounds/2"), romlens("info", USA, "backgrounds/2", "--json").json());
  assert.deepEqual(await lens.verify(), romlens("verify", USA, "--json").json());
  assert.deepEqual(
    Buffer.from(await lens.read("backgrounds/2", 4, 16)),
    romlens("get", USA, "backgrounds/2").bytes.subarray(4, 20),
  );
  const png = await lens.export("backgrounds/2", "png");
  assert.equal(png.type, "image/png");
  assert.equal(sha256(pngPixels(await png.arrayBuffer()).data), backgrounds[2].rgba8_sha256);
  await lens.close();
});

it("extracts the same archive with any number of workers, and as the command line does", async () => {
  const out = join(scratch(), "all.zip");
  assert.equal(romlens("extract", USA, "backgrounds", "--as", "png", "--out", out).status, 0);
  assert.equal(readdirSync(unzip(out)).length, backgrounds.length);
  for (const workers of [1, 2, 5]) {
    const [lens, seen] = [await open(USA, { workers }), []];
    const archive = await bytesOf(
      lens.extract("backgrounds", { as: "png", onProgress: (progress) => seen.push(progress) }),
    );
    assert.equal(sha256(archive), sha256(readFileSync(out)));
    assert.deepEqual(seen.at(-1), { done: backgrounds.length, total: backgrounds.length });
    await lens.close();
  }
});

it("ends an aborted extraction with an error, and goes on working", async () => {
  const [lens, control] = [await open(USA), new AbortController()];
  const stream = lens.extract("backgrounds", { as: "png", signal: control.signal, onProgress: () => control.abort() });
  await assert.rejects(bytesOf(stream), { name: "AbortError" });
  assert.equal((await lens.picture("backgrounds/0")).width, backgrounds[0].width);
  await lens.close();
});

it("names the file, the node and the cause of a fault", async () => {
  const [lens, faults] = [await open(rom("mp2-damaged.z64")), []];
  await assert.rejects(lens.picture("backgrounds/1"), {
    kind: "damaged",
    path: "backgrounds/1",
    message: /^mp2-damaged.z64: backgrounds\/1: tile 3: .*0x/,
  });
  await assert.rejects(lens.list("nothing"), { kind: "not-found" });
  const folder = unzip(
    scratchFile(
      "a.zip",
      await bytesOf(lens.extract("backgrounds", { as: "png", onFault: ({ path }) => faults.push(path) })),
    ),
  );
  assert.deepEqual(faults, ["backgrounds/1", "backgrounds/3"]);
  assert.deepEqual(readdirSync(folder), ["0.png", "2.png", "romlens-not-written.txt"]);
  await lens.close();
  await assert.rejects(open(new Uint8Array(0)), { kind: "unsupported", message: /empty/ });
  await assert.rejects(open(join(scratch(), "absent.z64")), { kind: "not-found" });
});

it("finds a tile's header beside it or among its companions", async () => {
  const [tile, header] = ["hvqs", "hvqmps"].map((ending) => vector(`hvq/cases/mps-mixed.${ending}`));
  await assert.rejects(open(readFileSync(tile)), { kind: "needs" });
  const lenses = await Promise.all([open(tile), open(readFileSync(tile), { with: [readFileSync(header)] })]);
  const [beside, given] = await Promise.all(lenses.map((lens) => lens.picture()));
  assert.deepEqual(beside, given);
});
