// Small templates that many parts use.
import { html, nothing, type TemplateResult } from "lit";
import type { Fault, Picture } from "../api/public.js";
import { icon } from "./icons.js";
import { pixels } from "./pixels.js";
import type { Place, Session } from "./session.js";
import { hex, sentence } from "./text.js";

export const inputValue = (event: Event): string => (event.target as HTMLInputElement).value;

/** A button that leads to a node. */
export function link(session: Session, place: Place, content: unknown): TemplateResult {
  return html`<button class="link" type="button" @click=${() => session.go(place)}>${content}</button>`;
}

export function iconButton(
  name: Parameters<typeof icon>[0],
  label: string,
  click: () => void,
  disabled = false,
): TemplateResult {
  return html`<button class="square" type="button" aria-label=${label} title=${label} ?disabled=${disabled} @click=${click}>
    ${icon(name)}
  </button>`;
}

/** A fault with its place, and with the button that mends it if there is one. */
export function notice(session: Session, fault: Fault | undefined): TemplateResult | typeof nothing {
  if (!fault) return nothing;
  const { kind, message, path = "", offset, needs } = fault;
  return html`<div class="notice ${kind}" role="alert">
    ${icon(needs ? "lock" : "warning")}
    <p>${sentence(message)}${offset === undefined ? "" : html` (at ${link(session, { path, offset }, `0x${hex(offset)}`)})`}.</p>
    ${needs && html`<button class="primary" @click=${() => session.supply(fault)}>Choose ${needs === "key" ? "key file" : needs}…</button>`}
  </div>`;
}

export const waiting = (text: string): TemplateResult => html`<p class="empty waiting" role="status">${text}</p>`;

export function menu(
  label: string,
  value: string,
  choices: [string, string][],
  change: (value: string) => void,
): TemplateResult {
  return html`<select aria-label=${label} title=${label} @change=${(event: Event) => change(inputValue(event))}>
    ${choices.map(([choice, text]) => html`<option value=${choice} .selected=${choice === value}>${text}</option>`)}
  </select>`;
}

export function filterBox(label: string, value: string, change: (value: string) => void): TemplateResult {
  return html`<input type="search" placeholder=${label} aria-label=${label} spellcheck="false" .value=${value}
    @input=${(event: Event) => change(inputValue(event))}>`;
}

/** The row that a key moves to in a list, or `undefined` for any other key. */
export function stepByKey(key: string, at: number, { across = 1, page = 10, last = 0 }): number | undefined {
  const sideways = across > 1 ? { ArrowLeft: at - 1, ArrowRight: at + 1 } : {};
  const moves = {
    ArrowUp: at - across,
    ArrowDown: at + across,
    PageUp: at - page * across,
    PageDown: at + page * across,
  };
  const to = ({ ...sideways, ...moves, Home: 0, End: last } as Record<string, number>)[key];
  return to === undefined ? to : Math.max(0, Math.min(last, to));
}

export function figure(picture: Picture, caption: string): TemplateResult {
  return html`<figure><canvas role="img" aria-label=${caption} ${pixels(picture)}></canvas><figcaption class="label">${caption}</figcaption></figure>`;
}

/** A button that asks for files. */
export function filePicker(label: string, take: (files: File[]) => void, accept = ""): TemplateResult {
  const ask = (event: Event) => ((event.currentTarget as Element).nextElementSibling as HTMLElement).click();
  const chosen = (event: Event) => {
    const input = event.target as HTMLInputElement;
    const files = Array.from(input.files ?? []);
    input.value = "";
    if (files.length > 0) take(files);
  };
  return html`<button class="primary" type="button" @click=${ask}>${label}</button><input type="file" hidden accept=${accept} ?multiple=${!accept} @change=${chosen}>`;
}
