// Running other programs.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** @typedef {Record<string, string | undefined>} Env */

/** Ends the script with advice in place of a stack trace. @param {string} advice @returns {never} */
export function stop(advice) {
  console.error(`\n${advice}\n`);
  process.exit(1);
}

/** Runs a command in the project's root, and stops if it fails. @param {string[]} command @param {Env} [env] */
export function run([program = "", ...args], env = process.env) {
  console.error(`> ${[program, ...args].join(" ").replaceAll(ROOT, "")}`);
  const shell = process.platform === "win32" && /^np[mx]$/.test(program);
  const { status, error } = spawnSync(program, args, {
    cwd: ROOT,
    env,
    shell,
    stdio: ["ignore", "inherit", "inherit"],
  });
  if (status !== 0) stop(`${program} failed${error ? `: ${error.message}` : ""}.`);
}

/** What a command prints, or nothing if it fails. @param {string[]} command @param {Env} [env] */
export function ask([program = "", ...args], env = process.env) {
  const { status, stdout } = spawnSync(program, args, { cwd: ROOT, env, encoding: "utf8", maxBuffer: 1 << 28 });
  return status === 0 ? stdout.trim() : undefined;
}

/** The full path of the first of these programs on the search path. @param {string[]} names @param {Env} [env] */
export function which(names, env = process.env) {
  const folders = (env.PATH ?? "").split(delimiter).filter(Boolean);
  const ending = process.platform === "win32" ? ".exe" : "";
  return names.flatMap((name) => folders.map((folder) => join(folder, name + ending))).find(existsSync);
}
