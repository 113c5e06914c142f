// Captures of 500 MB in the page: a trace, a dump, and that dump compressed.
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { writeDump, writeTrace } from "../fixtures/ps2/captures.js";
import { inBrowsers, kept, report, time, watch, watched } from "./measure.js";
import { addedMemory } from "./memory.js";

const trace = kept("large.trace", (path) => writeTrace(path, 10, 156_250));
const dump = kept("large.gs", (path) => writeDump(path, 10, 7_600));
const packed = kept("large.gs.xz", (path) => execFileSync("sh", ["-c", 'xz -0 -T0 -c "$0" > "$1"', dump, path]));

/** Drags the scroll bar from end to end, and gives the longest wait for rows. */
async function scrollThrough(root, stops) {
  const [rows, waits] = [root.querySelector("romlens-table .scroller"), []];
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  for (let stop = 1; stop <= stops; stop++) {
    const start = performance.now();
    rows.scrollTo(0, (rows.scrollHeight * stop) / stops);
    do await frame();
    while (rows.textContent.includes("…"));
    waits.push(performance.now() - start);
  }
  return Math.max(...waits);
}

await inBrowsers(async (name, visit, browser) => {
  const { pid } = browser.process();
  for (const [what, path] of Object.entries({ trace, dump })) {
    const tab = await visit();
    await tab.inside(watch, { first: "romlens-details .fields, romlens-stage canvas" });
    await tab.choose(path);
    report(`${name}, ${what}: first screen`, (await watched(tab, "first")).first, "ms", { most: 1000 });
    const table = () => tab.go("frames/9").then(() => tab.find("romlens-table", "triangle"));
    const pass = async () => report(`${name}, ${what}: the last frame's table`, await time(table), "ms");
    report(`${name}, ${what}: memory that its pass adds`, await addedMemory(pid, pass), "MB");
    await sleep(2000);
    let slowest = 0;
    const scroll = async () => {
      slowest = Math.max(slowest, await tab.inside(scrollThrough, 200));
    };
    for (const round of [1, 2, 3])
      report(`${name}, ${what}: memory that 200 jumps add, round ${round}`, await addedMemory(pid, scroll), "MB");
    report(`${name}, ${what}: slowest jump in ${await tab.text("romlens-table .summary")}`, slowest, "ms");
    await tab.page.close();
  }
  const tab = await visit();
  await tab.choose(packed);
  report(`${name}, xz: progress is shown after`, await time(() => tab.find(".prompt", "%)")), "ms");
  report(`${name}, xz: open after a further`, await time(() => tab.find("romlens-details h2")), "ms");
  await tab.page.close();
});
