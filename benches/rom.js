// A full-size ROM in the page and on the command line.
import { join } from "node:path";
import { romlens, scratch } from "../tests/support.js";
import { best, fullRomPath, inBrowsers, median, report, time, watch, watched } from "./measure.js";

await inBrowsers(async (browser, visit) => {
  for (const game of [1, 2, 3]) {
    const runs = [];
    for (let run = 0; run < 3; run++) {
      const tab = await visit();
      await tab.inside(watch, { first: ".cell canvas", all: 'romlens-gallery[aria-busy="false"] canvas' });
      await tab.choose(fullRomPath(game));
      const { first, all } = await watched(tab, "all");
      const zip = await time(() => tab.download('[data-all="png"]'));
      runs.push({ first, all, zip, blocked: (await watched(tab, "all")).blocked });
      await tab.page.close();
    }
    const figure = (name, what, most) =>
      report(`${browser}, game ${game}: ${what}`, median(runs.map((run) => run[name])), "ms", { most });
    figure("first", "first thumbnail", 200);
    figure("all", "all thumbnails", 1000);
    figure("blocked", "longest main-thread pause", 50);
    figure("zip", "ZIP of all backgrounds, click to disk", 2000);
  }
});

const zip = ["extract", fullRomPath(1), "backgrounds", "--as", "png", "--force", "--out", join(scratch(), "all.zip")];
report("Command line, game 1: ZIP of all backgrounds", await best(3, () => romlens(...zip)), "ms");
report("Command line, game 1: verify", await best(3, () => romlens("verify", fullRomPath(1))), "ms");
