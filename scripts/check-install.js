// Installs the committed project outside the checkout in each way that users do, and decodes a background.
// It compiles everything twice, so it is a check for releases and not part of `npm test`.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "./shell.js";
import { nativeRust } from "./toolchain.js";

const [url, background] = [pathToFileURL(ROOT).href, join(ROOT, "tests/vectors/hvq/background-mps.hvqdir")];
const USE = `import { open } from "romlens";
const lens = await open(process.argv[2]);
process.stdout.write(new Uint8Array(await (await lens.export("", "png")).arrayBuffer()));
await lens.close();`;

/** @type {Record<string, (run: (...command: string[]) => Buffer) => Buffer>} */
const WAYS = {
  pack(run) {
    run("npm", "pack", "--silent", ROOT);
    run("sh", "-c", "npm install --no-audit ./romlens-*.tgz");
    return run("node", "use.mjs", background);
  },
  git(run) {
    run("npm", "install", "--no-audit", `git+${url}`);
    return run("node", "use.mjs", background);
  },
  cargo(run) {
    run("cargo", "install", "--quiet", "--locked", "--git", url, "--root", ".", "romlens");
    return run("bin/romlens", "get", background, "--as", "png");
  },
};

for (const [name, way] of Object.entries(WAYS).filter(
  ([name]) => process.argv.length < 3 || process.argv.includes(name),
)) {
  const cwd = mkdtempSync(join(tmpdir(), "romlens-"));
  writeFileSync(join(cwd, "package.json"), "{}");
  writeFileSync(join(cwd, "use.mjs"), USE);
  const png = way((program = "", ...args) =>
    execFileSync(program, args, { cwd, env: nativeRust(), maxBuffer: 1 << 26 }),
  );
  if (png.toString("latin1", 1, 4) !== "PNG") throw new Error(`${name}: the output is not a PNG`);
  console.log(`${name}: decoded ${png.readUInt32BE(16)} × ${png.readUInt32BE(20)}`);
  rmSync(cwd, { recursive: true });
}
