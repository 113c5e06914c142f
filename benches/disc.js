// A full-size disc: listing and saving in the page, and extraction and MVI conversion on the command line.
import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { ROOT } from "../scripts/shell.js";
import { CLI, romlens, scratch } from "../tests/support.js";
import { fullDisc } from "./full-disc.js";
import { inBrowsers, median, report, time, watch, watched } from "./measure.js";
import { addedMemory } from "./memory.js";

const { image, key, folder } = fullDisc();
const [hd6, dat, out] = [join(folder, "DATA.HD6"), join(folder, "DATA.DAT"), join(scratch(), "out")];

/** The best of three for each command, taking turns, each into a new folder after the disk has caught up. */
async function race(...commands) {
  const best = commands.map(() => Number.POSITIVE_INFINITY);
  for (let round = 0; round < 3; round++) {
    for (const [n, [program, ...args]] of commands.entries()) {
      rmSync(out, { recursive: true, force: true });
      mkdirSync(out);
      execFileSync("sync");
      best[n] = Math.min(best[n], await time(() => execFileSync(program, args, { stdio: "ignore" })));
    }
  }
  rmSync(out, { recursive: true });
  return best;
}

const extract = [CLI, "extract", hd6, "--out", out, "--manifest", join(out, "m.json")];
const [baseline, ours, compatible] = await race(
  ["python3", join(ROOT, "benches/baselines/baseline_extract.py"), hd6, dat, out],
  extract,
  [CLI, "hd6", "--hd6", hd6, "--dat", dat, "--out", out, "--manifest", join(out, "m.json")],
);
report("baseline_extract.py", baseline, "ms");
report("extract with a manifest, against that", baseline / ours, "×", { least: 2 });
report("hd6, against that", baseline / compatible, "×", { least: 2 });
report("extract: memory", await addedMemory(process.pid, () => promisify(execFile)(CLI, extract.slice(1)), 50), "MB", {
  most: 100,
});

const movies = join(folder, "MOVIE");
const movie = join(movies, readdirSync(movies)[0]);
const [copyAll, convertAll, copyOne, convertOne] = await race(
  ["cp", "-r", movies, out],
  [CLI, "mvi", "--in", movies, "--out", out, "--key", key],
  ["cp", movie, out],
  [CLI, "get", movie, "--key", key, "--as", "pss", "-o", join(out, "one.pss")],
);
report("mvi, all movies: time against cp", convertAll / copyAll, "×", { most: 1.5 });
report("get --as pss, one movie: time against cp", convertOne / copyOne, "×", { most: 1.5 });
report("ls of the archive in the image", await time(() => romlens("ls", image, "DATA.HD6")), "ms");

await inBrowsers(async (name, visit, browser) => {
  const listed = [];
  let tab;
  for (let run = 0; run < 3; run++) {
    await tab?.page.close();
    tab = await visit();
    await tab.inside(watch, { listed: 'romlens-files [data-path^="DATA.HD6/"]' });
    await tab.choose(image);
    listed.push((await watched(tab, "listed")).listed);
  }
  report(`${name}: the archive listed`, median(listed), "ms", { most: 300 });

  await tab.type("romlens-finder input", "m");
  await tab.find(".found .row");
  const keystroke = await tab.inside(async (root) => {
    const [input, start] = [root.querySelector("romlens-finder input"), performance.now()];
    Object.assign(input, { value: "map pak 1" }).dispatchEvent(new Event("input"));
    await new Promise((resolve) => setTimeout(resolve));
    return performance.now() - start;
  });
  report(`${name}: find by name, one keystroke`, keystroke, "ms");

  await tab.inside(watch, { screen: "romlens-gallery .cell:nth-child(12) canvas" });
  await tab.inside((root) => {
    root.dispatchEvent(new Event("change"));
    root.querySelector('[data-view="Gallery"]').click();
  });
  report(`${name}: first screen of the archive's gallery`, (await watched(tab, "screen")).screen, "ms", { most: 500 });
  await tab.click('[data-view="List"]');

  let saved;
  const save = async () => {
    saved = await tab.download('[data-all="raw"]', "", 600);
  };
  const start = performance.now();
  const memory = await addedMemory(browser.process().pid, save);
  report(
    `${name}: saving the archive (${(statSync(saved).size / 1e9).toFixed(2)} GB)`,
    (performance.now() - start) / 1000,
    "s",
  );
  report(`${name}: saving the archive, added memory`, memory, "MB", { most: 500 });
  execFileSync("unzip", ["-tq", saved]);
  rmSync(saved);
});
