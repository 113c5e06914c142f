import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { it } from "node:test";
import { open } from "romlens";
import { rom, scratchFile, vector } from "../support.js";
import { inEachBrowser } from "./browser.js";

inEachBrowser(({ visit }) => {
  it("searches the sample disc, follows a hit and saves its bytes", async (t) => {
    const tab = await visit(t);
    await tab.click("button", "Sample disc");
    await tab.click("#search");
    await (await tab.find("romlens-search select")).select("hex");
    await tab.type("romlens-search input", "54 49 ?? 32\n");
    await tab.find("romlens-search .verdict", "14 hits");
    await tab.click("romlens-search .link", "robin.chr/skin.img/face");
    await tab.find("romlens-details h2", "face");
    await tab.find(".readings", "84");
    await tab.type("romlens-hex-tools input", "3\n");
    await tab.find("romlens-hex-tools", "1 byte at 0x3");
    assert.equal(readFileSync(await tab.download("button", "Save selection"), "utf8"), "2");
    await tab.click("button", "Hashes");
    await tab.find(".readings", "da4b9237bacccdf19c0760cab7aec4a8359010b0");
    await tab.click("#search");
    await tab.find("romlens-search .link", "face");
  });

  it("compares two ROMs and finds just the tile that differs", async (t) => {
    const bytes = Buffer.from(readFileSync(rom("mp1-jpn.z64")));
    const lens = await open(bytes);
    const tile = Buffer.from(await lens.read("backgrounds/0/tiles/1").finally(() => lens.close()));
    const changed = Buffer.from(bytes);
    changed[bytes.indexOf(tile) + tile.length - 9] ^= 0x10;
    const tab = await visit(t);
    await tab.choose(scratchFile("a.z64", bytes));
    await tab.click("#compare");
    await (await tab.find("romlens-compare input[type=file]")).uploadFile(scratchFile("b.z64", changed));
    assert.equal(await tab.text("romlens-compare .verdict"), "1 difference.");
    assert.equal(await tab.text("romlens-compare [data-change] .link"), "backgrounds/0/tiles/1");
  });

  it("opens VU code on its entry point", async (t) => {
    const tab = await visit(t);
    const parts = readdirSync(vector("ps2-captures/vu")).filter((name) => /^vu1.*(code|data|state)$/.test(name));
    await tab.choose(...parts.map((name) => vector(`ps2-captures/vu/${name}`)));
    await tab.find("romlens-table [aria-selected=true]", "entry point");
  });

  it("shows a GS dump's screenshot first, and then a frame", async (t) => {
    const tab = await visit(t);
    await tab.choose(vector("ps2-captures/dumps/v9-every-format.gs.zst"));
    assert.equal((await tab.canvas("screenshot")).length, 32 * 24 * 4);
    await tab.go("frames/0");
    await tab.find("romlens-table", "NLOOP");
  });
});
