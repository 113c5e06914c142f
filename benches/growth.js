// Every job through every face, on inputs of several sizes. The last column is the last size's time over the one before.
// Name faces as arguments to run only those.
import { execFile, execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { open } from "romlens";
import { until } from "../tests/page/browser.js";
import { CLI, scratch } from "../tests/support.js";
import { INPUTS } from "./growth-inputs.js";
import { inBrowsers, time } from "./measure.js";
import { addedMemory } from "./memory.js";

const ZIP = join(scratch(), "out.zip");
const TOP = 'romlens-files :is([data-path="SYSTEM.CNF"], [data-path="files"])';
const drain = (stream) => stream.pipeTo(new WritableStream());
const wanted = (face) => process.argv.length < 3 || process.argv.includes(face);

async function submit(tab, by, query) {
  await tab.click("#search");
  await (await tab.find("romlens-search select")).select(by);
  await tab.type("romlens-search input", `${query}\n`);
  await shown(tab, "romlens-search:not(:has(progress)) .verdict");
}

const shown = (tab, selector) =>
  until(() => tab.inside((root, selector) => root.querySelector(selector) !== null, selector), selector, 300);

/** Each job as arguments of the command line, as a call of the API, and as what a person does in the page. */
const JOBS = {
  open: { cli: ["ls"], api: (lens) => lens.list(lens.home) },
  "list everything": {
    cli: ["ls", "--recursive"],
    async api(lens) {
      for await (const _ of lens.gather("", "png"));
    },
    page: (tab) => tab.click('[data-view="Gallery"]').then(() => shown(tab, 'romlens-gallery[aria-busy="false"]')),
  },
  "search names": {
    cli: ["search", "--name", "zzz*"],
    api: (lens) => lens.search({ name: "zzz*" }),
    page: (tab) => submit(tab, "name", "zzz*"),
  },
  "search bytes": {
    cli: ["search", "--hex", "de ad be ef 01"],
    api: (lens) => lens.search({ hex: "de ad be ef 01" }),
    page: (tab) => submit(tab, "hex", "de ad be ef 01"),
  },
  verify: {
    cli: ["verify"],
    api: (lens) => lens.verify(),
    page: (tab) => tab.click("#verify").then(() => shown(tab, ".verdict")),
  },
  compare: {
    cli: (path) => ["compare", path],
    api: (lens) => lens.compare(lens),
    async page(tab, path) {
      await tab.click("#compare");
      await (await tab.find("romlens-compare input[type=file]")).uploadFile(path);
      await shown(tab, "romlens-compare .verdict");
    },
  },
  "save every picture": {
    cli: ["extract", "--as", "png", "--force", "--out", ZIP],
    api: (lens) => drain(lens.extract("", { as: "png" })),
    page: async (tab) => rmSync(await tab.download('[data-all="png"]', "", 900)),
  },
};

/** `measure` gives the milliseconds and the added megabytes of a job on an input. */
async function table(face, measure) {
  for (const [kind, sizes] of Object.entries(INPUTS)) {
    console.log(
      `  ${`${face}, ${kind}`.padEnd(24)}${Object.keys(sizes)
        .map((size) => size.padStart(20))
        .join("")}`,
    );
    for (const [name, job] of Object.entries(JOBS)) {
      const figures = [];
      for (const path of Object.values(sizes)) {
        execFileSync("cat", [path], { stdio: "ignore" });
        figures.push(await measure(job, path));
      }
      const cells = figures.map(([ms, mb]) => `${ms.toFixed(0)} ms ${mb.toFixed(0).padStart(4)} MB`.padStart(20));
      console.log(
        `    ${name.padEnd(22)}${cells.join("")}${(figures.at(-1)[0] / figures.at(-2)[0]).toFixed(1).padStart(7)}×`,
      );
    }
  }
}

async function cost(pid, work) {
  let ms;
  const mb = await addedMemory(pid, async () => {
    ms = await time(work);
  });
  return [ms, mb];
}

if (wanted("cli"))
  await table("Command line", ({ cli }, path) => {
    const [command, ...rest] = Array.isArray(cli) ? cli : cli(path);
    // Without its key, a disc's movies are faults, so the exit status says nothing here.
    return cost(
      process.pid,
      () => new Promise((done) => execFile(CLI, [command, path, ...rest], { maxBuffer: 1 << 28 }, done)),
    );
  });

if (wanted("api"))
  await table("API in Node", ({ api }, path) =>
    cost(process.pid, async () => {
      const lens = await open(path);
      await api(lens).finally(() => lens.close());
    }),
  );

await inBrowsers(async (name, visit, browser) => {
  if (!wanted(name)) return;
  await table(name, async ({ page }, path) => {
    const tab = await visit();
    const choose = () => tab.choose(path).then(() => tab.find(".cell canvas, romlens-files .row"));
    if (page)
      await choose()
        .then(() => tab.go(""))
        .then(() => tab.find(TOP));
    return cost(browser.process().pid, () => (page ? page(tab, path) : choose())).finally(() => tab.page.close());
  });
});
