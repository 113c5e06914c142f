import { html, LitElement, nothing, type PropertyValues, svg, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { ref } from "lit/directives/ref.js";
import type { Mark, Picture } from "../api/public.js";
import { define } from "./base.js";
import { pixels } from "./pixels.js";
import type { Place } from "./session.js";
import { clamp, hex } from "./text.js";
import { iconButton } from "./widgets.js";

const ZOOMS = [1 / 16, 1 / 8, 1 / 4, 1 / 3, 1 / 2, 2 / 3, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64];

interface Point {
  x: number;
  y: number;
}

/** A picture that zooms and pans with crisp pixels, and says what is under the pointer. */
class Stage extends LitElement {
  @property({ attribute: false }) picture!: Picture;
  @property({ attribute: false }) marks: Mark[] = [];
  /** More controls for the toolbar. */
  @property({ attribute: false }) controls: unknown;
  /** A pixel's width over its height. */
  @property({ attribute: false }) stretch = 1;
  @property({ attribute: false }) follow: (place: Place) => void = () => {};
  /** With none, the picture is fitted to the stage. */
  @state() private camera: { zoom: number; centre: Point } | undefined;
  @state() private room = { width: 0, height: 0 };
  @state() private pointed: Point | undefined;
  @state() private showsGrid = false;
  private readonly pointers = new Map<number, Point>();
  private travelled = 0;
  private readonly observer = new ResizeObserver(([entry]) => {
    if (entry?.contentRect.width) this.room = entry.contentRect;
  });
  private readonly watch = ref((element) => (element ? this.observer.observe(element) : this.observer.disconnect()));

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  protected override willUpdate(changed: PropertyValues): void {
    const before: Picture | undefined = changed.get("picture");
    if (before && (before.width !== this.picture.width || before.height !== this.picture.height)) {
      this.camera = this.pointed = undefined;
    }
  }

  private get view(): { zoom: number; centre: Point } {
    const { width, height } = this.picture;
    const fit = Math.min((this.room.width - 24) / width / this.stretch, (this.room.height - 24) / height);
    return (
      this.camera ?? {
        zoom: fit >= 1 ? Math.min(8, Math.floor(fit)) : Math.max(fit, 0.01),
        centre: { x: width / 2, y: height / 2 },
      }
    );
  }

  /** Where the picture's top left corner is on the stage, in whole pixels so that it stays crisp. */
  private get corner(): Point {
    const { zoom, centre } = this.view;
    return {
      x: Math.round(this.room.width / 2 - centre.x * zoom * this.stretch),
      y: Math.round(this.room.height / 2 - centre.y * zoom),
    };
  }

  private look(zoom: number, { x, y }: Point): void {
    this.camera = { zoom, centre: { x: clamp(x, 0, this.picture.width), y: clamp(y, 0, this.picture.height) } };
  }

  private zoomTo(wanted: number, about = this.view.centre): void {
    const { zoom, centre } = this.view;
    const next = clamp(wanted, 1 / 64, 64);
    this.look(next, {
      x: about.x + ((centre.x - about.x) * zoom) / next,
      y: about.y + ((centre.y - about.y) * zoom) / next,
    });
  }

  private step(direction: 1 | -1): void {
    const { zoom } = this.view;
    this.zoomTo(
      (direction > 0 ? ZOOMS.find((next) => next > zoom * 1.01) : ZOOMS.findLast((next) => next < zoom / 1.01)) ?? zoom,
    );
  }

  private locate(event: MouseEvent): Point {
    const { left, top } = (event.currentTarget as HTMLElement).getBoundingClientRect();
    const { zoom } = this.view;
    return {
      x: (event.clientX - left - this.corner.x) / zoom / this.stretch,
      y: (event.clientY - top - this.corner.y) / zoom,
    };
  }

  private point({ x, y }: Point): void {
    const inside = x >= 0 && y >= 0 && x < this.picture.width && y < this.picture.height;
    this.pointed = inside ? { x: Math.floor(x), y: Math.floor(y) } : undefined;
  }

  private get pointedMark(): Mark | undefined {
    const { x, y } = this.pointed ?? { x: Number.NaN, y: Number.NaN };
    const away = ({ area: [left, top, width, height] }: Mark) => Math.hypot(left + width / 2 - x, top + height / 2 - y);
    const under = this.marks.filter(({ area: [left, top, width, height], grid }) => {
      return (this.showsGrid || !grid) && x >= left && y >= top && x < left + width && y < top + height;
    });
    return under.sort((a, b) => away(a) - away(b))[0];
  }

  private onDown(event: PointerEvent): void {
    (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    this.travelled = this.pointers.size > 1 ? Number.POSITIVE_INFINITY : 0;
    this.point(this.locate(event));
  }

  private onMove(event: PointerEvent): void {
    const [before, now] = [this.pointers.get(event.pointerId), { x: event.clientX, y: event.clientY }];
    const other = [...this.pointers.values()].find((point) => point !== before);
    if (before) {
      this.pointers.set(event.pointerId, now);
      this.travelled += Math.hypot(now.x - before.x, now.y - before.y);
      const { zoom, centre } = this.view;
      const apart = (from: Point, to: Point) => Math.hypot(from.x - to.x, from.y - to.y) || 1;
      if (other) this.zoomTo((zoom * apart(now, other)) / apart(before, other));
      else if (this.travelled > 4)
        this.look(zoom, {
          x: centre.x - (now.x - before.x) / zoom / this.stretch,
          y: centre.y - (now.y - before.y) / zoom,
        });
    }
    this.point(this.locate(event));
  }

  private onUp(event: PointerEvent): void {
    const mark = this.pointedMark;
    if (this.pointers.delete(event.pointerId) && event.type === "pointerup" && this.travelled <= 4 && mark)
      this.follow(mark.link);
  }

  private onWheel(event: WheelEvent): void {
    event.preventDefault();
    this.zoomTo(this.view.zoom * 2 ** (-clamp(event.deltaY, -100, 100) / 300), this.locate(event));
  }

  /** Arrows move a cursor by one pixel, or with Shift by sixteen, and the view follows it. */
  private onKey(event: KeyboardEvent): void {
    const { zoom, centre } = this.view;
    const move = (dx: number, dy: number) => () => {
      const [from, by] = [this.pointed ?? centre, event.shiftKey ? 16 : 1];
      const to = {
        x: clamp(from.x + dx * by, 0, this.picture.width - 1),
        y: clamp(from.y + dy * by, 0, this.picture.height - 1),
      };
      this.point(to);
      if (this.camera) this.look(zoom, to);
    };
    const actions: Record<string, () => void> = {
      ArrowLeft: move(-1, 0),
      ArrowRight: move(1, 0),
      ArrowUp: move(0, -1),
      ArrowDown: move(0, 1),
      "+": () => this.step(1),
      "=": () => this.step(1),
      "-": () => this.step(-1),
      "0": () => Object.assign(this, { camera: undefined }),
      "1": () => this.zoomTo(1),
      Enter: () => this.pointedMark && this.follow(this.pointedMark.link),
    };
    if (!actions[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[event.key]?.();
  }

  private readout(): TemplateResult | string {
    const { width, height, data } = this.picture;
    if (!this.pointed) return `${width} × ${height}`;
    const at = 4 * (this.pointed.y * width + this.pointed.x);
    const [red = 0, green = 0, blue = 0, alpha = 0] = data.subarray(at, at + 4);
    const colour = `#${hex((red << 16) | (green << 8) | blue, 6)}${alpha === 255 ? "" : hex(alpha, 2)}`;
    return html`${this.pointed.x}, ${this.pointed.y} <span class="swatch" style="background:${colour}"></span> ${colour}
      <span class="label">${this.pointedMark?.label}</span>`;
  }

  override render(): TemplateResult {
    const { picture, marks, showsGrid, corner, pointed } = this;
    const [{ zoom }, mark, grid] = [this.view, this.pointedMark, marks.find((mark) => mark.grid)?.grid];
    const outline = ([x, y, width, height]: number[]) => `M${x} ${y}h${width}v${height}H${x}z`;
    const lines = () => (showsGrid ? marks.map(({ grid, area }) => (grid ? outline(area) : "")).join("") : "");
    const box = `left:${corner.x}px;top:${corner.y}px;width:${picture.width * zoom * this.stretch}px;height:${picture.height * zoom}px`;
    return html`<div class="toolbar">
        ${this.controls}
        <div class="joined" role="group" aria-label="Zoom">
          ${iconButton("minus", "Zoom out", () => this.step(-1))}
          <button class="zoom" title="Actual size" @click=${() => this.zoomTo(1)}>${Math.round(100 * zoom)}%</button>
          ${iconButton("plus", "Zoom in", () => this.step(1))}
          <button @click=${() => Object.assign(this, { camera: undefined })}>Fit</button>
        </div>
        ${grid && html`<button aria-pressed=${showsGrid} @click=${() => Object.assign(this, { showsGrid: !showsGrid })}>${grid}</button>`}
      </div>
      <div class="stage ${mark ? "leads" : ""}" role="img" tabindex="0" ${this.watch}
        aria-label="The picture. Plus and minus zoom, the arrow keys move the pixel readout, and Enter opens what is there."
        @pointerdown=${this.onDown} @pointermove=${this.onMove} @pointerup=${this.onUp} @pointercancel=${this.onUp}
        @pointerleave=${(event: PointerEvent) => event.pointerType === "mouse" && Object.assign(this, { pointed: undefined })}
        @wheel=${this.onWheel} @keydown=${this.onKey}>
        <div class="sheet ${zoom >= 1 && this.stretch === 1 ? "crisp" : ""}" style=${box} ?hidden=${this.room.width === 0}>
          <canvas ${pixels(picture)}></canvas>
          <svg viewBox="0 0 ${picture.width} ${picture.height}" preserveAspectRatio="none" aria-hidden="true">
            <path class="grid" d=${guard([marks, showsGrid], lines)}></path>
            ${mark ? svg`<path class="pointed" d=${outline(mark.area)}></path>` : nothing}
            ${pointed && zoom >= 4 ? svg`<path class="grid" d=${outline([pointed.x, pointed.y, 1, 1])}></path>` : nothing}
          </svg>
        </div>
      </div>
      <p class="readout" aria-live="polite">${this.readout()}</p>`;
  }
}

define("romlens-stage", Stage);
