import { html, type ReactiveElement, type TemplateResult } from "lit";
import { ref } from "lit/directives/ref.js";
import { clamp } from "./text.js";

/** Browsers cap an element's height, so a longer list is mapped onto this many pixels. */
const TALLEST = 4_000_000;

/** Draws only the rows of a list that are in view. Give `attach` to the scrolling element's `ref`. */
export class Virtual {
  width = 0;
  height = 0;
  /** The rows drawn last, from `first` up to `end`. */
  first = 0;
  end = 0;
  private top = 0;
  private rowHeight = 1;
  private total = 0;
  /** The scroll position that stands for `top`. */
  private mirrored = 0;
  private scroller: HTMLElement | undefined;
  private wanted: { row: number; centred: boolean } | undefined;
  private readonly observer = new ResizeObserver(() => this.measure());

  constructor(private readonly host: ReactiveElement) {
    host.addController({ hostUpdated: () => this.settle(), hostDisconnected: () => this.observer.disconnect() });
  }

  readonly attach = ref((element) => {
    this.observer.disconnect();
    this.scroller = element as HTMLElement | undefined;
    if (!this.scroller) return;
    this.observer.observe(this.scroller);
    this.scroller.onscroll = () => this.scrolled();
    this.scroller.onwheel = (event) => this.wheeled(event);
  });

  /** The number of whole rows in view. */
  get page(): number {
    return Math.max(1, Math.floor(this.height / this.rowHeight));
  }

  /** Scrolls just enough to bring a row into view, or puts a row that is out of view in the upper part. */
  reveal(row: number, centred = false): void {
    this.wanted = { row, centred };
    this.host.requestUpdate();
  }

  /** `heading` is the height of what stands above the rows in the scroller. */
  render(rows: number, rowHeight: number, draw: (first: number, end: number) => unknown, heading = 0): TemplateResult {
    this.rowHeight = rowHeight;
    this.total = rows * rowHeight + heading;
    if (this.wanted && this.height > 0 && this.wanted.row < rows) {
      const y = this.wanted.row * rowHeight;
      const top = clamp(this.top, Math.min(y, y + rowHeight - this.height), y);
      this.top = top !== this.top && this.wanted.centred ? y - this.height / 3 : top;
      this.wanted = undefined;
    }
    this.top = clamp(this.top, 0, Math.max(0, this.total - this.height));
    this.mirrored = this.top / this.scale;
    const margin = Math.ceil(100 / rowHeight);
    this.first = Math.max(0, Math.floor(this.top / rowHeight) - margin);
    this.end = Math.min(rows, Math.ceil((this.top + this.height) / rowHeight) + margin);
    const shift = this.mirrored - (this.top - this.first * rowHeight);
    return html`<div class="extent" role="presentation" style="height:${Math.min(this.total, TALLEST) - heading}px">
      <div role="presentation" style="transform:translateY(${shift}px)">${draw(this.first, this.end)}</div>
    </div>`;
  }

  private get scale(): number {
    return this.total <= TALLEST ? 1 : (this.total - this.height) / (TALLEST - this.height);
  }

  private measure(): void {
    this.width = this.scroller?.clientWidth ?? 0;
    this.height = this.scroller?.clientHeight ?? 0;
    this.applied = -1;
    this.host.requestUpdate();
  }

  /** The position that the scroller was last given or seen at. */
  private applied = 0;

  private settle(): void {
    if (!this.scroller || Math.abs(this.applied - this.mirrored) < 1) return;
    this.applied = this.mirrored;
    this.scroller.scrollTop = this.mirrored;
  }

  private scrolled(): void {
    const now = this.scroller?.scrollTop ?? 0;
    if (Math.abs(now - this.mirrored) < (this.scale === 1 ? 0.1 : 2) || this.height === 0) return;
    this.applied = now;
    this.top = now * this.scale;
    this.host.requestUpdate();
  }

  /** In a mapped list one pixel of the scroll bar is many rows, so the wheel moves the rows directly. */
  private wheeled(event: WheelEvent): void {
    if (this.scale === 1 || event.ctrlKey || event.deltaY === 0) return;
    event.preventDefault();
    this.top += event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : this.rowHeight);
    this.host.requestUpdate();
  }
}
