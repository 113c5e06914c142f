import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { property } from "lit/decorators.js";
import type { Description, Field, Span } from "../api/public.js";
import { define, View } from "./base.js";
import "./hex-tools.js";
import { Pages } from "./pages.js";
import { hex } from "./text.js";
import { Virtual } from "./virtual.js";
import { notice, stepByKey } from "./widgets.js";

const PAGE = 4096;

export const covers = (span: Span | undefined, offset: number): boolean =>
  span !== undefined && offset >= span.start && offset < span.start + span.length;

/** The narrowest field that holds a byte. */
export function fieldAt(fields: Field[], offset: number): Field | undefined {
  const holding = fields.filter(({ span }) => covers(span, offset));
  return holding.sort((a, b) => (a.span?.length ?? 0) - (b.span?.length ?? 0))[0];
}

/** A node's bytes. Only the rows in view are read. */
class HexView extends View {
  @property({ attribute: false }) description!: Description;
  @property({ attribute: false }) selection: Span | undefined;
  /** The end of the selection that stays put, and the end that moves. */
  private anchor = 0;
  private cursor = 0;
  private own: Span | undefined;
  private pages!: Pages<Uint8Array>;
  private across = 16;
  private readonly virtual = new Virtual(this);

  protected override async load(): Promise<void> {
    const { path, session } = this;
    const arrived = (done: Promise<unknown>) => this.attempt(done.then(() => this.requestUpdate()));
    this.pages = new Pages((page) => session.lens.read(path, page * PAGE, PAGE), arrived);
    this.anchor = this.cursor = 0;
    this.virtual.reveal(0);
  }

  protected override willUpdate(changed: PropertyValues): void {
    super.willUpdate(changed);
    const across = this.virtual.width > 0 && this.virtual.width < 620 ? 8 : 16;
    const isNew = changed.has("selection") && this.selection !== this.own;
    if (this.selection && isNew) this.anchor = this.cursor = this.selection.start;
    if (isNew || across !== this.across) this.virtual.reveal(Math.floor(this.cursor / across), true);
    this.across = across;
  }

  private moveTo(offset: number, extend: boolean): void {
    this.cursor = offset;
    if (!extend) this.anchor = offset;
    this.own = { start: Math.min(this.anchor, offset), length: Math.abs(offset - this.anchor) + 1 };
    this.session.select(this.own);
    this.virtual.reveal(Math.floor(offset / this.across));
  }

  private onPointer(event: PointerEvent): void {
    const at = (event.target as HTMLElement).dataset.at;
    if (at !== undefined && event.buttons === 1)
      this.moveTo(Number(at), event.shiftKey || event.type === "pointermove");
  }

  private onKey(event: KeyboardEvent): void {
    const to = stepByKey(event.key, this.cursor, {
      across: this.across,
      page: this.virtual.page,
      last: this.description.size - 1,
    });
    if (to === undefined) return;
    event.preventDefault();
    this.moveTo(to, event.shiftKey);
  }

  private row(start: number, fields: Field[]): TemplateResult {
    const { size } = this.description;
    const bytes = this.pages.get(Math.floor(start / PAGE))?.subarray(start % PAGE);
    const cells = Array.from({ length: Math.min(this.across, size - start) }, (_, index) => {
      const [at, value] = [start + index, bytes?.[index]];
      const field = fieldAt(fields, at);
      const tone = field ? `tone${this.description.fields.indexOf(field) % 3}` : "unexplained";
      return {
        at,
        value,
        title: field?.name ?? "No field explains this byte",
        style: covers(this.selection, at) ? "selected" : tone,
      };
    });
    const letter = (value = 0) => (value > 32 && value < 127 ? String.fromCharCode(value) : value === 32 ? " " : "·");
    const column = (text: (value: number | undefined) => string) =>
      cells.map(
        ({ at, value, title, style }) => html`<span class=${style} data-at=${at} title=${title}>${text(value)}</span>`,
      );
    return html`<div class="line"><span class="offset">${hex(start, Math.max(6, hex(size).length))}</span
      ><span class="bytes" style="--across:${this.across}">${column((value) => (value === undefined ? "  " : hex(value, 2)))}</span
      ><span class="letters" aria-hidden="true">${column(letter)}</span></div>`;
  }

  override render(): TemplateResult {
    const { size, fields } = this.description;
    const rows = this.virtual.render(Math.ceil(size / this.across), 22, (first, end) => {
      const [from, to] = [first * this.across, end * this.across];
      const near = fields.filter(({ span }) => span && span.start < to && span.start + span.length > from);
      return Array.from({ length: end - first }, (_, index) => this.row(from + index * this.across, near));
    });
    return html`${notice(this.session, this.fault)}
      ${size === 0 ? html`<p class="empty">There are no bytes.</p>` : nothing}
      <div class="scroller hex" role="group" aria-label="Bytes. The arrow keys move, and with Shift they select." tabindex="0"
        ${this.virtual.attach} @pointerdown=${this.onPointer} @pointermove=${this.onPointer} @keydown=${this.onKey}>${rows}</div>
      <romlens-hex-tools .session=${this.session} .description=${this.description} .selection=${this.selection}></romlens-hex-tools>`;
  }
}

define("romlens-hex", HexView);
