import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { state } from "lit/decorators.js";
import type { Entry, Progress } from "../api/public.js";
import { define, View } from "./base.js";
import { icon } from "./icons.js";
import { pixels } from "./pixels.js";
import { count } from "./text.js";
import { Thumbnails } from "./thumbnails.js";
import { Virtual } from "./virtual.js";
import { filterBox, menu, notice, stepByKey } from "./widgets.js";

const GAP = 12;
const CAPTION = 44;
/** Ranges of a picture's longer side. */
const SIZES: [string, string][] = [
  ["0-Infinity", "Any size"],
  ["0-32", "Up to 32 px"],
  ["33-128", "33 to 128 px"],
  ["129-512", "129 to 512 px"],
  ["513-Infinity", "Over 512 px"],
];

/** Where each gallery was left, so that coming back to it finds the same place. */
const places = new WeakMap<object, Map<string, string>>();

/** Every picture below a node. It fills in as they are found. */
class Gallery extends View {
  @state() private found: Entry[] = [];
  @state() private progress: Progress | undefined;
  @state() private name = "";
  @state() private sides = "0-Infinity";
  @state() private format = "";
  @state() private active = 0;
  private shown: Entry[] = [];
  private formats = new Set<string>();
  private damaged = 0;
  private columns = 1;
  private frame = 0;
  private readonly virtual = new Virtual(this);

  protected override async load(signal: AbortSignal): Promise<void> {
    Object.assign(this, {
      found: [],
      name: "",
      sides: "0-Infinity",
      format: "",
      active: 0,
      damaged: 0,
      formats: new Set(),
    });
    this.progress = { done: 0, total: 1 };
    this.virtual.reveal(0);
    const left = places.get(this.session)?.get(this.path);
    const onProgress = (progress: Progress) => Object.assign(this, { progress });
    // Showing what was found filters all of it, so the longer the list, the less often that is done.
    const pending: Entry[] = [];
    let due = 0;
    const show = () => {
      const resumed = pending.findIndex(({ path }) => path === left);
      if (resumed >= 0) this.moveTo(this.found.length + resumed, true);
      for (const { picture } of pending) if (picture) this.formats.add(picture.format);
      this.damaged += pending.filter(({ error }) => error).length;
      this.found = this.found.concat(pending.splice(0));
      due = performance.now() + this.found.length / 100;
    };
    try {
      for await (const batch of this.session.lens.gather(this.path, "png", { signal, onProgress })) {
        for (const entry of batch) if (entry.picture || entry.error?.kind !== "needs") pending.push(entry);
        if (pending.length > 0 && performance.now() >= due) show();
      }
    } finally {
      if (!signal.aborted) {
        show();
        this.progress = undefined;
      }
    }
  }

  protected override willUpdate(changed: PropertyValues): void {
    super.willUpdate(changed);
    if (!["found", "name", "sides", "format"].some((name) => changed.has(name))) return;
    const [least = 0, most = 0] = this.sides.split("-").map(Number);
    const name = this.name.trim().toLowerCase();
    this.shown = this.found.filter(({ path, label, picture }) => {
      const side = picture ? Math.max(picture.width, picture.height) : 0;
      const isNamed = !name || `${path} ${label ?? ""}`.toLowerCase().includes(name);
      return side >= least && side <= most && (!this.format || picture?.format === this.format) && isNamed;
    });
  }

  protected override updated(): void {
    const thumbnails = Thumbnails.of(this.session.lens);
    // However many thumbnails arrive, draw once a frame.
    const changed = () => {
      this.frame ||= requestAnimationFrame(() => {
        this.frame = 0;
        this.requestUpdate();
      });
    };
    thumbnails.want(this.shown, this.virtual.first * this.columns, this.virtual.end * this.columns, changed);
    this.ariaBusy = String(this.progress !== undefined || thumbnails.busy);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    Thumbnails.of(this.session.lens).want([], 0, 0, () => {});
  }

  private moveTo(index: number, centred = false): void {
    this.active = index;
    this.virtual.reveal(Math.floor(index / this.columns), centred);
  }

  private choose(entry: Entry | undefined): void {
    if (!entry) return;
    places.set(this.session, (places.get(this.session) ?? new Map()).set(this.path, entry.path));
    this.session.go(entry);
  }

