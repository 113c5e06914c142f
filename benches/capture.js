// A 500 MB trace in the page, and a byte search of the full-size archive beside ripgrep.
import { spawnSync } from "node:child_process";
import { appendFileSync, statSync, writeFileSync } from "node:fs";
import { CLI } from "../tests/support.js";
import { fullDisc } from "./full-disc.js";
import { best, inBrowsers, kept, report, time, watch, watched } from "./measure.js";

const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);

const trace = kept("large.trace", (path) => {
  writeFileSync(
    path,
    Buffer.concat([Buffer.from("RTSG"), words(1, 312, 36, 120, 112, 1 << 22), Buffer.alloc(1 << 22, 7)]),
  );
  const draw = Buffer.concat([words(0, 312), Buffer.alloc(312)]);
  draw[8 + 120] = draw[8 + 240] = 3;
  const frame = Buffer.concat([Buffer.alloc(320 * 156_250, draw), words(6, 120), Buffer.alloc(120)]);
  for (let n = 0; n < 10; n++) appendFileSync(path, frame);
});

await inBrowsers(async (name, visit) => {
  const tab = await visit();
  await tab.inside(watch, { first: "romlens-details .fields" });
  await tab.choose(trace);
  report(`${name}: first screen of a 500 MB trace`, (await watched(tab, "first")).first, "ms", { most: 1000 });
  report(
    `${name}: its last frame's table`,
    await time(() => tab.go("frames/9").then(() => tab.find("romlens-table", "triangle"))),
    "ms",
  );
  const jump = async () => {
    await (await tab.find("romlens-table .scroller")).evaluate((rows) => rows.scrollTo(0, rows.scrollHeight));
    await tab.find("romlens-table", "present");
  };
  report(`${name}: a jump to the end of its 156,251 rows`, await time(jump), "ms");
});

const { folder } = fullDisc();
const [index, archive] = [`${folder}/DATA.HD6`, `${folder}/DATA.DAT`];
const ours = await best(3, () => spawnSync(CLI, ["search", index, "--hex", "6e 65 65 64 6c 65 21 21"]));
report(`search of a ${(statSync(archive).size / 1e9).toFixed(2)} GB archive`, ours, "ms");
if (spawnSync("rg", ["--version"]).error) console.log("  ripgrep is not installed, so there is no ratio");
else
  report(
    "the same, over ripgrep on the DAT",
    ours / (await best(3, () => spawnSync("rg", ["-aboF", "needle!!", archive]))),
    "×",
    { most: 1.5 },
  );
