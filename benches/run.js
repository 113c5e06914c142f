// Builds everything, then runs the benchmarks that are named as arguments, or all of them.
import { cpus } from "node:os";
import { run } from "../scripts/shell.js";
import { nativeRust } from "../scripts/toolchain.js";

const ALL = ["hvq", "rom", "sprites", "disc", "movie", "capture", "search", "encode", "growth"];

await import("../scripts/build.js");
run(["cargo", "build", "--locked", "--release"], nativeRust());
console.log(`\n${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}`);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : ALL) {
  console.log(`\n${name}`);
  run(["node", `benches/${name}.js`]);
}
