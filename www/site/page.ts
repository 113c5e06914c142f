// The hosted page: the element, with its place kept in the address bar.
import { preload } from "../api/index.js";
import "../ui/index.js";
import { streamingSaver } from "./streaming-saver.js";
import { updateWhenIdle } from "./update.js";

const element = document.querySelector("rom-lens");

function fromAddress(): { path: string; offset: number | undefined } {
  const [path = "", query] = location.hash.slice(1).split("?");
  const at = Number(new URLSearchParams(query).get("at") ?? Number.NaN);
  const offset = Number.isSafeInteger(at) ? at : undefined;
  try {
    return { path: decodeURIComponent(path), offset };
  } catch {
    return { path, offset };
  }
}

if (element) {
  element.samples = [
    { label: "Sample ROM", url: "samples/sample-rom.zip" },
    { label: "Sample disc", url: "samples/sample-disc.zip" },
  ];
  Object.assign(element, fromAddress());
  // Without a service worker, as in some private windows, the element has its own way.
  navigator.serviceWorker?.register("service-worker.js").then(
    (registration) => {
      element.saveLarge = streamingSaver(registration);
      updateWhenIdle(registration, () => element.isIdle);
    },
    () => {},
  );
  addEventListener("popstate", () => Object.assign(element, fromAddress()));
  element.addEventListener("romlens-select", ({ detail: { path, offset, replaces } }) => {
    const place = offset === undefined ? "" : `?at=0x${offset.toString(16)}`;
    const hash = `#${path.split("/").map(encodeURIComponent).join("/")}${place}`;
    if (hash !== (location.hash || "#")) history[replaces ? "replaceState" : "pushState"](null, "", hash);
  });
  // A failure is reported when a file is chosen, which tries again.
  preload().catch(() => {});
}
