import { html, nothing, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";
import { type Change, type Comparison, type Lens, open, type Picture } from "../api/index.js";
import { define, Part } from "./base.js";
import { count, sentence } from "./text.js";
import { figure, filePicker, inputValue, link, notice, waiting } from "./widgets.js";

const LISTED = 300;

/** Compares the open file with another, or one of its nodes with another. Its host keeps it between visits. */
export class ComparePanel extends Part {
  @property({ attribute: false }) path = "";
  @state() private result: Comparison | undefined;
  @state() private busy = false;
  @state() private shown: { change: Change; pictures: Picture[] } | undefined;
  private other: Lens | undefined;
  private otherPath = "";

  /** Closes the other file. */
  forget(): void {
    if (this.other !== this.session.lens) this.other?.close();
  }

  private async compare(other: Lens | Promise<Lens>, path = "", otherPath = ""): Promise<void> {
    this.forget();
    Object.assign(this, { busy: true, result: undefined, shown: undefined, fault: undefined });
    try {
      this.other = await other;
      this.result = await this.session.lens.compare(this.other, { path, otherPath });
      const first = this.result.changes.find(({ picture }) => picture);
      if (first) await this.show(first);
    } catch (error) {
      this.fail(error);
    } finally {
      this.busy = false;
    }
  }

  private async show(change: Change): Promise<void> {
    const [{ lens }, other] = [this.session, this.other as Lens];
    const pictures = await Promise.all([
      lens.picture(change.path),
      other.picture(change.otherPath),
      lens.difference(other, change),
    ]);
    this.shown = { change, pictures };
  }

  private line(change: Change): TemplateResult {
    const { session, shown } = this;
    const [first, ...others] = change.details;
    const name = change.path || session.lens.root.name;
    const pictures =
      shown?.change === change
        ? html`<div class="figures">${shown.pictures.map((picture, n) => figure(picture, ["This file", "The other", "Difference"][n] ?? ""))}</div>`
        : html`<button @click=${() => this.show(change).catch((error) => this.fail(error))}>Show the pictures</button>`;
    return html`<li data-change=${change.change}><div>
      <p><b>${sentence(change.change)}</b> ${change.change === "added" ? name : link(session, { path: change.path, offset: change.picture ? undefined : change.offset }, name)}</p>
      ${first && html`<details class="label"><summary>${first}</summary>${others.map((detail) => html`<p>${detail}</p>`)}</details>`}${change.picture ? pictures : nothing}
    </div></li>`;
  }

  override render(): TemplateResult {
    const { session, result, path } = this;
    const withNode = (event: SubmitEvent) => {
      event.preventDefault();
      this.compare(session.lens, path, this.otherPath);
    };
    const note = ({ path, message }: Comparison["notes"][number]) =>
      html`<li><p class="label">${path || session.lens.root.name}: ${message}.</p></li>`;
    return html`<div class="toolbar">${filePicker("Choose the other file…", (files) => this.compare(open(files)))}</div>
      ${
        path &&
        html`<form class="toolbar" @submit=${withNode}>
        <label class="option">Or compare ${path} with <input required spellcheck="false" placeholder="another path" @input=${(event: Event) => Object.assign(this, { otherPath: inputValue(event) })}></label>
        <button>Compare</button>
      </form>`
      }
      ${notice(session, this.fault)}${this.busy ? waiting("Comparing…") : nothing}
      ${
        result &&
        html`<p class="verdict" role="status">${count(result.changes.length, "difference")}${result.changes.length > LISTED ? `; the first ${LISTED} are listed` : ""}.</p>
        <ul class="findings" tabindex="0" aria-label="Differences">${result.changes.slice(0, LISTED).map((change) => this.line(change))}${result.notes.slice(0, LISTED).map(note)}</ul>`
      }`;
  }
}

define("romlens-compare", ComparePanel);
