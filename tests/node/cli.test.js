import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { zip } from "../../fixtures/zip.js";
import { dq8, pngPixels, rom, romlens, scratch, scratchFile, sha256, vectorJson } from "../support.js";

const SMALL = rom("mp1-small.v64");
const { backgrounds } = vectorJson("mario-party/roms/mp1-small.json");

it("writes pictures to standard output, a file and a folder", () => {
  assert.equal(sha256(romlens("get", SMALL, "backgrounds/1", "--as", "rgba").bytes), backgrounds[1].rgba8_sha256);
  const out = join(scratch(), "new/folder");
  assert.equal(romlens("extract", SMALL, "backgrounds", "--as", "png", "--out", out).status, 0);
  assert.deepEqual(
    readdirSync(out),
    backgrounds.map(({ index }) => `${index}.png`),
  );
  assert.equal(sha256(pngPixels(readFileSync(join(out, "1.png"))).data), backgrounds[1].rgba8_sha256);
  assert.equal(romlens("extract", SMALL, "backgrounds/1/tiles/2", "--as", "rgba", "--out", out).status, 0);
  assert.equal(readFileSync(join(out, "2.rgba")).length, 64 * 48 * 4);
});

it("exits with 1 for bad data, after doing the rest, and with 2 for bad usage", () => {
  const [damaged, out] = [rom("mp2-damaged.z64"), scratch()];
  const run = romlens("extract", damaged, "backgrounds", "--as", "png", "--out", out);
  assert.deepEqual([run.status, readdirSync(out)], [1, ["0.png", "2.png"]]);
  assert.match(run.errors, /mp2-damaged.z64: backgrounds\/1: tile 3: .* \(at offset 0x/);
  assert.equal(romlens("verify", damaged).status, 1);
  assert.equal(romlens("ls", scratchFile("empty.z64", "")).status, 1);
  for (const usage of [
    ["ls", SMALL, "backgrounds/99"],
    ["ls", join(out, "absent")],
    ["get", SMALL, "--as", "bmp"],
    ["get", SMALL, "--set", "a=b"],
  ]) {
    assert.equal(romlens(...usage).status, 2, usage.join(" "));
  }
});

it("overwrites only with --force, and never an input", () => {
  const existing = scratchFile("kept.png", "mine");
  const get = (...flags) => romlens("get", SMALL, "backgrounds/0", "--as", "png", ...flags).status;
  assert.deepEqual([get("-o", existing), readFileSync(existing, "utf8")], [1, "mine"]);
  assert.deepEqual([get("-o", existing, "--force"), readFileSync(existing).toString("latin1", 1, 4)], [0, "PNG"]);
  assert.deepEqual([get("-o", SMALL, "--force"), readFileSync(SMALL).length], [1, 4 << 20]);
});

it("writes nothing outside the output folder, and no escape to the terminal", () => {
  const names = ["../up.txt", "/root.txt", "link/through.txt", "bell\x07\x1b[2J\x9b.txt", "fine.txt"];
  const archive = scratchFile("odd.zip", zip(Object.fromEntries(names.map((name) => [name, Buffer.from(name)]))));
  const [base, outside] = [scratch(), scratch()];
  const out = join(base, "out");
  mkdirSync(out);
  symlinkSync(outside, join(out, "link"));
  symlinkSync(join(outside, "target"), join(out, "fine.txt"));
  assert.equal(romlens("extract", archive, "--out", out, "--force").status, 1);
  assert.deepEqual([readdirSync(base), readdirSync(outside)], [["out"], []]);
  assert.equal(readFileSync(join(out, "fine.txt"), "utf8"), "fine.txt");
  for (const flags of [[], ["--json"]])
    assert.doesNotMatch(romlens("ls", archive, "-r", ...flags).text.replaceAll("\n", ""), /\p{Cc}/u);
});

it("prints a completion script that bash can use", () => {
  const complete = 'COMP_WORDS=(romlens ext); COMP_CWORD=1; _romlens romlens ext romlens; echo "$COMPREPLY"';
  const script = scratchFile("romlens.bash", romlens("completions", "bash").text + complete);
  assert.equal(execFileSync("bash", [script], { encoding: "utf8" }), "extract\n");
});

it("opens a compressed image that is one of several in an archive", () => {
  const image = readFileSync(dq8("disc/jp-16k.cso"));
  const held = scratchFile("a.zip", zip({ "in.zip": zip({ "a.cso": image }), "notes.txt": Buffer.from("hello") }));
  assert.equal(romlens("info", held, "in.zip/a.cso", "--json").json().kind, "disc");
});
