import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";
import type { Entry } from "../api/public.js";
import { define, Part } from "./base.js";
import { entryIcon, icon } from "./icons.js";
import { Refiner } from "./listing.js";
import { kindName, parentOf, trail } from "./text.js";
import { Virtual } from "./virtual.js";
import { stepByKey } from "./widgets.js";

interface Row {
  entry: Entry;
  depth: number;
  place: number;
  siblings: number;
}

/** The tree of nodes. A folder is listed when it is first opened. */
class Tree extends Part {
  @property({ attribute: false }) path = "";
  @state() private rows: Row[] = [];
  /** The row that the keyboard is on. */
  @state() private active = "";
  @state() private refines = false;
  private listed = new Map<string, Entry[]>();
  private opened = new Set<string>();
  private refiner!: Refiner;
  private readonly virtual = new Virtual(this);

  protected override async load(): Promise<void> {
    this.listed = new Map();
    this.opened = new Set();
    this.refiner = new Refiner(this.session.lens, () => this.requestUpdate());
    this.flatten();
    // Looking into every branch can wait until the first view has been drawn.
    await new Promise((resolve) => setTimeout(resolve, 300));
    this.refines = true;
  }

  protected override willUpdate(changed: PropertyValues): void {
    super.willUpdate(changed);
    if (changed.has("path") || changed.has("session")) this.attempt(this.show(this.path));
  }

  private async show(path: string): Promise<void> {
    this.active = path;
    const isFolder = (path: string) =>
      this.listed.get(parentOf(path))?.find((entry) => entry.path === path)?.kind === "folder";
    for (const above of ["", ...trail(path).slice(0, -1)]) await this.open(above);
    if (isFolder(path)) await this.open(path);
    if (this.active === path) this.virtual.reveal(Math.max(0, this.indexOf(path)), true);
  }

  private async open(path: string): Promise<void> {
    const { listed, opened, signal } = this;
    // A node that cannot be listed says why when it is selected.
    if (!listed.has(path))
      listed.set(path, await this.session.lens.list(path, { quick: true, signal }).catch(() => []));
    if (opened.has(path)) return;
    opened.add(path);
    this.flatten();
  }

  private toggle(path: string): void {
    if (this.opened.delete(path)) this.flatten();
    else this.attempt(this.open(path));
  }

  private flatten(): void {
    const rows: Row[] = [];
    const add = (entries: Entry[], depth: number) => {
      entries.forEach((entry, index) => {
        rows.push({ entry, depth, place: index + 1, siblings: entries.length });
        if (this.opened.has(entry.path)) add(this.listed.get(entry.path) ?? [], depth + 1);
      });
    };
    add([this.session.lens.root], 0);
    this.rows = rows;
  }

  private indexOf(path: string): number {
    return this.rows.findIndex((row) => row.entry.path === path);
  }

  private onKey(event: KeyboardEvent): void {
    const at = Math.max(0, this.indexOf(this.active));
    const entry = this.refiner.best((this.rows[at] as Row).entry);
    const isOpen = this.opened.has(entry.path);
    let to = stepByKey(event.key, at, { page: this.virtual.page, last: this.rows.length - 1 });
    if (event.key === "Enter" || event.key === " ") this.session.go(entry);
    else if (event.key === (isOpen ? "ArrowLeft" : "ArrowRight") && entry.container) this.toggle(entry.path);
    else if (event.key === "ArrowRight" && isOpen) to = Math.min(at + 1, this.rows.length - 1);
    else if (event.key === "ArrowLeft") to = this.indexOf(parentOf(entry.path));
    else if (to === undefined) return;
    event.preventDefault();
    if (to === undefined) return;
    this.active = this.rows[to]?.entry.path ?? "";
    this.virtual.reveal(to);
  }

  protected override updated(): void {
    if (!this.refines) return;
    const inView = this.rows.slice(this.virtual.first, this.virtual.end);
    this.attempt(
      this.refiner.want(
        inView.map((row) => row.entry),
        this.signal,
      ),
    );
  }

  private row({ depth, place, siblings, ...row }: Row): TemplateResult {
    const entry = this.refiner.best(row.entry);
    // A bare number says nothing of what it is.
    const label = entry.label ?? (/^\d+$/.test(entry.name) && !/^(file|folder)$/.test(entry.kind) && kindName(entry));
    const toggle = (event: Event) => {
      event.stopPropagation();
      this.toggle(entry.path);
    };
    return html`<div class="row" role="treeitem" id=${entry.path === this.active ? "tree-active" : nothing}
      style="padding-left:${4 + 14 * depth}px" title=${entry.error?.message ?? entry.label ?? entry.name}
      aria-level=${depth + 1} aria-posinset=${place} aria-setsize=${siblings} aria-selected=${entry.path === this.path}
      aria-expanded=${entry.container ? this.opened.has(entry.path) : nothing}
      @click=${() => this.session.go(entry)} @dblclick=${toggle}>
      <span class="twisty" @click=${toggle} @dblclick=${(event: Event) => event.stopPropagation()}>${entry.container ? icon("chevron") : nothing}</span>
      ${entryIcon(entry)}<span class="name">${entry.name}</span>${depth > 0 && label ? html`<span class="label">${label}</span>` : nothing}
    </div>`;
  }

  override render(): TemplateResult {
    const rows = this.virtual.render(this.rows.length, 28, (first, end) =>
      this.rows.slice(first, end).map((row) => this.row(row)),
    );
    const drawn = this.rows.slice(this.virtual.first, this.virtual.end).some((row) => row.entry.path === this.active);
    return html`<div class="scroller rows" role="tree" aria-label="Contents" tabindex="0" ${this.virtual.attach}
      aria-activedescendant=${drawn ? "tree-active" : nothing} @keydown=${this.onKey}>${rows}</div>`;
  }
}

define("romlens-tree", Tree);
