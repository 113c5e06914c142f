import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";
import { collect } from "../api/jobs.js";
import type { Description, Span } from "../api/public.js";
import { define, Part } from "./base.js";
import "./details.js";
import { icon } from "./icons.js";
import { parentOf, trail } from "./text.js";
import "./finder.js";
import { VIEWS } from "./views.js";
import { iconButton, link, notice, waiting } from "./widgets.js";

const PANES = ["Tree", "View", "Details"] as const;
const SMALL = 8 << 20;
const NO_OPTIONS: Record<string, string> = {};

/** The three panes: the tree, the view of one node, and its details. */
export class Inspector extends Part {
  @property({ attribute: false }) path = "";
  @property({ attribute: false }) offset: number | undefined;
  @state() private description: Description | undefined;
  @state() private view = "";
  @state() private selection: Span | undefined;
  /** The one pane that a narrow screen shows. */
  @state() private pane: (typeof PANES)[number] = "View";
  /** The options that the user has set. One that several nodes take carries over between them. */
  private chosen: Record<string, string> = {};
  @state() private set = NO_OPTIONS;
  /** The view that the user last chose for each kind of node. */
  private readonly preferred = new Map<string, string>();
  protected override readonly inputs = ["path", "offset"];

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("session")) this.description = undefined;
    super.willUpdate(changed);
  }

  protected override async load(signal: AbortSignal): Promise<void> {
    const { path, offset, session } = this;
    const description = await session.lens.describe(path, { signal });
    let view = await this.firstView(description, signal);
    if (offset !== undefined && view !== "Table") view = "Bytes";
    Object.assign(this, {
      description,
      view,
      pane: "View",
      selection: offset === undefined ? offset : { start: offset, length: 1 },
    });
    this.choose({});
    // The path was typed in another case.
    if (description.path !== path) session.go({ path: description.path, offset });
  }

  private async firstView(description: Description, signal: AbortSignal): Promise<string> {
    const names = VIEWS.filter((view) => view.suits(description)).map(({ name }) => name);
    const preferred = this.preferred.get(description.kind);
    if (preferred && names.includes(preferred)) return preferred;
    if (names[0] !== "Gallery") return names[0] ?? "";
    const some = await this.session.lens.list(description.path, { count: 12, signal }).catch(() => []);
    if (some.some(({ picture }) => picture)) return "Gallery";
    // In one small file, such as a character's pack, the pictures may lie further down.
    if (
      description.forms.includes("raw") &&
      description.size < SMALL &&
      some.length < 12 &&
      some.every(({ kind, size }) => kind !== "folder" && size < SMALL)
    ) {
      const found = await collect(this.session.lens.gather(description.path, "png", { signal })).catch(() => []);
      if (found.flat().some(({ picture }) => picture)) return "Gallery";
    }
    return "List";
  }

  select(span: Span | undefined, show = false): void {
    this.selection = span;
    if (show) Object.assign(this, { view: "Bytes", pane: "View" });
  }

  private readonly choose = (set: Record<string, string>): void => {
    this.chosen = { ...this.chosen, ...set };
    const taken = Object.entries(this.chosen).filter(([name]) =>
      this.description?.options.some((option) => option.name === name),
    );
    this.set = taken.length > 0 ? Object.fromEntries(taken) : NO_OPTIONS;
  };

  private async neighbour(by: number): Promise<void> {
    const siblings = await this.session.lens.list(parentOf(this.path), { quick: true });
    const next = siblings.at((siblings.findIndex(({ path }) => path === this.path) + by) % siblings.length);
    if (next) this.session.go(next);
  }

  private heading(): TemplateResult {
    const { session, path } = this;
    const crumb = (to: string) => {
      const name = to.split("/").at(-1) || session.lens.root.name;
      return html`<li>${to ? icon("chevron") : nothing}${to === path ? html`<b aria-current="page">${name}</b>` : link(session, { path: to }, name)}</li>`;
    };
    return html`<nav aria-label="Path"><ol>${["", ...trail(path)].map(crumb)}</ol></nav>
      <div class="joined" ?hidden=${path === ""}>
        ${iconButton("back", "Previous", () => this.attempt(this.neighbour(-1)))}${iconButton("chevron", "Next", () => this.attempt(this.neighbour(1)))}
      </div>`;
  }

  private content(description: Description): TemplateResult {
    const views = VIEWS.filter((view) => view.suits(description));
    const current = views.find(({ name }) => name === this.view) ?? views[0];
    const tab = ({ name }: { name: string }) => {
      const click = () => {
        this.view = name;
        this.preferred.set(description.kind, name);
      };
      return html`<button aria-pressed=${name === current?.name} data-view=${name} @click=${click}>${name}</button>`;
    };
    const { session, set, selection } = this;
    const nothingToSee = description.error
      ? nothing
      : html`<p class="empty">${description.kind === "folder" ? "This is empty." : "All that is known of this is in its details."}</p>`;
    return html`<div class="tabs" role="group" aria-label="Views">${views.map(tab)}</div>
      ${current?.name === "Picture" ? nothing : notice(session, description.error ?? description.wants)}
      ${current?.render({ session, description, set, selection }) ?? nothingToSee}`;
  }

  override render(): TemplateResult {
    const { session, description, fault } = this;
    const paneButton = (pane: (typeof PANES)[number]) =>
      html`<button aria-pressed=${pane === this.pane} @click=${() => Object.assign(this, { pane })}>${pane}</button>`;
    return html`<div class="panes" data-pane=${this.pane}>
        <nav class="side" aria-label="Tree"><romlens-finder .session=${session} .path=${this.path}></romlens-finder></nav>
        <section class="middle" aria-label="View">
          <div class="heading">${this.heading()}</div>
          ${fault ? notice(session, fault) : description ? this.content(description) : waiting("Reading…")}
        </section>
        <section class="details" aria-label="Details" tabindex="0">
          ${description && !fault ? html`<romlens-details .session=${session} .description=${description} .selection=${this.selection} .set=${this.set} .change=${this.choose}></romlens-details>` : nothing}
        </section>
      </div>
      <div class="pane-switch" role="group" aria-label="Panes">${PANES.map(paneButton)}</div>`;
  }
}

define("romlens-inspector", Inspector);
