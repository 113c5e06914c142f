import assert from "node:assert/strict";
import { join } from "node:path";
import { it } from "node:test";
import { ROOT } from "../../scripts/shell.js";
import { romlens, scratchFile } from "../support.js";
import { inEachBrowser } from "./browser.js";

inEachBrowser(({ visit }) => {
  it("replaces an animated background, says so, and saves a sound ROM", async (t) => {
    const png = romlens(
      "get",
      join(ROOT, "dist/samples/sample-rom.zip"),
      "backgrounds/2/frames/1",
      "--as",
      "png",
    ).bytes;
    const tab = await visit(t);
    await tab.click("button", "Sample ROM");
    await tab.click('.cell[data-path="backgrounds/2"]');
    await tab.click("button", "Replace");
    await (await tab.find("romlens-replace input[type=file]")).uploadFile(scratchFile("new.png", png));
    await tab.find(".outcome", "PSNR");
    await tab.find(".notice", "animation set was emptied");
    assert.equal(romlens("verify", await tab.download("button", "Save new ROM")).status, 0);
  });
});
