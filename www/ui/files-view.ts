import { html, nothing, type TemplateResult } from "lit";
import { state } from "lit/decorators.js";
import type { Entry } from "../api/public.js";
import { define, View } from "./base.js";
import { entryIcon } from "./icons.js";
import { Refiner } from "./listing.js";
import { count, kindName, size } from "./text.js";
import { Virtual } from "./virtual.js";
import { notice, stepByKey } from "./widgets.js";

/** A node's children, with their kinds and sizes. */
class FilesView extends View {
  @state() private entries: Entry[] | undefined;
  @state() private active = 0;
  private refiner!: Refiner;
  private readonly virtual = new Virtual(this);

  protected override async load(signal: AbortSignal): Promise<void> {
    this.refiner = new Refiner(this.session.lens, () => this.requestUpdate());
    Object.assign(this, { entries: undefined, active: 0 });
    this.virtual.reveal(0);
    this.entries = await this.session.lens.list(this.path, { quick: true, signal });
  }

  protected override updated(): void {
    this.attempt(this.refiner.want(this.entries?.slice(this.virtual.first, this.virtual.end) ?? [], this.signal));
  }

  private onKey(event: KeyboardEvent): void {
    const entry = this.entries?.[this.active];
    const to = stepByKey(event.key, this.active, { page: this.virtual.page, last: (this.entries?.length ?? 1) - 1 });
    if (to !== undefined) {
      this.active = to;
      this.virtual.reveal(to);
    } else if (event.key === "Enter" && entry) this.session.go(entry);
    else return;
    event.preventDefault();
  }

  private row(entry: Entry, index: number): TemplateResult {
    return html`<div class="row" role="option" id=${index === this.active ? "files-active" : nothing} data-path=${entry.path}
      aria-selected="false" aria-posinset=${index + 1} aria-setsize=${this.entries?.length ?? 0} title=${entry.error?.message ?? nothing}
      @click=${() => this.session.go(entry)}>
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
    return html`<div class="toolbar"><span class="summary">${this.entries && count(entries.length, "entry", "entries")}</span></div>
      ${notice(this.session, this.fault)}
      <div class="scroller rows" role=${entries.length ? "listbox" : "group"} aria-label="Entries" tabindex="0" ${this.virtual.attach}
        aria-activedescendant=${drawn ? "files-active" : nothing} @keydown=${this.onKey}>${rows}</div>`;
  }
}

define("romlens-files", FilesView);
