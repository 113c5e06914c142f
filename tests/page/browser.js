// Drives the built site in real browsers.
import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { serve } from "../../scripts/serve.js";
import { ROOT } from "../../scripts/shell.js";
import { browsers } from "../../scripts/toolchain.js";
import { scratch } from "../support.js";

export const BROWSERS = ["Chromium", "Firefox"];

export async function until(condition, what, seconds = 30) {
  for (const deadline = Date.now() + 1000 * seconds; Date.now() < deadline; await sleep(15)) {
    const value = await condition();
    if (value) return value;
  }
  throw new Error(`timed out waiting for ${what}`);
}

/** `watch` makes requests visible to the test, at some cost in memory. */
export async function launch(name, { watch = true } = {}) {
  const downloads = scratch();
  const { CHROMIUM, FIREFOX } = browsers();
  const asRoot = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const options = {
    Chromium: {
      executablePath: CHROMIUM,
      args: [...asRoot, "--disable-gpu", "--disable-quic", "--disable-component-update"],
      downloadBehavior: { policy: "allow", downloadPath: downloads },
    },
    Firefox: {
      browser: "firefox",
      executablePath: FIREFOX,
      extraPrefsFirefox: {
        "browser.download.folderList": 2,
        "browser.download.dir": downloads,
        "browser.download.alwaysOpenPanel": false,
      },
    },
  }[name];
  const browser = await puppeteer.launch({
    ...options,
    networkEnabled: watch,
    protocolTimeout: 600_000,
    defaultViewport: { width: 1360, height: 860 },
  });
  return { browser, downloads };
}

/** One tab, with the verbs of a user. Selectors reach into the element's shadow root. */
export class Tab {
  errors = [];

  constructor(page, downloads) {
    Object.assign(this, { page, downloads });
    // Firefox counts a request that a policy blocked, or a cancelled download, as an error of the page.
    page.on(
      "pageerror",
      ({ message }) => /^Content-Security-Policy|ServiceWorker intercepted/.test(message) || this.errors.push(message),
    );
  }

  static async open({ browser, downloads }, url) {
    const tab = new Tab(await browser.newPage(), downloads);
    await tab.page.goto(url);
    return tab;
  }

  /** Runs a function in the page, with the shadow root as its first argument. */
  async inside(work, ...args) {
    const root = await this.page.evaluateHandle(() => document.querySelector("rom-lens")?.shadowRoot);
    return this.page.evaluate(work, root, ...args).finally(() => root.dispose());
  }

  /** Waits for an element, which must hold `text` if that is given. */
  async find(selector, text = "") {
    const look = (selector, text) =>
      [...(document.querySelector("rom-lens")?.shadowRoot?.querySelectorAll(selector) ?? [])].find((element) =>
        element.textContent.includes(text),
      );
    return until(
      async () => (await this.page.evaluateHandle(look, selector, text)).asElement(),
      `${selector} ${text}`,
    ).catch(async (error) => {
      throw new Error(
        `${error.message} in: ${await this.inside((root) => root?.querySelector(".app").textContent.replace(/\s+/g, " ").slice(0, 1500))} ${this.errors}`,
      );
    });
  }

  async click(selector, text) {
    await (await this.find(selector, text)).click();
  }

  async type(selector, text) {
    await (await this.find(selector)).type(text);
  }

  async text(selector) {
    return (await this.find(selector)).evaluate((element) => element.textContent.replace(/\s+/g, " ").trim());
  }

  async choose(...paths) {
    await (await this.find("#files")).uploadFile(...paths);
  }

  /** Gives files to the picker that a button opens. */
  async supply(selector, text, ...paths) {
    await this.inside((root) =>
      root.querySelector("#extra").addEventListener("click", (event) => event.preventDefault()),
    );
    await this.click(selector, text);
    await (await this.find("#extra")).uploadFile(...paths);
  }

  /** Goes to a node by the address bar. */
  async go(path) {
    await this.page.evaluate((path) => Object.assign(location, { hash: path }), path);
    await this.find("[aria-current]", path.split("/").at(-1));
  }

  /** The RGBA pixels on the viewer's canvas. */
  async canvas(path) {
    const canvas = await this.find(`romlens-stage${path === undefined ? "" : `[data-path="${path}"]`} canvas`);
    const read = (canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return data.toBase64?.() ?? new Uint8Array(data.buffer).toBase64();
    };
    return Buffer.from(await canvas.evaluate(read), "base64");
  }

  /** Clicks, and gives the path of the file that is downloaded. */
  async download(selector, text, seconds = 30) {
    for (const name of readdirSync(this.downloads)) rmSync(join(this.downloads, name));
    await this.click(selector, text);
    const finished = () => {
      const added = readdirSync(this.downloads);
      const path = added.length === 1 && !/\.(part|crdownload)$|^\./.test(added[0]) && join(this.downloads, added[0]);
      return path && existsSync(path) && statSync(path).size > 0 && path;
    };
    return until(finished, "a download", seconds);
  }
}

/** Declares the same tests for each browser. They get a way to open the site, and the paths that the server was asked for. */
export function inEachBrowser(declare) {
  for (const name of BROWSERS) {
    describe(name, () => {
      const context = { name, requests: [] };
      before(async () => {
        context.server = await serve(join(ROOT, "dist"), { headers: (path) => void context.requests.push(path) });
        context.launched = await launch(name);
      });
      after(async () => {
        await context.launched?.browser.close();
        context.server.close();
      });
      context.visit = async (test, url = context.server.url) => {
        const tab = await Tab.open(context.launched, url);
        test.after(async () => {
          await tab.page.close();
          if (tab.errors.length > 0) throw new Error(`the page threw: ${tab.errors}`);
        });
        return tab;
      };
      declare(context);
    });
  }
}
