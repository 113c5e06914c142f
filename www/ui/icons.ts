import { html, type TemplateResult } from "lit";
import type { Entry } from "../api/public.js";

const PATHS = {
  lens: "M17 10a7 7 0 1 1-14 0 7 7 0 0 1 14 0ZM15.2 15.2 21 21",
  search: "M16 10a6 6 0 1 1-12 0 6 6 0 0 1 12 0ZM14.5 14.5 20 20M7.5 10h5",
  compare: "M4 8h14m-4-4 4 4-4 4M20 16H6m4-4-4 4 4 4",
  folder: "M3 7a2 2 0 0 1 2-2h4l2 2.5h8a2 2 0 0 1 2 2V17a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2Z",
  box: "M4 8l8-4 8 4v8l-8 4-8-4ZM4 8l8 4 8-4M12 12v8",
  file: "M6 3h8l5 5v13H6ZM14 3v5h5",
  picture: "M4 5h16v14H4ZM4 16l5-5 4 4 2-2 5 5M15.5 9h.01",
  warning: "M12 4 2.5 20h19ZM12 10v4M12 17h.01",
  chevron: "m9 6 6 6-6 6",
  back: "m15 6-6 6 6 6",
  download: "M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 20h14",
  check: "m5 12.5 4.5 4.5L19 7.5",
  close: "M6 6l12 12M18 6 6 18",
  copy: "M9 9h11v11H9ZM5 15H4V4h11v1",
  lock: "M5 11h14v9H5ZM8 11V8a4 4 0 0 1 8 0v3",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  play: "M8 5v14l11-7Z",
  pause: "M8 5v14M16 5v14",
};

export function icon(name: keyof typeof PATHS): TemplateResult {
  return html`<svg class="icon ${name}" viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name]}></path></svg>`;
}

export function entryIcon({ error, picture, kind, container }: Entry): TemplateResult {
  if (error) return icon(error.kind === "needs" ? "lock" : "warning");
  return icon(picture ? "picture" : kind === "folder" ? "folder" : container ? "box" : "file");
}
