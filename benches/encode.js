// Encoding a 1152×864 board in the browser and natively, and the size of the download.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { ROOT } from "../scripts/shell.js";
import { romlens, scratch, scratchFile } from "../tests/support.js";
import { best, fullRomPath, inBrowsers, report, time } from "./measure.js";

for (const game of [1, 2]) {
  const rom = fullRomPath(game);
  const area = ({ picture }) => picture.width * picture.height;
  const board = romlens("ls", rom, "backgrounds", "--json")
    .json()
    .filter((entry) => area(entry) <= 1152 * 864)
    .sort((a, b) => area(b) - area(a))[0];
  const what = `${board.picture.width}×${board.picture.height} ${board.picture.format}`;
  const png = scratchFile("board.png", romlens("get", rom, board.path, "--as", "png").bytes);
  report(
    `Command line: replacing ${what}`,
    await best(2, () => romlens("replace", rom, board.path, png, "-o", join(scratch(), "out.z64"))),
    "ms",
  );
  await inBrowsers(async (name, visit) => {
    const tab = await visit();
    await tab.choose(rom);
    await tab.find(".cell canvas");
    await tab.go(board.path);
    await tab.click("button", "Replace");
    const input = await tab.find("romlens-replace input[type=file]");
    report(
      `${name}: from choosing the PNG to the result`,
      await time(() => input.uploadFile(png).then(() => tab.find(".outcome"))),
      "ms",
      { most: 3000 },
    );
  });
}

const zipped = (name) => gzipSync(readFileSync(join(ROOT, "dist", name)), { level: 9 }).length / 1000;
report("The first screen, gzipped", zipped("index.html") + zipped("page.js"), "kB", { most: 60 });
report("The core, gzipped", zipped("romlens.wasm"), "kB", { most: 700 });
