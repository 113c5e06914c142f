// Finds or installs every tool that building and testing need. What is installed goes in a per-user cache.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { ask, ROOT, run, stop, which } from "./shell.js";

/** @typedef {import("./shell.js").Env} Env */

export const WASM = "wasm32-unknown-unknown";
const OLDEST_RUST = 95;
const RUST = ["rust=1.96.0", `rust-std-${WASM}=1.96.0`];
const WASM_PACK = ["wasm-pack=0.14.0"];
// conda-forge's Firefox needs GTK and ALSA, but does not declare them.
const FIREFOX = [
  "firefox=157.0",
  "geckodriver=0.37.1",
  ...(process.platform === "linux" ? ["gtk3=3.24", "alsa-lib=1.2"] : []),
];

export const CACHE =
  process.env.ROMLENS_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "romlens");

/** @param {Env} env @param {string} folder @returns {Env} */
const withPath = (env, folder) => ({ ...env, PATH: folder + delimiter + env.PATH });

/** Fills a folder of the cache once. An interrupted install starts again. @param {string} name @param {(folder: string) => void} install */
function cached(name, install) {
  const folder = join(CACHE, name);
  if (!existsSync(join(folder, ".complete"))) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(CACHE, { recursive: true });
    install(folder);
    writeFileSync(join(folder, ".complete"), "");
  }
  return folder;
}

/** The prefix of these conda-forge packages. @param {string[]} packages @param {string} otherwise what else the user can do */
export function conda(packages, otherwise) {
  const hash = createHash("sha256").update(packages.join()).digest("hex").slice(0, 8);
  return cached(`${packages[0]?.split("=")[0]}-${hash}`, (prefix) => {
    const installer = which(["micromamba", "mamba", "conda"]);
    if (!installer)
      stop(`${otherwise}\nOr install micromamba (https://mamba.readthedocs.io), and this script will fetch it.`);
    run([
      installer,
      "create",
      "--quiet",
      "--yes",
      "--prefix",
      prefix,
      "--override-channels",
      "--channel",
      "conda-forge",
      ...packages,
    ]);
  });
}

/** @param {string} path @param {string} body */
function writeScript(path, body) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
}

/** @param {string} text */
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

