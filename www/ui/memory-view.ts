import { html, nothing, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";
import type { Location, Region } from "../api/public.js";
import { define, View } from "./base.js";
import type { Session } from "./session.js";
import { count, hex } from "./text.js";
import { filterBox, link, menu, notice } from "./widgets.js";

/** What covers an address, with a link to each place. */
export function locations(session: Session, found: Location[]): TemplateResult {
  const line = ({ path, module, section, within, offset, link: to }: Location) => {
    const place = `${module} ${section}+0x${hex(within)}`;
    const file = offset === undefined ? `not stored in ${path}` : `at 0x${hex(offset)} in ${path}`;
    return html`<li><p>${to ? link(session, to, place) : place} <span class="label">${file}</span></p></li>`;
  };
  return html`<ul class="findings" aria-label="Places">${found.map(line)}</ul>`;
}

/** The programs in the console's memory, drawn to scale, and what lies at an address. */
class MemoryView extends View {
  @property({ attribute: false }) regions: Region[] = [];
  @state() private address = "";
  @state() private resident = "";
  @state() private found: Location[] | undefined;
  protected override readonly inputs = ["path", "address", "resident"];

  protected override async load(signal: AbortSignal): Promise<void> {
    const { path, address, regions } = this;
    const resident = regions.some(({ module }) => module === this.resident) ? this.resident : undefined;
    this.found = undefined;
    const found = /^(0x)?$/i.test(address.trim())
      ? undefined
      : await this.session.lens.locate(address, { path, resident });
    if (!signal.aborted) this.found = found;
  }

  private chart(title: string, regions: Region[]): TemplateResult | typeof nothing {
    if (regions.length === 0) return nothing;
    const start = Math.min(...regions.map(({ address }) => address));
    const end = Math.max(...regions.map(({ address, size }) => address + size));
    const share = (bytes: number) => (100 * bytes) / (end - start);
    const part = ({ address, size, section, offset, module }: Region) => {
      const range = `${module} ${section}: 0x${hex(address)} to 0x${hex(address + size)}`;
      const kind = section.startsWith(".") || section === "header" ? section : offset === undefined ? ".bss" : ".text";
      return html`<span data-section=${kind} title=${range} style="left:${share(address - start)}%;width:${share(size)}%">${share(size) > 8 ? section : ""}</span>`;
    };
    const track = (path: string) => {
      const own = regions.filter((region) => region.path === path && region.size > 0);
      const hit = this.found?.find((location) => location.path === path);
      const at = hit && (own.find(({ section }) => section === hit.section)?.address ?? 0) + hit.within;
      const name = own[0]?.module.slice(0, 8);
      return html`<div class="module">
        <span title=${path}>${own[0]?.present && path !== this.path ? link(this.session, { path }, name) : name}</span>
        <div class="track">${own.map(part)}${at === undefined ? nothing : html`<span class="needle" style="left:${share(at - start)}%"></span>`}</div>
      </div>`;
    };
    return html`<h2 class="minor">${title}</h2>${[...new Set(regions.map(({ path }) => path))].map(track)}
      <p class="ends"><span>0x${hex(start)}</span><span>0x${hex(end)}</span></p>`;
  }

  override render(): TemplateResult {
    const { found, session } = this;
    const overlays = this.regions.filter(({ overlay }) => overlay);
    const names = [...new Set(overlays.map(({ module }) => module))].map((name): [string, string] => [
      name,
      `${name} is loaded`,
    ]);
    return html`<div class="toolbar">
        ${filterBox("Address, as 0x461C80", this.address, (address) => Object.assign(this, { address }))}
        ${names.length > 1 ? menu("Resident overlay", this.resident, [["", "Any overlay may be loaded"], ...names], (resident) => Object.assign(this, { resident })) : nothing}
        <span class="summary" role="status">${found && (found.length ? count(found.length, "place") : "Nothing is loaded there")}</span>
      </div>
      ${notice(session, this.fault)}
      <div class="scroller memory" tabindex="0" role="group" aria-label="Memory map">
        ${found?.length ? locations(session, found) : nothing}
        ${this.chart("The overlay arena: one of these is loaded at a time", overlays)}
        ${this.chart(
          "The program",
          this.regions.filter(({ overlay }) => !overlay),
        )}
      </div>`;
  }
}

define("romlens-memory", MemoryView);
