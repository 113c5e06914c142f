// A search of the full-size archive beside ripgrep on its DAT.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { CLI } from "../tests/support.js";
import { fullDisc } from "./full-disc.js";
import { best, report } from "./measure.js";

const { folder } = fullDisc();
const [index, archive] = [`${folder}/DATA.HD6`, `${folder}/DATA.DAT`];
const hasPeer = !spawnSync("rg", ["--version"]).error;
console.log(`  ${(statSync(archive).size / 1e9).toFixed(2)} GB${hasPeer ? "" : "; without ripgrep there is no ratio"}`);

const SEARCHES = [
  ["absent bytes", ["--hex", "6e 65 65 64 6c 65 21 21"], "needle!!"],
  ["absent bytes with a wildcard", ["--hex", "de ad ?? ef 01 02"], "(?s-u)\\xde\\xad.\\xef\\x01\\x02"],
  ["absent text", ["--text", "Trodain"], "Trodain"],
  ["three bytes that are here and there", ["--hex", "51 7a 71"], "Qzq"],
  ["every texture's signature", ["--text", "TIM2"], "TIM2"],
];
const run = (program, ...args) => best(5, () => spawnSync(program, args, { maxBuffer: 1 << 28 }));
for (const [what, query, pattern] of SEARCHES) {
  const ours = await run(CLI, "search", index, ...query);
  report(what, ours, "ms");
  if (hasPeer)
    report("  its time over ripgrep's", ours / (await run("rg", "-abo", pattern, archive)), "×", { most: 1.5 });
}
