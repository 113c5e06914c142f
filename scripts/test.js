// Runs every check.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { run } from "./shell.js";
import { browsers, conda, nativeRust, WASM, wasmPack, webRust } from "./toolchain.js";

const found = browsers();
await import("./build.js");

const lint = ["cargo", "clippy", "--locked", "--all-targets"];
for (const crate of ["Cargo.toml", "fuzz/Cargo.toml"])
  run(["cargo", "fmt", "--check", "--manifest-path", crate], webRust());
run([...lint, "--", "--deny", "warnings"], webRust());
run([...lint, "--target", WASM, "--", "--deny", "warnings"], webRust());
run(["node", "node_modules/@biomejs/biome/bin/biome", "ci", "--error-on-warnings", "--colors=off"]);
for (const project of [".", "www/site/worker"]) run(["node", "node_modules/typescript/bin/tsc", "--project", project]);
const linters = conda(["ruff=0.14", "actionlint=1"], "Install ruff and actionlint.");
run([join(linters, "bin/ruff"), "check", "--no-cache", "benches"]);
run([join(linters, "bin/actionlint"), ".github/workflows/pages.yml"]);
run(["cc", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", "benches/baselines/hvqref.c"]);

run(["cargo", "test", "--locked"], nativeRust());
run(["cargo", "build", "--locked", "--release"], nativeRust());
const { program, env } = wasmPack();
run([program, "test", "--headless", "--firefox"], env);

const files = ["tests/node", "tests/page"].flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith(".test.js"))
    .map((name) => `${folder}/${name}`),
);
run(["node", "--test", "--test-concurrency=1", "--test-reporter=spec", ...files], { ...nativeRust(), ...found });
