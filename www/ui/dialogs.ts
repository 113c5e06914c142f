import { html, type TemplateResult } from "lit";
import { ref } from "lit/directives/ref.js";
import type { Fault, Report } from "../api/public.js";
import { icon } from "./icons.js";
import type { Session } from "./session.js";
import { count, hex, sentence } from "./text.js";
import { iconButton, link } from "./widgets.js";

const showModal = (element: Element | undefined) =>
  queueMicrotask(() => (element as HTMLDialogElement | undefined)?.showModal());

export function dialog(title: string, body: unknown, close: () => void): TemplateResult {
  return html`<dialog aria-label=${title} ${ref(showModal)} @close=${close}>
    <div class="heading"><h2>${title}</h2>${iconButton("close", "Close", close)}</div>
    ${body}
  </dialog>`;
}

const LISTED = 300;

export function reportBody(session: Session, { ok, checked, faults, warnings, passed, text }: Report): TemplateResult {
  const line =
    (name: "warning" | "check", style: string) =>
    ({ path, message, offset }: Omit<Fault, "kind">) =>
      html`<li class=${style}>${icon(name)}<p>${path ? html`${link(session, { path, offset }, path)}: ${message}` : sentence(message)}${offset === undefined ? "" : ` (at 0x${hex(offset)})`}</p></li>`;
  const copy = async (event: Event) => {
    const button = event.currentTarget as HTMLElement;
    button.textContent =
      (await navigator.clipboard?.writeText(text).then(
        () => "Copied",
        () => "",
      )) || "Copying is not allowed here";
  };
  return html`<p class="verdict">${count(checked, "node")} checked: <b>${ok ? "no faults" : count(faults.length, "fault")}</b>.</p>
    <ul class="findings" tabindex="0" aria-label="Findings">
      ${faults.slice(0, LISTED).map(line("warning", "bad"))}${warnings.slice(0, LISTED).map(line("warning", "odd"))}${passed.map(line("check", "good"))}
    </ul>
    <div class="toolbar">
      <button class="primary" @click=${copy}>Copy report</button>
      <span class="label">It holds paths and counts, and no game data.${Math.max(faults.length, warnings.length) > LISTED ? " It also has what this list leaves out." : ""}</span>
    </div>`;
}
