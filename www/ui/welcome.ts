import { html, nothing, type TemplateResult } from "lit";
import { icon } from "./icons.js";

export interface Sample {
  label: string;
  url: string;
}

interface Welcome {
  /** The name of a file that is being opened. */
  opening: string | undefined;
  problem: string | undefined;
  samples: Sample[];
  choose(what: "files" | "folder"): void;
  trySample(sample: Sample): void;
}

/** The first screen. */
export function welcome({ opening, problem, samples, choose, trySample }: Welcome): TemplateResult {
  return html`<div class="welcome">
    <p class="lead">See and save what is inside your own Mario Party ROMs and Dragon Quest VIII discs.</p>
    <div class="drop">
      ${icon("folder")}
      <p class="prompt" role="status">${opening ? `Opening ${opening}…` : "Drop a file or a folder here"}</p>
      <div class="buttons">
        <button class="primary" @click=${() => choose("files")}>Choose files…</button>
        <button @click=${() => choose("folder")}>Choose a folder…</button>
      </div>
      <p class="label">Mario Party 1, 2 and 3: .z64, .v64, .n64 or .zip<br>Dragon Quest VIII: .iso, .cso, .zso, .chd, .zip or its files</p>
    </div>
    ${problem && html`<div class="notice" role="alert">${icon("warning")}<p>${problem}</p></div>`}
    ${
      samples.length === 0
        ? nothing
        : html`<div class="buttons">
      <span class="label">No file at hand?</span>
      ${samples.map((sample) => html`<button @click=${() => trySample(sample)}>${sample.label}</button>`)}
    </div>`
    }
    <p class="label promise">${icon("lock")}Files are read on this device. Nothing is uploaded.</p>
  </div>`;
}
