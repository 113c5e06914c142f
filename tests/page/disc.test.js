import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { dq8, dq8Cases, hashes, sha1, sparseFile, unzip, vectorJson } from "../support.js";
import { inEachBrowser } from "./browser.js";

const FAR = dq8Cases("disc").find(({ id }) => id === "disc/far").input.file_sparse;
const FAR_TREE = dq8Cases("hd6").find(({ id }) => id === "hd6/far").expect.tree;

inEachBrowser(({ visit }) => {
  it("reads members past 3 GiB, and saves them in a ZIP that unzip accepts", async (t) => {
    const last = vectorJson("dragon-quest-8/hd6/far.entries.json").toSorted((a, b) => b.offset - a.offset)[0];
    assert.ok(FAR.chunks.some(({ offset }) => offset > 3 * 2 ** 30));
    const tab = await visit(t);
    await tab.choose(sparseFile("far.iso", FAR));
    await tab.find(".identity", "Dragon Quest VIII (Japan, SLPM-65888)");
    const folder = unzip(await tab.download('[data-all="raw"]'));
    const { "romlens-manifest.json": _, ...files } = hashes(folder);
    assert.deepEqual(files, FAR_TREE);
    const manifest = JSON.parse(readFileSync(join(folder, "romlens-manifest.json")));
    assert.deepEqual(Object.fromEntries(manifest.files.map((file) => [file.name, file.sha1])), FAR_TREE);

    await tab.type("romlens-finder input", last.name.toUpperCase());
    await tab.click(".found .row");
    await tab.find(".bytes");
    assert.equal(sha1(readFileSync(await tab.download('[data-form="raw"]'))), last.sha1);
  });

  it("streams a large selection, and leaves no file when that is cancelled", async (t) => {
    const dat = (size) =>
      sparseFile("far.DAT", { size, chunks: [{ offset: size - 128, from: "hd6/far.chunks", at: 0, length: 128 }] });
    const [tab, large] = [await visit(t), dat(150e6)];
    await tab.choose(large, dq8("mwo3/title.BIN"));
    await tab.click('[data-path="far.DAT"] .tick');
    assert.equal(
      hashes(unzip(await tab.download('[data-ticked="raw"]', "", 90)))["far.DAT"],
      sha1(readFileSync(large)),
    );

    await tab.choose(dat(3e9), dq8("mwo3/title.BIN"));
    await tab.find('[data-path="far.DAT"]', "3 GB");
    await assert.rejects(tab.download('[data-all="raw"]', "", 2), /timed out/);
    await tab.click(".toast button", "Cancel");
    await tab.find(".toast", "Cancelled");
    await sleep(2000);
    // Firefox keeps the download in its list, unfinished: a .part file, and an empty one that holds the name.
    const looksDone = (name) => !name.endsWith(".part") && statSync(join(tab.downloads, name)).size > 0;
    assert.deepEqual(readdirSync(tab.downloads).filter(looksDone), []);
  });

  it("writes into a folder without overwriting", async (t) => {
    const tab = await visit(t);
    await tab.choose(dq8("disc/jp-cd.chd"));
    await tab.find("romlens-details h2", "DATA.HD6");
    const outcome = await tab.page.evaluate(async () => {
      const [{ lens }, folder] = [document.querySelector("rom-lens"), await navigator.storage.getDirectory()];
      await lens.extractTo(folder, "BIN", { as: "elf" });
      const again = await lens.extractTo(folder, "BIN", { as: "elf" }).catch((error) => error.message);
      return [await (await (await folder.getFileHandle("TITLE.BIN.elf")).getFile()).slice(1, 4).text(), again];
    });
    assert.equal(outcome[0], "ELF");
    assert.match(outcome[1], /exists already/);
  });

  it("goes from an address to an overlay's code and its ELF", async (t) => {
    const tab = await visit(t);
    await tab.choose(dq8("disc/us.iso"));
    await tab.click('[role="treeitem"]', "us.iso");
    await tab.click('[data-view="Memory"]');
    await tab.type("romlens-memory input", "0x461cd0");
    await tab.find("romlens-memory .summary", "6 places");
    await tab.click(".findings button", "title .text+0x10");
    await tab.find('.table [aria-selected="true"]', "00461CD0");
    await tab.click(".heading button", "TITLE.BIN");
    assert.equal(readFileSync(await tab.download('[data-form="elf"]')).toString("latin1", 1, 4), "ELF");
  });

  it("asks for a missing DAT and for the key", async (t) => {
    const tab = await visit(t);
    await tab.choose(dq8("hd6/basic.HD6"));
    await tab.supply(".notice button", "Choose basic.DAT", dq8("hd6/basic.DAT"));
    await tab.go("bin_ext/ce53_1.txt");
    await tab.find('[data-view="Bytes"]');

    await tab.choose(dq8("movie/SILENT.MVI"));
    await tab.supply(".notice button", "Choose key file", dq8("movie/authored-key-odd.bin"));
    await tab.find(".notice", "The key is wrong");
    await tab.supply(".notice button", "Choose key file", dq8("movie/authored-key.bin"));
    await tab.find(".readout", "no sound track");
    assert.equal(sha1(readFileSync(await tab.download('[data-form="pss"]'))), dq8Cases("mvi")[2].expect.sha1);
  });
});
