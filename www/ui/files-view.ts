import { html, nothing, type TemplateResult } from "lit";
import { state } from "lit/decorators.js";
import type { Entry } from "../api/public.js";
import { define, View } from "./base.js";
import { entryIcon, icon } from "./icons.js";
import { Refiner } from "./listing.js";
import { saveAll } from "./save.js";
import { count, kindName, size } from "./text.js";
import { Virtual } from "./virtual.js";
import { notice, stepByKey } from "./widgets.js";

/** A node's children, with their kinds and sizes. */
class FilesView extends View {
  @state() private entries: Entry[] | undefined;
  @state() private active = 0;
  @state() private ticked = new Set<string>();
  private refiner!: Refiner;
  private readonly virtual = new Virtual(this);

  protected override async load(signal: AbortSignal): Promise<void> {
    this.refiner = new Refiner(this.session.lens, () => this.requestUpdate());
    Object.assign(this, { entries: undefined, active: 0, ticked: new Set() });
    this.virtual.reveal(0);
    this.entries = await this.session.lens.list(this.path, { quick: true, signal });
  }

  protected override updated(): void {
    this.attempt(this.refiner.want(this.entries?.slice(this.virtual.first, this.virtual.end) ?? [], this.signal));
  }

  /** With Shift, everything from the row that was ticked last. */
  private tick(event: MouseEvent | KeyboardEvent, index: number): void {
    event.stopPropagation();
    const from = event.shiftKey ? this.active : index;
    const paths = this.entries?.slice(Math.min(from, index), Math.max(from, index) + 1).map(({ path }) => path) ?? [];
    const change = this.ticked.has(this.entries?.[index]?.path ?? "") ? "delete" : "add";
    const ticked = new Set(this.ticked);
    for (const path of paths) ticked[change](path);
    Object.assign(this, { ticked, active: index });
  }

  private toolbar(entries: Entry[]): TemplateResult {
    const { session, path, ticked } = this;
    const isAll = ticked.size === entries.length && ticked.size > 0;
    const toggleAll = () => Object.assign(this, { ticked: new Set(isAll ? [] : entries.map(({ path }) => path)) });
    const only = () => entries.map(({ path }) => path).filter((path) => ticked.has(path));
    return html`<div class="toolbar">
      <button @click=${toggleAll}>${isAll ? "Select none" : "Select all"}</button>
      ${
        ticked.size === 0
          ? nothing
          : html`
        <button class="primary" data-ticked="raw" @click=${() => saveAll(session, path, { as: "raw", only: only() })}>${icon("download")}Save ${ticked.size} as a ZIP</button>
        <button data-ticked="png" @click=${() => saveAll(session, path, { as: "png", only: only() })}>Only their pictures</button>`
      }
      <span class="summary">${this.entries && count(entries.length, "entry", "entries")}</span>
    </div>`;
  }

  private onKey(event: KeyboardEvent): void {
    const entry = this.entries?.[this.active];
    const to = stepByKey(event.key, this.active, { page: this.virtual.page, last: (this.entries?.length ?? 1) - 1 });
    if (to !== undefined) {
      this.active = to;
      this.virtual.reveal(to);
    } else if (event.key === "Enter" && entry) this.session.go(entry);
    else if (event.key === " ") this.tick(event, this.active);
    else return;
    event.preventDefault();
  }

  private row(entry: Entry, index: number): TemplateResult {
    return html`<div class="row" role="option" id=${index === this.active ? "files-active" : nothing} data-path=${entry.path}
      aria-selected=${this.ticked.has(entry.path)} aria-posinset=${index + 1} aria-setsize=${this.entries?.length ?? 0} title=${entry.error?.message ?? nothing}
      @click=${() => this.session.go(entry)}>
      <span class="tick" title="Select" @click=${(event: MouseEvent) => this.tick(event, index)}>${icon("check")}</span>
      ${entryIcon(entry)}<span class="name">${entry.name}</span><span class="label">${entry.label}</span>
      <span class="kind">${kindName(entry)}</span><span class="size">${entry.size > 0 || !entry.container ? size(entry.size) : ""}</span>
    </div>`;
  }

  override render(): TemplateResult {
    const entries = this.entries ?? [];
    const rows = this.virtual.render(entries.length, 34, (first, end) =>
      entries.slice(first, end).map((entry, index) => this.row(this.refiner.best(entry), first + index)),
    );
    const drawn = this.active >= this.virtual.first && this.active < this.virtual.end;
    return html`${this.toolbar(entries)}
      ${notice(this.session, this.fault)}
      <div class="scroller rows" role=${entries.length ? "listbox" : "group"} aria-label="Entries. Enter opens, and Space selects." aria-multiselectable=${entries.length ? "true" : nothing} tabindex="0" ${this.virtual.attach}
        aria-activedescendant=${drawn ? "files-active" : nothing} @keydown=${this.onKey}>${rows}</div>`;
  }
}

define("romlens-files", FilesView);
