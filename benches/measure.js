// What the benchmarks share.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fullRom } from "../fixtures/mario-party/full-rom.js";
import { serve } from "../scripts/serve.js";
import { ROOT } from "../scripts/shell.js";
import { BROWSERS, launch, Tab } from "../tests/page/browser.js";

/** Prints one figure, with its target if it has one. */
export function report(what, value, unit, { least, most } = {}) {
  const met = !(value < least || value > most);
  const target =
    (least ?? most) === undefined
      ? ""
      : `${met ? "meets" : "MISSES"} ${least === undefined ? "≤" : "≥"} ${least ?? most}`;
  console.log(
    `  ${what.padEnd(64)} ${Number(value.toPrecision(3)).toString().padStart(7)} ${unit.padEnd(9)} ${target}`.trimEnd(),
  );
}

export async function time(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The least time of several runs, in milliseconds. */
export async function best(runs, work) {
  let least = Number.POSITIVE_INFINITY;
  for (let run = 0; run < runs; run++) least = Math.min(least, await time(work));
  return least;
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** A generated file that is kept between runs. */
export function kept(name, write) {
  const path = join(ROOT, "build/bench", name);
  mkdirSync(join(ROOT, "build/bench"), { recursive: true });
  if (!existsSync(path)) {
    write(`${path}.partial`);
    renameSync(`${path}.partial`, path);
  }
  return path;
}

export const fullRomPath = (game) => kept(`mp${game}.z64`, (path) => writeFileSync(path, fullRom(game)));

export const hvqref = () =>
  kept("hvqref", (path) => execFileSync("cc", ["-O3", join(ROOT, "benches/baselines/hvqref.c"), "-o", path]));

/** A file opened by the WebAssembly core on this thread, with no worker between. */
export async function inProcess(bytes, name = "input") {
  const core = await import("../build/core/romlens.js");
  core.initSync({ module: readFileSync(join(ROOT, "lib/romlens.wasm")) });
  const read = (offset, out) => out.set(bytes.subarray(offset, offset + out.length)) ?? true;
  inProcess.files = (inProcess.files ?? 0) + 1;
  return new core.Document({
    files: [{ id: inProcess.files, name, size: bytes.length, read }],
    companions: [],
    beside: () => [],
  });
}

/** Runs `work` for each browser, with a way to open the site afresh. */
export async function inBrowsers(work) {
  const server = await serve(join(ROOT, "dist"));
  for (const name of BROWSERS) {
    const launched = await launch(name, { watch: false });
    const visit = async () => {
      const tab = await Tab.open(launched, server.url);
      // As long as a person takes to find a file.
      await new Promise((resolve) => setTimeout(resolve, 1500));
      return tab;
    };
    await work(name, visit, launched.browser, server.url).finally(() => launched.browser.close());
  }
  server.close();
}

/**
 * In the page: from the next choice of a file, times when each selector first matches, and the longest time for which
 * the main thread could not run a timer. Firefox has no long-task observer, so both browsers are measured this way.
 */
export function watch(root, selectors) {
  const figures = { blocked: 0 };
  window.figures = figures;
  const begin = () => {
    const start = performance.now();
    let last = start;
    setInterval(() => {
      const now = performance.now();
      figures.blocked = Math.max(figures.blocked, now - last);
      last = now;
      for (const [name, selector] of Object.entries(selectors))
        if (!figures[name] && root.querySelector(selector)) figures[name] = now - start;
    }, 4);
  };
  root.addEventListener("change", begin, { capture: true, once: true });
}

export async function watched(tab, name) {
  await tab.page.waitForFunction((name) => window.figures[name], { polling: 250 }, name);
  return tab.page.evaluate(() => window.figures);
}
