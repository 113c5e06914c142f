import { html, nothing, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";
import { define, Part } from "./base.js";
import { count, hex, parentOf } from "./text.js";
import "./tree.js";
import { Virtual } from "./virtual.js";
import { inputValue, link, notice, stepByKey } from "./widgets.js";

/** The tree, with a box that finds any of its names as they are typed. */
class Finder extends Part {
  @property({ attribute: false }) path = "";
  @state() private query = "";
  @state() private found: string[] | undefined;
  @state() private active = 0;
  /** One line for each node: its path, a tab and its label. It is fetched when the box is first used. */
  private catalogue: Promise<{ lines: string[]; folded: string[] }> | undefined;
  private readonly virtual = new Virtual(this);
  protected override readonly inputs = ["query"];

  private lines(): NonNullable<typeof this.catalogue> {
    this.catalogue ??= this.session.lens.pool
      .call("catalogue", [])
      .then((text) => ({ lines: text.split("\n"), folded: text.toLowerCase().split("\n") }));
    return this.catalogue;
  }

  protected override async load(signal: AbortSignal): Promise<void> {
    const words = this.query
      .toLowerCase()
      .replaceAll("\\", "/")
      .split(/[\s*]+/)
      .filter(Boolean);
    const { lines = [], folded = [] } = words.length > 0 ? await this.lines() : {};
    if (signal.aborted) return;
    this.found =
      words.length > 0 ? lines.filter((_, n) => words.every((word) => folded[n]?.includes(word))) : undefined;
    this.active = 0;
    this.virtual.reveal(0);
  }

  /** What was typed, if it may be an address in the console's memory, as a crash report gives one. */
  private get address(): number | undefined {
    const [, digits] = this.query.trim().match(/^(?:0x|\$|(?=[\da-f]{6}))([\da-f]{1,8})$/i) ?? [];
    return digits === undefined ? digits : Number.parseInt(digits, 16);
  }

  /** Where to go on from here, since only names that need no look into files are found. */
  private elsewhere(): TemplateResult | typeof nothing {
    const { address, session } = this;
    if (address !== undefined)
      return html`<p class="label">${link(session, { path: "", address }, `Go to address 0x${hex(address)}`)}</p>`;
    return this.found?.length === 0 ? html`<p class="label">Search, at the top, also looks inside files.</p>` : nothing;
  }

  private onKey(event: KeyboardEvent): void {
    const [path] = this.found?.[this.active]?.split("\t") ?? [];
    const to = /Home|End/.test(event.key)
      ? undefined
      : stepByKey(event.key, this.active, { page: this.virtual.page, last: (this.found?.length ?? 1) - 1 });
    if (path === undefined) {
      if (event.key === "Enter" && this.address !== undefined) this.session.go({ path: "", address: this.address });
      return;
    }
    if (to !== undefined) {
      this.active = to;
      this.virtual.reveal(to);
    } else if (event.key === "Enter") this.session.go({ path });
    else return;
    event.preventDefault();
  }

  private row(line: string, index: number): TemplateResult {
    const [path = "", label] = line.split("\t");
    const choose = () => {
      this.active = index;
      this.session.go({ path });
    };
    return html`<div class="row" role="option" id=${index === this.active ? "found-active" : nothing} title=${path} data-path=${path}
      aria-selected=${index === this.active} @click=${choose}>
      <span class="name">${label || path.split("/").at(-1)}</span><span class="label">${label ? path : parentOf(path)}</span>
    </div>`;
  }

  override render(): TemplateResult {
    const { found, session } = this;
    const rows =
      found?.length &&
      this.virtual.render(found.length, 28, (first, end) =>
        found.slice(first, end).map((line, n) => this.row(line, first + n)),
      );
    const active =
      rows && this.active >= this.virtual.first && this.active < this.virtual.end ? "found-active" : nothing;
    return html`<input type="search" placeholder="Name or address" aria-label="Find by name or address" spellcheck="false" role="combobox"
        aria-expanded=${Boolean(rows)} aria-controls=${rows ? "found" : nothing} aria-activedescendant=${active}
        @focus=${() => this.attempt(this.lines())} @keydown=${this.onKey} @input=${(event: Event) => Object.assign(this, { query: inputValue(event) })}>
      ${notice(session, this.fault)}
      ${found && html`<p class="label" role="status">${count(found.length, "match", "matches")}</p>`}
      ${this.elsewhere()}
      ${rows ? html`<div id="found" class="scroller rows found" role="listbox" aria-label="Matches" tabindex="0" ${this.virtual.attach} @keydown=${this.onKey}>${rows}</div>` : nothing}
      <romlens-tree class="view" ?hidden=${found !== undefined} .session=${session} .path=${this.path}></romlens-tree>`;
  }
}

define("romlens-finder", Finder);
