import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { it } from "node:test";
import { open } from "romlens";
import { romlens, sha256, vector, vectorJson } from "../support.js";

const at = (name) => vector(`ps2-captures/${name}`);
const cases = (pattern) =>
  Object.entries(vectorJson("ps2-captures/index.json").files)
    .filter(([name]) => pattern.test(name))
    .map(([name, { expected }]) => [name, expected]);
const rows = async (lens, path) => (await lens.table(path, { count: 1e6 })).rows.map(({ cells }) => cells);
const fields = async (lens, path) =>
  Object.fromEntries((await lens.describe(path)).fields.map(({ name, value }) => [name, value]));
const opened = async (t, name, options) => {
  const lens = await open(at(name), { lenient: true, workers: 1, ...options });
  t.after(() => lens.close());
  return lens;
};
const counts = (all, prefix) =>
  Object.fromEntries(
    Object.entries(all)
      .filter(([name]) => name.startsWith(prefix))
      .map(([name, count]) => [name.slice(prefix.length).toLowerCase().replace(" ", "_"), count]),
  );

for (const [name, expected] of cases(/^vu\/vu.*code$/)) {
  it(`lists and decodes ${name}`, async (t) => {
    const lens = await opened(t, name.replace(/code$/, "state"));
    const root = await fields(lens, "");
    assert.deepEqual([root.Unit, root["FNV-1a of the code"]], [expected.unit, expected.fnv1a64]);
    const listing = await rows(lens, "code");
    const lines = readFileSync(at(name.replace(/code$/, "tsv")), "utf8")
      .trimEnd()
      .split("\n");
    assert.equal(lines.length, expected.listed_pairs);
    for (const line of lines) assert.equal(listing[Number.parseInt(line, 16) / 8].slice(0, 5).join("\t"), line);

    const [[, { vf_bits, vi, acc_bits, q, p, i, ...scalars }]] = cases(new RegExp(name.replace(/code$/, "state")));
    const state = await rows(lens, "state");
    assert.deepEqual(
      [...state.slice(0, 32), state[48]].map((row) => row[2]),
      [...vf_bits, acc_bits],
    );
    assert.deepEqual(
      state.slice(32, 48).map((row) => row[1]),
      vi,
    );
    assert.deepEqual(
      state.slice(49).map((row) => Number.parseInt(row[2], 16)),
      [q, p, i, ...Object.values(scalars)],
    );
    assert.equal(listing[scalars.pc / 8][5], "entry point");
  });
}

it("names a state of another build and data of the wrong size", async (t) => {
  assert.match((await (await opened(t, "vu/other-build.code")).describe()).warnings[0], /672 bytes, not 664/);
  assert.match((await opened(t, "vu/mismatched.code")).root.error.message, /4112 bytes/);
});

for (const [name, expected] of cases(/^profiles/)) {
  it(`reads ${name}`, async (t) => {
    const lens = await opened(t, name);
    if (expected.error)
      return assert.match(lens.root.error.message, new RegExp(`^line ${expected.line}: .*${expected.error}`));
    const { version, records, distinct_blocks, distinct_pairs, units, lengths, first_block } = expected;
    assert.deepEqual(Object.values(await fields(lens, "")), [version, records, distinct_blocks, distinct_pairs]);
    assert.deepEqual(
      (await lens.list("blocks")).map(({ label }) => label),
      units.map((unit, n) => `VU${unit}, ${lengths[n]} pairs`),
    );
    if (records > 0)
      assert.deepEqual(
        (await rows(lens, "blocks/0")).map((row) => row[1]),
        first_block,
      );
  });
}

it("places a block in the code, however the profile was saved", async () => {
  const code = at(cases(/^vu\/vu1.*code$/)[0][0]);
  const pairs = [0, 1, 2, 3].map((n) =>
    readFileSync(code)
      .readBigUInt64LE(0x200 + 8 * n)
      .toString(16),
  );
  const clean = `VU-BLOCKS 1\n1 ${pairs.join(" ")}\n`;
  const variants = [
    `\uFEFF${clean}`,
    clean.replaceAll("\n", " \r\n\r\n"),
    clean.replaceAll("\n", "\r"),
    clean.toLowerCase(),
    clean.toUpperCase(),
    clean.replaceAll(" ", "\t "),
    clean.trim(),
  ];
  for (const text of [clean, ...variants]) {
    const lens = await open(Buffer.from(text), { with: [code] });
    assert.equal((await lens.list("blocks").finally(() => lens.close()))[0].label, "VU1, 4 pairs at 0x0200");
  }
});

