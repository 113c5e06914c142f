import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pngPixels, rom, scratchFile, sha256, unzip, vector, vectorJson } from "../support.js";
import { inEachBrowser, until } from "./browser.js";

inEachBrowser(({ visit, requests }) => {
  it("shows and saves exact pixels without a network request", async (t) => {
    const { backgrounds } = vectorJson("mario-party/roms/mp3-usa.json");
    const tab = await visit(t);
    await until(() => requests.includes("/romlens.wasm"), "the core");
    await sleep(1500);
    requests.length = 0;
    tab.page.on("request", (request) => /^(blob|data):/.test(request.url()) || requests.push(request.url()));

    await tab.choose(rom("mp3-usa.z64"));
    await tab.find(".identity", "Mario Party 3 (USA)");
    await tab.click('.cell[data-path="backgrounds/3"]', "Chilly Waters");
    assert.equal(sha256(await tab.canvas("backgrounds/3")), backgrounds[3].rgba8_sha256);
    const png = await tab.download('[data-form="png"]');
    assert.equal(sha256(pngPixels(readFileSync(png)).data), backgrounds[3].rgba8_sha256);

    await tab.page.goBack();
    await tab.find("romlens-details h2", "backgrounds");
    const folder = unzip(await tab.download('[data-all="png"]'));
    assert.equal(readdirSync(folder).length, backgrounds.length);
    for (const { index, rgba8_sha256 } of backgrounds) {
      assert.equal(sha256(pngPixels(readFileSync(join(folder, `${index}.png`))).data), rgba8_sha256);
    }
    await tab.find(".identity", "Not a known dump");
    assert.deepEqual(requests, []);
    const elsewhere = await tab.page.evaluate(() => {
      // The same server, under a name that makes it another origin.
      fetch(`http://localhost:${location.port}/`).catch(() => {});
      return new Promise((resolve) =>
        addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective)),
      );
    });
    assert.equal(elsewhere, "connect-src");
  });

  it("leads from the tile grid to a tile, and links its fields with its bytes", async (t) => {
    const tab = await visit(t);
    await tab.choose(vector("hvq/background-hvq2.hvqdir"));
    await tab.click("button", "Tile grid");
    const { x, y, height } = await (await tab.find(".sheet")).boundingBox();
    await tab.page.mouse.move(x + 5, y + height - 5);
    assert.match(await (await tab.find(".readout", "Tile 1")).evaluate((line) => line.textContent), /#[0-9A-F]{6}/);
    await tab.page.mouse.click(x + 5, y + height - 5);
    assert.equal((await tab.canvas("tiles/1")).length, 64 * 48 * 4);
    assert.equal(await tab.page.evaluate(() => location.hash), "#tiles/1");

    await tab.click(".fields button", "Width");
    await tab.find(".bytes .selected", "40");
    await tab.click('.bytes [data-at="19"]');
    await tab.find(".fields .current", "Height");
  });

  it("marks damage, and will not export it", async (t) => {
    const tab = await visit(t);
    await tab.choose(rom("mp2-damaged.z64"));
    await tab.find('.cell[data-path="backgrounds/2"] canvas');
    await tab.find('.cell[data-path="backgrounds/3"]', "Damaged");
    await tab.click('.cell[data-path="backgrounds/1"]', "Damaged");
    await tab.find(".notice", "tile 3");
    await tab.click('[data-form="png"]');
    await tab.find(".toast.bad", "tile 3");
    await tab.click("#verify");
    await tab.find("dialog", "backgrounds/1/tiles/3");
  });

  it("explains files that it cannot read, and goes on working", async (t) => {
    const whole = readFileSync(rom("mp2-small.n64"));
    const other = readFileSync(rom("mp1-jpn.z64")).fill("Z", 0x3c, 0x3e);
    const tab = await visit(t);
    for (const [bytes, words] of [
      ["", "empty"],
      [whole.subarray(0, 70_000), "cut off"],
      ["%PDF-1.7", "not a Mario Party ROM"],
      [other, "another game"],
    ]) {
      await tab.choose(scratchFile("game.z64", bytes));
      await tab.find(".notice", words);
    }
    await tab.find(".bytes", "80");
    await tab.choose(scratchFile("game.bin", whole));
    await tab.find(".cell canvas");
  });

  it("asks for a tile's header, and opens the sample", async (t) => {
    const tab = await visit(t);
    await tab.click("button", "Sample ROM");
    await tab.find('.cell[data-path="backgrounds/0"] canvas');
    await tab.choose(vector("hvq/cases/mps-mixed.hvqs"));
    await tab.supply(".notice button", "HVQ-MPS header", vector("hvq/cases/mps-mixed.hvqmps"));
    assert.equal((await tab.canvas("")).length, 64 * 48 * 4);
  });
});
