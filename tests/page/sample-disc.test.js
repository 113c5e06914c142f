import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { it } from "node:test";
import { bird, PALETTE } from "../../fixtures/art.js";
import { pngPixels } from "../support.js";
import { inEachBrowser, until } from "./browser.js";

inEachBrowser(({ visit }) => {
  const sample = async (t) => {
    const tab = await visit(t);
    await tab.page.evaluate(() => {
      const { start } = AudioBufferSourceNode.prototype;
      AudioBufferSourceNode.prototype.start = function (when, from) {
        window.played = {
          from,
          seconds: this.buffer.duration,
          loud: this.buffer.getChannelData(0).some((sample) => sample > 0.1),
        };
        start.call(this, when, from);
      };
    });
    await tab.click("button", "Sample disc");
    await tab.find("romlens-details h2", "DATA.HD6");
    return tab;
  };

  it("downloads a texture that sits three containers deep, from the gallery", async (t) => {
    const tab = await sample(t);
    await tab.click('[data-view="Gallery"]');
    await tab.type("romlens-gallery input", "robin");
    await tab.find("romlens-gallery .summary", "2 of 14 pictures");
    await tab.click('.cell[data-path="DATA.HD6/chara/robin.chr/skin.img/face"]');
    await tab.find("romlens-details h2", "face");
    const { data } = pngPixels(readFileSync(await tab.download('[data-form="png"]')));
    assert.deepEqual(
      [...data],
      bird(0, 0, [6, 7]).indices.flatMap((index) => PALETTE[index]),
    );
  });

  it("plays a sound, and saves it", async (t) => {
    const tab = await sample(t);
    await tab.go("DATA.HD6/sound/theme.wav");
    await tab.find("button", "Loop from 1.00 s");
    await tab.click('[aria-label="Play"]');
    await until(async () => Number.parseFloat(await tab.text(".clock")) > 0.2, "the sound to play");
    assert.equal((await tab.page.evaluate(() => window.played)).loud, true);
    assert.equal(readFileSync(await tab.download('[data-form="wav"]')).toString("latin1", 8, 16), "WAVEfmt ");
  });

  it("plays a movie at its display shape with its sound, steps, and saves a frame", async (t) => {
    const tab = await sample(t);
    await tab.go("MOVIE/OPENING.PSS");
    const { width, height } = await (await tab.find("romlens-player .sheet:not([hidden])")).boundingBox();
    assert.ok(Math.abs(width / height - 4 / 3) < 0.01);
    await tab.inside((root) =>
      Object.assign(root.querySelector("romlens-player input"), { value: 50 }).dispatchEvent(new Event("input")),
    );
    await tab.find('[data-frame="50"]');
    await tab.click('[aria-label="Next frame"]');
    await tab.find('[data-frame="51"]');
    assert.deepEqual(pngPixels(readFileSync(await tab.download("button", "Save frame"))).data, await tab.canvas());

    await tab.click('[aria-label="Play"]');
    await until(async () => Number((await tab.text(".clock")).match(/\d+/)) > 60, "the movie to play");
    const { from, loud } = await tab.page.evaluate(() => window.played);
    assert.ok(loud && Math.abs(from - 51 / 25) < 0.001);
  });
});
