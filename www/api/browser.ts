// Loading the core and starting workers in a browser. Each hosting mistake gets its own advice.
import { RomlensError } from "./error.js";
import type { Platform } from "./protocol.js";

export const hosting = { wasm: new URL("./romlens.wasm", import.meta.url) };

const mistake = (message: string) => new RomlensError({ kind: "unsupported", message });

/** The shortest valid module, and the shortest that uses SIMD. */
const EMPTY = [0, 97, 115, 109, 1, 0, 0, 0];
const SIMD = [...EMPTY, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 10, 1, 8, 0, 65, 0, 253, 15, 253, 98, 11];

async function fetchCore(url: URL): Promise<Response> {
  if (url.protocol === "file:") {
    throw mistake("romlens was opened from disk, where browsers load no WebAssembly. Serve its folder over HTTP.");
  }
  let blocked = false;
  const notice = (event: SecurityPolicyViolationEvent) => {
    blocked ||= event.disposition === "enforce" && url.href.startsWith(event.blockedURI);
  };
  globalThis.addEventListener("securitypolicyviolation", notice);
  try {
    return await fetch(url);
  } catch {
    // The violation is reported a moment after the failure.
    await new Promise((resolve) => setTimeout(resolve, 100));
    if (blocked)
      throw mistake(`This page's content security policy blocks ${url}. Add ${url.origin} to its connect-src.`);
    const cors =
      url.origin === location.origin
        ? ""
        : " If you are online, its host must send Access-Control-Allow-Origin (CORS).";
    throw mistake(`${url} could not be loaded. Check the connection and try again.${cors}`);
  } finally {
    globalThis.removeEventListener("securitypolicyviolation", notice);
  }
}

async function compile(): Promise<WebAssembly.Module> {
  const url = hosting.wasm;
  if (!globalThis.WebAssembly?.validate(new Uint8Array(SIMD))) {
    throw mistake("This browser lacks WebAssembly with SIMD. Use a current Firefox, Chrome or Safari.");
  }
  const response = await fetchCore(url);
  if (!response.ok) throw mistake(`${url} gave HTTP ${response.status}. Put romlens.wasm beside the script.`);
  const type = response.headers.get("content-type");
  if (type !== "application/wasm") {
    throw mistake(`${url} is served with the MIME type ${type}. Make the server send .wasm files as application/wasm.`);
  }
  return WebAssembly.compileStreaming(response).catch(async (error) => {
    await WebAssembly.compile(new Uint8Array(EMPTY)).catch(() => {
      throw mistake(
        "This page's content security policy blocks WebAssembly. Add 'wasm-unsafe-eval' to its script-src.",
      );
    });
    throw mistake(`${url} is damaged or cut off (${error.message}). Upload it again.`);
  });
}

let workerUrl: string | undefined;

export const browser: Platform = {
  cores: globalThis.navigator?.hardwareConcurrency ?? 2,
  compile,
  spawn(onReply) {
    // A worker from `blob:` inherits the page's policy, works when the script is on another origin, and needs no request.
    workerUrl ??= URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
    const worker = new Worker(workerUrl);
    const blocked = "This page's content security policy blocks romlens's workers. Add blob: to its worker-src.";
    worker.onmessage = ({ data }) => onReply(data);
    worker.onerror = (event) =>
      onReply({ fault: { kind: "unsupported", message: event.message || blocked }, fatal: true });
    return {
      post: (request, transfer) => worker.postMessage(request, transfer),
      hold() {},
      stop: () => worker.terminate(),
    };
  },
};
