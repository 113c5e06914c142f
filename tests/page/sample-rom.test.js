import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { it } from "node:test";
import { pngPixels } from "../support.js";
import { inEachBrowser } from "./browser.js";

inEachBrowser(({ visit }) => {
  const sample = async (t, path) => {
    const tab = await visit(t);
    await tab.click("button", "Sample ROM");
    await tab.find(".cell canvas");
    await tab.go(path);
    return tab;
  };

  it("exports a board with its spaces, and shows a space's fields", async (t) => {
    const tab = await sample(t, "boards/64");
    await tab.find("romlens-stage canvas");
    await tab.find(".fields tr:has(.swatch)", "Happening");
    const { spaces, width } = JSON.parse(readFileSync(await tab.download('[data-form="json"]')));
    const [x, y] = spaces[0].pixel.map(Math.round);
    const at = (rgba) => [...rgba.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)];
    assert.deepEqual(
      [spaces[0].name, at(pngPixels(readFileSync(await tab.download('[data-form="png"]'))).data)],
      ["Blue", [0x24, 0x6b, 0xfd]],
    );
    assert.match(readFileSync(await tab.download('[data-form="csv"]'), "utf8"), /^Index,Type,Name,.*\n0,1,Blue,/);

    const box = await (await tab.find(".sheet")).boundingBox();
    await tab.page.mouse.click(box.x + (x * box.width) / width, box.y + (y * box.width) / width);
    assert.match(await tab.text(".peeked"), /Space 0: Blue.*Position/);
    await tab.click("label.option", "Spaces");
    assert.notDeepEqual(at(pngPixels(readFileSync(await tab.download('[data-form="png"]'))).data), [0x24, 0x6b, 0xfd]);
  });

  it("exports a sprite sheet with one animation to a row", async (t) => {
    const tab = await sample(t, "files/0/0");
    const { width, height, data } = pngPixels(readFileSync(await tab.download('[data-form="sheet"]')));
    const isFilled = (column, row) => {
      const x = Math.floor(((column + 0.5) * width) / 6);
      return Array.from({ length: height >> 1 }, (_, y) => data[4 * ((row * (height >> 1) + y) * width + x) + 3]).some(
        Boolean,
      );
    };
    assert.deepEqual(
      [0, 1].map((row) => [0, 1, 2, 3, 4, 5].filter((column) => isFilled(column, row)).length),
      [4, 6],
    );
  });

  it("plays and steps a background, and searches the strings", async (t) => {
    const tab = await sample(t, "backgrounds/2");
    await tab.click('[data-view="Animation"]');
    await tab.find('romlens-stage[data-frame="1"]');
    await tab.click('[aria-label="Pause"]');
    const before = await tab.canvas();
    const frame = Number((await tab.text(".clock")).match(/\d+/));
    await tab.click('[aria-label="Next frame"]');
    await tab.find(`romlens-stage[data-frame="${(frame + 1) % 3}"]`);
    assert.ok(!before.equals(await tab.canvas()));

    await tab.go("strings/unknown");
    await tab.type("romlens-table input", "LAGOON");
    await tab.find("romlens-table .summary", "3 matching rows");
    await tab.find(".table", "steals 7{coin}");
  });
});