for (const [name, expected] of cases(/^(dumps|traces)/)) {
  it(`replays ${name}`, async (t) => {
    const lens = await opened(t, name);
    assert.equal((await lens.read()).length, expected.plain_size);
    const root = await fields(lens, "");
    assert.equal(root.Serial, expected.serial);
    if (expected.state_version) assert.equal(root["State version"], expected.state_version);
    if (expected.crc) assert.equal(Number(root["Game CRC"]), Number.parseInt(expected.crc, 16));
    if (expected.screenshot) assert.equal(sha256(await lens.read("screenshot")), expected.screenshot.sha256);
    if (expected.error) return assert.match(lens.root.error.message, /ends before the packets/);
    assert.equal((await lens.verify()).faults[0]?.offset, expected.stopped?.offset);
    if (expected.packets) assert.deepEqual(counts(root, "Packets: "), expected.packets);
    if (expected.gif_tags) assert.deepEqual(counts(root, "GIF tags: "), expected.gif_tags);
    if (expected.primitives) assert.deepEqual(counts(root, "Draws: "), expected.primitives);
    if (expected.vram_sha256) assert.equal(sha256(await lens.read("memory")), expected.vram_sha256);
    const after = expected.vram_sha256_after_transfers;
    if (after) assert.equal(sha256(await lens.read("memory-after")), after);

    const registers = expected.privileged ? Object.fromEntries(await rows(lens, "registers")) : {};
    for (const [register, value] of Object.entries({ ...expected.frozen_registers, ...expected.privileged }))
      assert.equal(registers[register], value, register);
    const { display } = expected;
    if (display) {
      const { width, height } = await lens.picture(`display-${display.circuit}`);
      assert.deepEqual([width, height], [display.width, display.height]);
    }

    const all = (await Promise.all((await lens.list("frames")).map(({ path }) => rows(lens, path)))).flat();
    if (expected.records)
      assert.deepEqual(
        all.map((row) => (row[1] === "draw" ? "submit" : row[2].replace(" ", "_"))),
        expected.records,
      );
    for (const [n, { vertices }] of (expected.draws ?? []).entries()) {
      const shown = all.filter((row) => row[1] === "draw")[n][4].match(/\[.*?\]/g);
      assert.deepEqual(
        shown.map((vertex) => vertex.match(/-?[\d.]+/g).map(Number)),
        vertices,
      );
    }
    const bytes = (path) =>
      all
        .filter((row) => row[4].startsWith(`path ${path},`))
        .reduce((sum, row) => sum + Number(row[4].split(" ")[2]), 0);
    if (expected.transfer_bytes_by_path) assert.deepEqual([0, 1, 2, 3].map(bytes), expected.transfer_bytes_by_path);
  });
}

it("draws video memory for any base, width and format", async (t) => {
  const [[name, { surfaces }]] = cases(/v9-every/);
  const { base, buffer_width: width, first_values } = surfaces[0];
  const { data } = await (await opened(t, name)).picture("memory-after", {
    set: { base, width, height: 2, format: "psmct32" },
  });
  assert.deepEqual(
    [...new Uint32Array(data.buffer, 0, 4)],
    first_values.map((value) => (value | 0xff000000) >>> 0),
  );
});

it("compares two captures down to their rows", () => {
  const { text: stdout } = romlens("compare", at("dumps/v8.gs.xz"), at("dumps/v9-every-format.gs.zst"), "registers");
  assert.match(String(stdout), /^changed registers\n +row \d+: PRMODECONT/);
});

it("shows each texture as it was at its draw", async (t) => {
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const draw = Buffer.alloc(312);
  draw[128 + 28] = draw[242] = 1;
  const use = (colour) => [words(8, 24, 0, 0, 1, 0, 0, colour), words(0, 312), draw];
  const head = [Buffer.from("RTSG"), words(1, 312, 36, 120, 112, 1 << 22), Buffer.alloc(1 << 22)];
  const lens = await open(Buffer.concat([...head, ...[0x11, 0x2200, 0x11].flatMap(use)]));
  t.after(() => lens.close());
  const colours = await Promise.all(
    (await lens.list("textures")).map(async ({ path }) => [...(await lens.picture(path)).data]),
  );
  assert.deepEqual(colours, [
    [0x11, 0, 0, 255],
    [0, 0x22, 0, 255],
  ]);
});

it("says how far it has come in a large compressed capture", async () => {
  const head = Buffer.concat([Buffer.from("RTSG"), Buffer.from(Uint32Array.of(1, 312, 36, 120, 112, 1 << 22).buffer)]);
  const block = (kind, size, body) =>
    Buffer.concat([Buffer.from(Uint32Array.of((size << 3) | kind).buffer, 0, 3), body]);
  const stretch = Buffer.concat([block(0, 512, Buffer.alloc(512)), block(2, 1 << 17, Buffer.alloc(1))]);
  const frame = [
    Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x58]),
    block(0, 28, head),
    ...Array(5000).fill(stretch),
    block(1, 0, Buffer.alloc(0)),
  ];
  const seen = [];
  const lens = await open(Buffer.concat(frame), { onProgress: ({ done, total }) => seen.push(done / total) });
  await lens.close();
  assert.ok(seen.length > 0 && seen.every((part) => part > 0 && part <= 1), seen.join());
});

it("opens the three files of a triple, chosen together, on its code", async (t) => {
  const code = at(cases(/^vu\/vu1.*code$/)[0][0]);
  const lens = await open(["state", "code", "data"].map((ending) => code.replace(/code$/, ending)));
  t.after(() => lens.close());
  assert.deepEqual(
    (await lens.list()).map(({ kind }) => kind),
    ["vu-capture", "vu-data", "vu-state"],
  );
  assert.equal((await lens.describe(lens.home)).kind, "vu-code");
});

it("reports an inserted line as one row", async (t) => {
  const [old, other] = await Promise.all(
    ["a\nb\nc\n", "a\nnew\nb\nc\n"].map((text) => open({ name: "a.txt", data: Buffer.from(text) })),
  );
  t.after(() => Promise.all([old.close(), other.close()]));
  assert.deepEqual((await old.compare(other)).changes[0].details.slice(1), ["row 1: (none) → new"]);
});
