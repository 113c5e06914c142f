import { html, nothing, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";
import type { Hit, Progress, Query } from "../api/public.js";
import { define, Part } from "./base.js";
import { count, hex } from "./text.js";
import { link, menu, notice } from "./widgets.js";

const LISTED = 500;
const EXAMPLES: Record<string, string> = { text: "Text, with its case", hex: "48 56 ?? 20", name: "*.chr" };

/** Searches the whole file. Its host keeps it, so the hits are still there after one has been followed. */
export class SearchPanel extends Part {
  /** The node that a search can be kept to. */
  @property({ attribute: false }) path = "";
  @state() private by = "text";
  @state() private hits: Hit[] | undefined;
  @state() private progress: Progress | undefined;
  private running: AbortController | undefined;

  private async search(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const form = new FormData(event.target as HTMLFormElement);
    this.running?.abort();
    const control = new AbortController();
    Object.assign(this, { running: control, hits: [], fault: undefined, progress: { done: 0, total: 1 } });
    try {
      await this.session.lens.search({ [this.by]: form.get("query") } as Query, {
        path: form.has("here") ? this.path : "",
        signal: control.signal,
        onProgress: (progress) => Object.assign(this, { progress }),
        onHits: (hits) => Object.assign(this, { hits: this.hits?.concat(hits) }),
      });
    } catch (error) {
      if (!control.signal.aborted) this.fail(error);
    } finally {
      if (this.running === control) this.progress = undefined;
    }
  }

  override render(): TemplateResult {
    const { session, hits, progress, path } = this;
    const line = ({
      path,
      offset,
      text,
      error,
    }: Hit) => html`<li class=${error ? "odd" : ""}><p>${link(session, { path, offset }, path || session.lens.root.name)}
      <span class="label">${error?.message ?? text ?? (offset === undefined ? "" : `at 0x${hex(offset)}`)}</span></p></li>`;
    const kinds: [string, string][] = [
      ["text", "Text"],
      ["hex", "Hex bytes"],
      ["name", "Name"],
    ];
    const found = hits?.filter(({ error }) => !error) ?? [];
    return html`<form class="toolbar" @submit=${this.search}>
        ${menu("Search by", this.by, kinds, (by) => Object.assign(this, { by }))}
        <input name="query" type="search" required autofocus spellcheck="false" aria-label="What to find" placeholder=${EXAMPLES[this.by] ?? ""}>
        <button class="primary">Search</button>
        ${path && html`<label class="option"><input type="checkbox" name="here">Only in ${path}</label>`}
      </form>
      ${notice(session, this.fault)}
      ${progress && html`<div class="toolbar"><progress aria-label="Searching" max=${progress.total} value=${progress.done}></progress><button @click=${() => this.running?.abort()}>Stop</button></div>`}
      ${hits && html`<p class="verdict" role="status">${count(found.length, "hit")}${this.running?.signal.aborted ? " before you stopped" : ""}${found.length > LISTED ? `; the first ${LISTED} are listed` : ""}.</p>`}
      ${hits?.length ? html`<ul class="findings" tabindex="0" aria-label="Hits">${[...found, ...hits.filter(({ error }) => error)].slice(0, LISTED).map(line)}</ul>` : nothing}`;
  }
}

define("romlens-search", SearchPanel);
