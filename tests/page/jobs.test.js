// Whole jobs, and what can go wrong in the middle of one.
import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { it } from "node:test";
import { cat } from "../../fixtures/bytes.js";
import { pack } from "../../fixtures/ps2/containers.js";
import { scratchFile } from "../support.js";
import { inEachBrowser } from "./browser.js";

inEachBrowser(({ visit }) => {
  it("goes from a crash address to an overlay's code and its ELF", async (t) => {
    const tab = await visit(t);
    await tab.click("button", "Sample disc");
    await tab.type("romlens-finder input", "00461CD0\n");
    await tab.click("dialog .link", ".text+0x10");
    await tab.find("romlens-table [aria-selected=true]", "00461CD0");
    await tab.click("romlens-details .fields .link");
    assert.equal(readFileSync(await tab.download('[data-form="elf"]')).toString("latin1", 0, 4), "\x7fELF");
  });

  it("opens a character's pack on its textures", async (t) => {
    const tab = await visit(t);
    await tab.click("button", "Sample disc");
    await tab.type("romlens-finder input", "robin.chr");
    await tab.click(".found .row");
    await tab.find("romlens-gallery .cell", "face");
  });

  it("describes a board's picture for a wiki", async (t) => {
    const tab = await visit(t);
    await tab.click("button", "Sample ROM");
    await tab.type("romlens-finder input", "boards/");
    await tab.click(".found .row");
    await (await tab.find('select[aria-label="Wikitext"]')).select("description");
    assert.match(readFileSync(await tab.download('[data-form="wikitext"]'), "utf8"), /^== Summary ==.*<code>boards/s);
  });

  it("keeps names that are full of markup as text", async (t) => {
    const name = "<img src=x onerror=alert(1)>.txt";
    const tab = await visit(t);
    await tab.choose(scratchFile("a.pak", pack({ [name]: cat("<script>alert(2)</script>\n") })));
    await tab.click("romlens-files .row", name);
    await tab.find("romlens-text", "<script>alert(2)");
    await tab.find("romlens-details h2", name);
    assert.equal(await tab.inside((root) => root.querySelectorAll("img, script").length), 0);
  });

  it("says so when the file has gone", async (t) => {
    const path = scratchFile("a.pak", pack({ a: Buffer.alloc(1 << 20, 1), b: Buffer.alloc(1 << 20, 2) }));
    const tab = await visit(t);
    await tab.choose(path);
    await tab.find("romlens-files .row", "b");
    rmSync(path);
    await tab.click('[data-form="raw"]');
    await tab.find(".toast.bad", "changed or went away");
  });
});
