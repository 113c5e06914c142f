import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";
import type { TablePage } from "../api/public.js";
import { define, View } from "./base.js";
import { Pages } from "./pages.js";
import { count } from "./text.js";
import { Virtual } from "./virtual.js";
import { filterBox, notice, stepByKey, waiting } from "./widgets.js";

const PAGE = 200;

/** Prose may be cut to fit, but a very wide column is data, and is reached by scrolling. */
const narrowest = (width: number) => (width > 80 ? width : Math.min(width, 40));

/** A node's table. Only the rows in view are made. */
class TableView extends View {
  /** A place in the node's bytes, whose row is shown. */
  @property({ attribute: false }) offset: number | undefined;
  @state() private filter = "";
  @state() private first: TablePage | undefined;
  @state() private active = -1;
  private pages: Pages<TablePage> | undefined;
  private readonly virtual = new Virtual(this);
  protected override readonly inputs = ["path", "set", "filter", "offset"];

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("path") || changed.has("offset")) this.filter = "";
    super.willUpdate(changed);
  }

  protected override async load(signal: AbortSignal): Promise<void> {
    const { path, set, filter, session, offset } = this;
    const fetch = (page: number) => session.lens.table(path, { start: page * PAGE, count: PAGE, filter, set, signal });
    const first = await fetch(0);
    const arrived = (done: Promise<unknown>) => this.attempt(done.then(() => this.requestUpdate()));
    this.pages = new Pages((page) => (page === 0 ? Promise.resolve(first) : fetch(page)), arrived);
    this.first = first;
    const row = offset !== undefined && first.rowBytes ? Math.floor(offset / first.rowBytes) : first.focus;
    this.active = filter ? -1 : (row ?? -1);
    this.virtual.reveal(Math.max(0, this.active), true);
  }

  private rowAt(index: number): TablePage["rows"][number] | undefined {
    return index < 0 ? undefined : this.pages?.get(Math.floor(index / PAGE))?.rows[index % PAGE];
  }

  private onKey(event: KeyboardEvent): void {
    const to = stepByKey(event.key, this.active, { page: this.virtual.page - 1, last: (this.first?.total ?? 1) - 1 });
    const link = this.rowAt(this.active)?.link?.[1];
    if (to !== undefined) {
      // The headings cover one row at the top, and push one out at the bottom.
      this.virtual.reveal(Math.min(to + Number(to > this.active), (this.first?.total ?? 1) - 1));
      this.active = to;
    } else if (event.key === "Enter" && link) this.session.go(link);
    else return;
    event.preventDefault();
  }

  private row(index: number): TemplateResult {
    const { cells = ["…"], link } = this.rowAt(index) ?? {};
    const cell = (value: string | number, column: number) => {
      const text = String(value).replaceAll("\n", "↵");
      const content =
        link?.[0] === column
          ? html`<button class="link" tabindex="-1" @click=${() => this.session.go(link[1])}>${text}</button>`
          : text;
      return html`<span role="gridcell">${content}</span>`;
    };
    return html`<div role="row" id=${index === this.active ? "table-active" : nothing} aria-rowindex=${index + 2}
      aria-selected=${index === this.active} @click=${() => Object.assign(this, { active: index })}>${cells.map(cell)}</div>`;
  }

  override render(): TemplateResult | typeof nothing {
    if (!this.first) return this.fault ? notice(this.session, this.fault) : waiting("Reading…");
    const { columns, total } = this.first;
    const widest = Math.max(...columns.map(([, width]) => width));
    const tracks = columns.map(([, width]) =>
      width === widest && width > 20 ? `minmax(${narrowest(width)}ch,1fr)` : `${width}ch`,
    );
    const least = columns.reduce((sum, [, width]) => sum + narrowest(width) + 1, 0);
    const rows = this.virtual.render(
      total,
      24,
      (first, end) => Array.from({ length: end - first }, (_, n) => this.row(first + n)),
      24,
    );
    const drawn = this.active >= this.virtual.first && this.active < this.virtual.end;
    const whole = this.rowAt(this.active)
      ?.cells.filter((cell) => cell !== "")
      .join("   ");
    return html`<div class="toolbar">
        ${filterBox("Search the rows", this.filter, (filter) => Object.assign(this, { filter }))}
        <span class="summary">${count(total, this.filter ? "matching row" : "row")}</span>
      </div>
      ${notice(this.session, this.fault)}
      <div class="scroller table" role="grid" aria-label="Table" aria-rowcount=${total + 1} tabindex="0" ${this.virtual.attach}
        style="--columns:${tracks.join(" ")};--least:${least}" aria-activedescendant=${drawn ? "table-active" : nothing} @keydown=${this.onKey}>
        <div role="row" aria-rowindex="1">${columns.map(([name]) => html`<span role="columnheader">${name}</span>`)}</div>
        ${rows}
      </div>
      ${whole && html`<p class="readout whole-row" tabindex="0">${whole}</p>`}`;
  }
}

define("romlens-table", TableView);
