import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { it } from "node:test";
import { open } from "romlens";
import { dq8, dq8Cases, hashes, romlens, scratch, scratchFile, sha1, sparseFile, vectorJson } from "../support.js";

it("hd6 gives upstream's listing, manifest and tree", () => {
  for (const { id, input, expect } of dq8Cases("hd6")) {
    const listing = romlens("hd6", "--hd6", dq8(input.hd6), "--list-only");
    assert.equal(listing.status, expect.error === "index" ? 1 : 0, id);
    if (expect.listing) assert.deepEqual(listing.bytes, readFileSync(dq8(expect.listing)));
    if (expect.listing_sha1) assert.equal(sha1(listing.bytes), expect.listing_sha1);
    if (input.dat_size) continue;

    const [out, manifest] = [scratch(), join(scratch(), "manifests/m.json")];
    const dat = input.dat ? dq8(input.dat) : sparseFile("far.DAT", input.dat_sparse);
    const extract = () => romlens("hd6", "--hd6", dq8(input.hd6), "--dat", dat, "--out", out, "--manifest", manifest);
    const run = extract();
    assert.equal(run.status, expect.error ? 1 : 0, id);
    if (expect.error) assert.deepEqual(readdirSync(out), []);
    if (!expect.manifest) continue;
    assert.deepEqual([readFileSync(manifest), hashes(out)], [readFileSync(dq8(expect.manifest)), expect.tree]);
    assert.equal(run.errors.match(/duplicate name/g)?.length ?? 0, expect.duplicate_warnings);
    assert.equal(extract().status, 0);
    writeFileSync(join(out, Object.keys(expect.tree)[0]), "edited");
    assert.match(extract().errors, /--force/);
  }
  assert.equal(romlens("hd6", "--hd6", dq8("hd6/basic.HD6")).status, 2);
});

it("mwo3 gives upstream's text and an ELF that readelf accepts", () => {
  for (const { input, expect } of dq8Cases("mwo3")) {
    const [file, out] = [dq8(input.file), scratch()];
    assert.equal(romlens("mwo3", file, "-d", out).status, expect.error ? 1 : 0);
    if (expect.error) continue;
    const elf = join(out, `${expect.slug}.elf`);
    assert.deepEqual(readFileSync(elf), readFileSync(dq8(expect.elf)));
    assert.match(
      execFileSync("readelf", ["--all", "--wide", elf], { encoding: "utf8", stdio: "pipe" }),
      /MIPS R3000[\s\S]*\.data .* WAX/,
    );
    assert.equal(
      romlens("mwo3", "--info", file).text.replace(file, basename(file)),
      readFileSync(dq8(expect.info), "utf8"),
    );
  }
});

it("mvi converts with the right key, and writes nothing with a wrong one", () => {
  for (const { input, expect } of dq8Cases("mvi")) {
    const [from, out] = [scratch(), join(scratch(), "out")];
    mkdirSync(join(from, "deep"));
    copyFileSync(dq8(input.file), join(from, "deep/One.mvi"));
    assert.equal(romlens("mvi", "--in", from, "--out", out, "--key", dq8(input.key)).status, expect.error ? 1 : 0);
    assert.deepEqual(existsSync(out) && hashes(out), expect.error ? false : { "deep/One.pss": expect.sha1 });
  }
});

it("extracts a disc, and opens the folder again in any letter case", async () => {
  const [out, manifest] = [scratch(), join(scratch(), "m.json")];
  assert.equal(romlens("extract", dq8("disc/us.iso"), "--out", out, "--manifest", manifest).status, 0);
  const expected = Object.entries(vectorJson("dragon-quest-8/disc/us.files.json")).map(([path, file]) => [
    path,
    file.sha1,
  ]);
  assert.deepEqual(hashes(out), Object.fromEntries(expected));
  assert.deepEqual(
    Object.fromEntries(JSON.parse(readFileSync(manifest)).files.map((file) => [file.name, file.sha1])),
    hashes(out),
  );

  for (const name of ["DATA.DAT", "SYSTEM.CNF", "BIN"]) renameSync(join(out, name), join(out, name.toLowerCase()));
  const lens = await open(out);
  assert.equal(lens.root.label, "Dragon Quest VIII (North America, SLUS-21207)");
  assert.equal(sha1(await lens.read("data.hd6/menu/mm49.tm2")), dq8Cases("hd6")[0].expect.tree["menu/mm49.tm2"]);
  assert.deepEqual(
    await lens.locate(0x461cc0, { resident: "shop" }),
    romlens("locate", out, "00461cc0", "--resident", "shop", "--json").json(),
  );
  await lens.close();
});

it("extracts a selection, keeps duplicates apart and leaves dummies out", () => {
  const out = scratch();
  assert.equal(
    romlens("extract", dq8("hd6/edge.HD6"), "--only", "dup", "--only", "pad", "--only", "dpm24", "--out", out).status,
    0,
  );
  assert.deepEqual(Object.keys(hashes(out)).sort(), [
    "dpm24",
    "dup/ate05.cfg",
    "dup/hcm73.bin",
    "dup/hcm73.bin~2",
    "dup/ndte19.txt",
    "dup/ndte19.txt~2",
  ]);
  assert.match(
    romlens("ls", scratchFile("disc.7z", Buffer.from("377abcaf271c0004", "hex"))).errors,
    /unpack this first/,
  );
});