export function nodePackages() {
  const installed = join(ROOT, "node_modules/.package-lock.json");
  const locked = join(ROOT, "package-lock.json");
  if (!existsSync(installed) || (existsSync(locked) && statSync(installed).mtimeMs < statSync(locked).mtimeMs - 2000)) {
    run(["npm", existsSync(locked) ? "ci" : "install", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
  }
}

const hasOwnRust = () => Number(ask(["rustc", "--version"])?.match(/ 1\.(\d+)/)?.[1]) >= OLDEST_RUST;
const ownRustHasWasm = () => existsSync(ask(["rustc", "--print", "target-libdir", "--target", WASM]) ?? "");

/** @type {Env | undefined} */
let rust;

/** An environment whose `cargo` can build for the web, with the `wasm-bindgen` that the lock file needs. */
export function webRust() {
  if (rust) return rust;
  let env = process.env;
  if (hasOwnRust() && !ownRustHasWasm()) ask(["rustup", "target", "add", WASM]);
  if (!hasOwnRust() || !ownRustHasWasm()) {
    const advice = `Install Rust 1.${OLDEST_RUST} or later from https://rustup.rs, then run: rustup target add ${WASM}`;
    const bin = join(conda(RUST, advice), "bin");
    env = withPath(env, bin);
    // conda-forge's compiler stands in when the machine has none.
    const compiler = readdirSync(bin).find((name) => name.endsWith("-conda-linux-gnu-cc"));
    if (compiler)
      env[`CARGO_TARGET_${compiler.split("-")[0]?.toUpperCase()}_UNKNOWN_LINUX_GNU_LINKER`] = join(bin, compiler);
    if (compiler && !which(["cc"]))
      Object.assign(env, { CC: join(bin, compiler), AR: join(bin, compiler.replace(/cc$/, "ar")) });
  }
  const version = readFileSync(join(ROOT, "Cargo.lock"), "utf8").match(/name = "wasm-bindgen"\s+version = "(.*)"/)?.[1];
  const bindgen = cached(`wasm-bindgen-${version}`, (root) => {
    const programs = ["--bin", "wasm-bindgen", "--bin", "wasm-bindgen-test-runner"];
    // Unoptimised, it builds in half the time and still runs in under a second.
    const quick = { ...env, CARGO_PROFILE_RELEASE_OPT_LEVEL: "0" };
    run(["cargo", "install", "--quiet", "--locked", `wasm-bindgen-cli@${version}`, "--root", root, ...programs], quick);
  });
  rust = withPath(env, join(bindgen, "bin"));
  return rust;
}

/** An environment for native builds: the machine's own Rust if it is new enough. */
export const nativeRust = () => (hasOwnRust() ? process.env : webRust());

/** The folder with `firefox` and `geckodriver`. */
function firefox() {
  const [browser, driver] = [which(["firefox", "firefox-esr"]), which(["geckodriver"])];
  if (browser && driver) return { browser, folder: dirname(driver) };
  const prefix = conda(FIREFOX, "Install Firefox and geckodriver, and put both on PATH.");
  if (process.platform !== "linux") return { browser: join(prefix, "bin/firefox"), folder: join(prefix, "bin") };
  // Only the browser may see the prefix's libraries, so it gets a wrapper and the prefix stays off PATH.
  const folder = join(prefix, "wrappers");
  const libraries = `LD_LIBRARY_PATH=${quoted(join(prefix, "lib"))}`;
  writeScript(join(folder, "firefox"), `${libraries} exec ${quoted(join(prefix, "bin/FirefoxApp/firefox"))} "$@"`);
  writeScript(join(folder, "geckodriver"), `exec ${quoted(join(prefix, "bin/geckodriver"))} "$@"`);
  return { browser: join(folder, "firefox"), folder };
}

/** Installs Debian packages if that needs no password. @param {string[]} packages */
function tryApt(packages) {
  if (process.getuid?.() !== 0 || !which(["apt-get"])) return;
  run(["apt-get", "update", "-qq"]);
  run(["apt-get", "install", "-qq", "--yes", "--no-install-recommends", ...packages], {
    ...process.env,
    DEBIAN_FRONTEND: "noninteractive",
  });
}

function chromium() {
  const mac = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";
  const find = () =>
    process.env.CHROMIUM ?? which(["chromium", "chromium-browser", "google-chrome"]) ?? [mac].find(existsSync);
  if (!find()) tryApt(["chromium", "fonts-dejavu-core"]);
  return (
    find() ??
    stop("Install Chromium or Chrome (on Debian: sudo apt-get install chromium), or set CHROMIUM to its path.")
  );
}

/** The environment that tests and benchmarks find the browsers by. @returns {Env} */
export const browsers = () => ({ FIREFOX: process.env.FIREFOX ?? firefox().browser, CHROMIUM: chromium() });

const SHIM_MARK = "# Written by romlens.";

/** The `wasm-pack` command, and an environment in which it finds everything. */
export function wasmPack() {
  /** @type {Env} */
  const env = withPath(webRust(), firefox().folder);
  const own = which(["wasm-pack"]);
  if (own && !readFileSync(own).includes(SHIM_MARK)) return { program: own, env };
  const program = join(conda(WASM_PACK, "Install wasm-pack: cargo install wasm-pack"), "bin/wasm-pack");

  // With no wasm-pack on PATH, leave one beside cargo, so that the command also works when typed.
  const shim = own ?? join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "bin/wasm-pack");
  if (process.platform !== "win32" && process.env.PATH?.split(delimiter).includes(dirname(shim))) {
    const added = env.PATH?.slice(0, -process.env.PATH.length) ?? "";
    const changed = Object.entries(env).filter(([name, value]) => name !== "PATH" && value !== process.env[name]);
    const settings = changed.map(([name, value]) => `${name}=${quoted(value ?? "")} `).join("");
    writeScript(shim, `${SHIM_MARK}\n${settings}PATH=${quoted(added)}"$PATH" exec ${quoted(program)} "$@"`);
    if (!own) console.error(`Wrote ${shim}, which runs the cached wasm-pack. It is safe to delete.`);
  }
  return { program, env };
}

/** The path of FFmpeg or one of its companions, which the tests compare with. */
export const ffmpeg = (program = "ffmpeg") =>
  which([program]) ?? join(conda(["ffmpeg"], "Install FFmpeg."), "bin", program);
