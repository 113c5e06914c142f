import { html, type TemplateResult } from "lit";
import { state } from "lit/decorators.js";
import { define, View } from "./base.js";
import { Virtual } from "./virtual.js";
import { notice } from "./widgets.js";

/** A text file, with line numbers. */
class TextView extends View {
  @state() private lines: string[] = [];
  private readonly virtual = new Virtual(this);

  protected override async load(signal: AbortSignal): Promise<void> {
    const text = await (await this.session.lens.export(this.path, "txt", { set: this.set, signal })).text();
    if (signal.aborted) return;
    this.lines = text.split(/\r?\n/);
    this.virtual.reveal(0);
  }

  override render(): TemplateResult {
    const line = (text: string, number: number) =>
      html`<div class="line"><span class="offset">${number}</span><span>${text}</span></div>`;
    const rows = this.virtual.render(this.lines.length, 22, (first, end) =>
      this.lines.slice(first, end).map((text, n) => line(text, first + n + 1)),
    );
    return html`${notice(this.session, this.fault)}
      <div class="scroller hex text" role="group" aria-label="Text" tabindex="0" ${this.virtual.attach}>${rows}</div>`;
  }
}

define("romlens-text", TextView);
