// A real MediaWiki on loopback, with SQLite, the gadget and the template.
import { execFileSync, spawn } from "node:child_process";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { serve } from "../../scripts/serve.js";
import { ROOT } from "../../scripts/shell.js";
import { scratch } from "../support.js";
import { until } from "./browser.js";

const HOME = "/usr/share/mediawiki";
export const isInstalled = existsSync(HOME);

/** `bundle` is the origin that serves lib/. */
export async function startWiki(bundle) {
  const [folder, free] = [scratch(), await serve(scratch())];
  free.close();
  const { origin, host } = new URL(free.url);
  const env = { ...process.env, MW_CONFIG_FILE: join(folder, "LocalSettings.php") };
  const run = (script, args, input) =>
    execFileSync("php", [join(HOME, "maintenance", script), ...args], { env, input, stdio: "pipe" });
  const database = ["--dbtype", "sqlite", "--dbpath", folder, "--confpath", folder];
  run("install.php", [
    ...database,
    "--server",
    origin,
    "--scriptpath",
    "",
    "--pass",
    "only for this test",
    "Test",
    "Admin",
  ]);
  const policy = `default-src 'self'; script-src blob: 'self' 'unsafe-inline' 'unsafe-eval' ${bundle}; style-src 'self' 'unsafe-inline'; img-src blob: 'self' data:; connect-src 'self' ${bundle}`;
  appendFileSync(
    env.MW_CONFIG_FILE,
    `\nwfLoadExtension('Gadgets');\n$wgEnableMagicLinks = ['RFC' => true];\n$wgCacheDirectory = ${JSON.stringify(folder)};\nif (PHP_SAPI !== 'cli') header("Content-Security-Policy: ${policy}");\n`,
  );
  const edit = (title, text) => run("edit.php", ["--user", "Admin", title], text);
  const ours = (name) => readFileSync(join(ROOT, "wiki", name), "utf8");
  edit("MediaWiki:Gadget-romlens.js", ours("Gadget-romlens.js").replace(/https:.*\/lib/, bundle));
  edit("MediaWiki:Gadgets-definition", "* romlens[ResourceLoader|default]|romlens.js");
  edit("Template:Romlens", ours("Template-Romlens.wikitext"));
  const server = spawn("php", ["-S", host, "-t", HOME], { env, stdio: "ignore" });
  await until(() => fetch(`${origin}/api.php`).catch(() => undefined), "MediaWiki");
  const parse = async (text) => {
    const body = new URLSearchParams({
      action: "parse",
      format: "json",
      formatversion: 2,
      pst: 1,
      disablelimitreport: 1,
      contentmodel: "wikitext",
      text,
    });
    return (await (await fetch(`${origin}/api.php`, { method: "POST", body })).json()).parse;
  };
  return { origin, edit, parse, close: () => server.kill() };
}
