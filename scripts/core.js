// Compiles the core to WebAssembly in build/core, as small as it can be without losing speed.
import { homedir } from "node:os";
import { join } from "node:path";
import { ask, run } from "./shell.js";
import { WASM, webRust } from "./toolchain.js";

/** Less inlining and fewer copies of each loop. The hot loops ask for their inlining and unrolling themselves. */
const LLVM = [
  "-inline-threshold=10",
  "-inlinehint-threshold=60",
  "-locally-hot-callsite-threshold=10",
  "-unroll-threshold=150",
  "-unroll-runtime=false",
  "-unroll-allow-partial=false",
  "-unroll-allow-peeling=false",
  "-enable-nontrivial-unswitch=false",
  "-disable-lsr",
  "-enable-epilogue-vectorization=false",
  "-force-vector-interleave=1",
  "-runtime-memory-check-threshold=0",
  "-vectorize-memory-check-threshold=0",
];

/** Functions with like names have like bodies, so in that order they compress best. */
const BINARYEN = [
  "-O2",
  "--skip-pass=inlining-optimizing",
  "--skip-pass=memory-packing",
  "--reorder-locals",
  "--reorder-functions-by-name",
  "--strip-debug",
  "--strip-producers",
];

export function buildCore() {
  const env = webRust();
  // Panic messages name source files, and should not say where the builder keeps them.
  const remap = `--remap-path-prefix=${join(env.CARGO_HOME ?? join(homedir(), ".cargo"), "registry/src")}=`;
  const build = ["--locked", "--profile", "web", "--lib", "--crate-type", "cdylib", "--target", WASM];
  const config = `target.${WASM}.rustflags=${JSON.stringify([remap])}`;
  run(["cargo", "rustc", ...build, "--config", config, "--", `-Cllvm-args=${LLVM.join(" ")}`], env);
  const { target_directory } = JSON.parse(ask(["cargo", "metadata", "--no-deps", "--format-version", "1"], env) ?? "");
  const bind = ["--out-dir", "build/core", "--target", "web", "--omit-default-module-path"];
  run(["wasm-bindgen", join(target_directory, WASM, "web/romlens.wasm"), ...bind], env);
  const files = ["build/core/romlens_bg.wasm", "--output", "build/core/romlens.wasm"];
  run(["node", "node_modules/binaryen/bin/wasm-opt", ...files, ...BINARYEN]);
}