  private onKey(event: KeyboardEvent): void {
    const to = stepByKey(event.key, this.active, {
      across: this.columns,
      page: this.virtual.page,
      last: this.shown.length - 1,
    });
    if (to !== undefined) this.moveTo(to);
    else if (event.key === "Enter" || event.key === " ") this.choose(this.shown[this.active]);
    else return;
    event.preventDefault();
  }

  private cell(entry: Entry, index: number, height: number): TemplateResult {
    const { path, label, picture } = entry;
    const thumbnail = Thumbnails.of(this.session.lens).get(path);
    const fault = entry.error ?? thumbnail?.faults[0];
    const below = path.slice(this.path.length).replace(/^\//, "") || entry.name;
    const isSmall = picture && Math.max(picture.width, picture.height) < height;
    return html`<div class="cell" role="option" id=${index === this.active ? "gallery-active" : nothing} data-path=${path}
      aria-selected=${index === this.active} aria-posinset=${index + 1} aria-setsize=${this.shown.length}
      title=${fault?.message ?? label ?? below} @click=${() => this.choose(entry)}>
      <div class="frame" style="height:${height}px">
        ${thumbnail?.width ? html`<canvas class=${isSmall ? "small" : ""} aria-hidden="true" ${pixels(thumbnail)}></canvas>` : nothing}
        ${fault && html`<span class="badge bad">${icon("warning")}${fault.kind === "damaged" ? "Damaged" : "Cannot be shown"}</span>`}
      </div>
      <span class="name">${label ?? below}</span>
      <span class="label">${[label && below, picture && `${picture.width} × ${picture.height}`].filter(Boolean).join(" · ")}</span>
    </div>`;
  }

  private summary(): string {
    const { damaged } = this;
    const all = count(this.found.length, "picture");
    const searched = this.progress && Math.floor((100 * this.progress.done) / this.progress.total);
    const parts = [
      this.shown.length < this.found.length ? `${this.shown.length} of ${all}` : all,
      damaged && `${damaged} with faults`,
    ];
    return [...parts, searched !== undefined && `still looking (${searched}%)`].filter(Boolean).join(", ");
  }

  override render(): TemplateResult {
    const room = this.virtual.width - GAP;
    const [across, first] = [room < 480 ? 150 : 190, this.found[0]?.picture];
    this.columns = Math.max(2, Math.floor(room / ((first && first.width < 160 ? 124 : across) + GAP)));
    const height = Math.max(1, Math.round(0.75 * (room / this.columns - GAP)));
    const cells = (first: number, end: number) => {
      const start = first * this.columns;
      const entries = this.shown.slice(start, end * this.columns);
      // Cells are reused by position. Making a screenful of new canvases in every frame of a fast scroll stalls the page.
      return html`<div class="cells" role="presentation" style="grid-template-columns:repeat(${this.columns},minmax(0,1fr));grid-auto-rows:${height + CAPTION + GAP}px">
        ${entries.map((entry, index) => this.cell(entry, start + index, height))}
      </div>`;
    };
    const rows = this.virtual.render(Math.ceil(this.shown.length / this.columns), height + CAPTION + GAP, cells);
    const activeRow = this.active < this.shown.length ? Math.floor(this.active / this.columns) : -1;
    const formats = [...this.formats].sort().map((format): [string, string] => [format, format]);
    const isEmpty = this.shown.length === 0;
    return html`<div class="toolbar">
        ${filterBox("Filter by name", this.name, (name) => Object.assign(this, { name, active: 0 }))}
        ${menu("Size", this.sides, SIZES, (sides) => Object.assign(this, { sides, active: 0 }))}
        ${menu("Format", this.format, [["", "Any format"], ...formats], (format) => Object.assign(this, { format, active: 0 }))}
        <span class="summary">${this.summary()}</span>
      </div>
      ${notice(this.session, this.fault)}
      ${isEmpty && !this.progress ? html`<p class="empty">${this.found.length ? "No picture matches these filters." : "There are no pictures below this."}</p>` : nothing}
      <div class="scroller" role=${isEmpty ? "group" : "listbox"} aria-label="Pictures" tabindex="0" ${this.virtual.attach} @keydown=${this.onKey}
        aria-activedescendant=${activeRow >= this.virtual.first && activeRow < this.virtual.end ? "gallery-active" : nothing}>${rows}</div>`;
  }
}

define("romlens-gallery", Gallery);
