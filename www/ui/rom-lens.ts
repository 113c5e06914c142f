import { html, LitElement, nothing, type TemplateResult, unsafeCSS } from "lit";
import { property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import {
  type Fault,
  type FileInput,
  type Input,
  type Lens,
  type OpenOptions,
  open,
  type Progress,
  preload,
} from "../api/index.js";
import "./compare.js";
import type { ComparePanel } from "./compare.js";
import "./search.js";
import type { Part } from "./base.js";
import { dialog, reportBody } from "./dialogs.js";
import { droppedFiles } from "./dropped.js";
import { icon } from "./icons.js";
import "./inspector.js";
import type { Inspector } from "./inspector.js";
import { locations } from "./memory-view.js";
import { saveThroughStorage } from "./save.js";
import type { Place, SaveLarge, Session } from "./session.js";
import { Tasks } from "./tasks.js";
import { hex, sentence } from "./text.js";
import { type Sample, welcome } from "./welcome.js";

/** The `detail` of a `romlens-select` event. */
export interface SelectDetail {
  path: string;
  /** A place in the node's bytes, if one was asked for. */
  offset: number | undefined;
  /** True when a file has just opened, so that a host's history should not grow. */
  replaces: boolean;
}

/** The whole inspector. It fires `romlens-open` when a file has opened, and `romlens-select` when it shows another node. */
export class RomLens extends LitElement {
  /** @internal */
  static override styles = unsafeCSS(STYLES);

  /** The node that is shown, or that will be once a file is open. */
  @property({ reflect: true }) path = "";
  /** A place in that node's bytes. */
  @property({ type: Number }) offset: number | undefined;
  /** Files that the first screen offers to fetch and open. */
  @property({ attribute: false }) samples: Sample[] = [];
  /** Whether the element is the whole page, and so has its main landmark and first heading. */
  @property({ type: Boolean }) standalone = false;
  /** Takes downloads that are too large for memory. By default they go through the browser's private storage. */
  saveLarge: SaveLarge | undefined;
  @state() private session: Session | undefined;
  @state() private opening: string | undefined;
  @state() private problem: string | undefined;
  @state() private status: string | undefined;
  @state() private modal: { title: string; body: unknown } | undefined;
  @state() private dragging = false;
  private readonly tasks = new Tasks(this);
  private source: { input: Input; options: OpenOptions } | undefined;
  private attempts = 0;
  private hasAsked = false;
  /** The dialogs that keep their results while the file is open. */
  private readonly panels = new Map<string, Part>();
  /** What to do with the files that the extra file input gives next. */
  private onExtra: ((files: File[]) => void) | undefined;

  /** The opened file, for the JavaScript API. */
  get lens(): Lens | undefined {
    return this.session?.lens;
  }

  /** Whether the user has not yet begun to choose or open a file. */
  get isIdle(): boolean {
    return this.attempts === 0 && !this.hasAsked && !this.opening;
  }

  /** Opens files as if the user had chosen them. A failure is shown, not thrown. */
  async open(input: Input, options: OpenOptions = {}): Promise<void> {
    const attempt = ++this.attempts;
    // A FileList is live, and its input may be cleared before it is read.
    const files = input instanceof FileList ? Array.from(input) : input;
    const keepsPlace = !this.session || files === this.source?.input;
    Object.assign(this, {
      opening: (Array.isArray(files) && files.length === 1 && files[0].name) || "the files",
      problem: undefined,
    });
    try {
      const name = this.opening;
      const onProgress = ({ done, total }: Progress) => {
        if (attempt === this.attempts) this.opening = `${name} (${Math.floor((100 * done) / total)}%)`;
      };
      const lens = await open(files, { ...options, lenient: true, onProgress });
      const place = await this.firstPlace(lens, keepsPlace);
      if (attempt !== this.attempts) return lens.close();
      this.close();
      this.source = { input: files, options };
      this.session = this.sessionFor(lens);
      lens.pool.onReading = (progress) => this.tasks.showReading(progress);
      this.go(place, true);
      this.dispatchEvent(new CustomEvent("romlens-open", { detail: { input: files }, bubbles: true, composed: true }));
      this.identify(lens);
      if (lens.sequential)
        this.tasks.tell(
          "This is inside a compressed ZIP, so the first look at each part is slow. Unpack it for speed.",
        );
    } catch (error) {
      if (attempt !== this.attempts) return;
      this.problem = (error as Error).message;
      if (this.session) this.tasks.tell(this.problem, true);
    } finally {
      if (attempt === this.attempts) this.opening = undefined;
    }
  }

  /** Closes the file and gives back its memory. */
  close(): void {
    this.tasks.cancelAll();
    this.tasks.tell(undefined);
    this.lens?.close();
    (this.panels.get("Compare") as ComparePanel | undefined)?.forget();
    this.panels.clear();
    this.session = this.source = this.status = this.modal = undefined;
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    // An element that is only being moved is back in the page by then.
    setTimeout(() => this.isConnected || this.close());
  }

  /** The place that was asked for before the file was chosen, if the file has it. */
  private async firstPlace(lens: Lens, keepsPlace: boolean): Promise<Place> {
    const { path, offset } = this;
    const exists = keepsPlace && path && (await lens.pool.call("entries", [[path]]).catch(() => undefined));
    return exists ? { path, offset } : { path: lens.home };
  }

  /** Whether a dump is known takes a hash of all of it, so it waits for the first pictures. */
  private async identify(lens: Lens): Promise<void> {
    await new Promise((resolve) => setTimeout(resolve, 400));
    const root = await lens.pool.call("describe", [""], { background: true }).catch(() => undefined);
    if (this.lens === lens) this.status = root?.status;
  }

  private go({ path, offset }: Place, replaces = false): void {
    Object.assign(this, { path, offset, modal: undefined });
    const detail: SelectDetail = { path, offset, replaces };
    this.dispatchEvent(new CustomEvent("romlens-select", { detail, bubbles: true, composed: true }));
  }

  private async goToAddress(address: number): Promise<void> {
    const { session } = this;
    const found = (await session?.lens.locate(address).catch(() => [])) ?? [];
    const [only] = found;
    if (found.length === 1 && only?.link) this.go(only.link);
    else if (session && only)
      this.modal = { title: `What may be at 0x${hex(address)}`, body: locations(session, found) };
    else this.tasks.tell(`Nothing that is open is loaded at 0x${hex(address)}.`, true);
  }

  private sessionFor(lens: Lens): Session {
    return {
      lens,
      go: (place) => (place.address === undefined ? this.go(place) : this.goToAddress(place.address)),
      saveLarge: (stream, name) => (this.saveLarge ?? saveThroughStorage)(stream, name),
      select: (span, show) => this.renderRoot.querySelector<Inspector>("romlens-inspector")?.select(span, show),
      supply: (fault) => this.askFor((files) => this.supply(fault, files)),
      replace: () => this.showPanel("Replace"),
      run: this.tasks.run,
    };
  }

  private supply({ needs }: Fault, files: FileInput[]): void {
    if (!this.source) return;
    const { input, options } = this.source;
    this.open(
      input,
      needs === "key"
        ? { ...options, key: files[0] }
        : {
            ...options,
            with: [...files, ...(options.with ?? [])].slice(0, this.lens?.root.container ? undefined : files.length),
          },
    );
  }

  private pick(input: "files" | "folder" | "extra"): void {
    this.renderRoot.querySelector<HTMLInputElement>(`#${input}`)?.click();
    this.hasAsked = true;
    preload().catch(() => {});
  }

  private askFor(then: (files: File[]) => void): void {
    this.onExtra = then;
    this.pick("extra");
  }

  private onChosen(event: Event): void {
    const input = event.target as HTMLInputElement;
    const files = Array.from(input.files ?? []);
    input.value = "";
    if (files.length === 0) return;
    if (input.id === "extra") this.onExtra?.(files);
    else this.open(files);
  }

  private async onDrag(event: DragEvent): Promise<void> {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    this.dragging = event.type === "dragover";
    if (event.type === "drop") this.open(await droppedFiles(event.dataTransfer).catch(() => []));
  }

  private async trySample({ url, label }: Sample): Promise<void> {
    this.opening = label.toLowerCase();
    const response = await fetch(url).catch(() => undefined);
    if (response?.ok) await this.open([new File([await response.blob()], url.split("/").at(-1) ?? url)]);
    else
      Object.assign(this, {
        opening: undefined,
        problem: "The sample could not be loaded. Check the connection and try again.",
      });
  }

  private verify(session: Session): void {
    session.run("Verifying", async (job) => {
      this.modal = { title: "Verify", body: reportBody(session, await session.lens.verify("", job)) };
      return undefined;
    });
  }

  private showPanel(title: string): void {
    const panel = this.panels.get(title) ?? (document.createElement(`romlens-${title.toLowerCase()}`) as Part);
    this.panels.set(title, Object.assign(panel, { session: this.session, path: this.path }));
    this.modal = { title, body: panel };
  }

  private bar(session: Session): TemplateResult {
    const { name, label } = session.lens.root;
    return html`<div class="identity">
        <b>${this.opening ? `Opening ${this.opening}…` : (label ?? name)}</b>
        ${this.status && html`<span class="badge" title=${sentence(this.status)}>${sentence(this.status)}</span>`}
      </div>
      <button id="search" title="Find text, bytes or names inside every file" @click=${() => this.showPanel("Search")}>${icon("search")}<span>Search</span></button>
      <button id="compare" title="List what differs from another file or node" @click=${() => this.showPanel("Compare")}>${icon("compare")}<span>Compare</span></button>
      <button id="verify" title="Decode everything and list each fault" @click=${() => this.verify(session)}>${icon("check")}<span>Verify</span></button>
      <button title="Open other files" @click=${() => this.pick("files")}>${icon("folder")}<span>Open…</span></button>`;
  }

  /** @internal */
  override render(): TemplateResult {
    const { session, standalone, modal, opening, problem, samples } = this;
    const first = () =>
      welcome({
        opening,
        problem,
        samples,
        choose: (what) => this.pick(what),
        trySample: (sample) => this.trySample(sample),
      });
    return html`<div class="app ${this.dragging ? "dragging" : ""}" role=${standalone ? "main" : "region"} aria-label="romlens"
      @dragover=${this.onDrag} @dragleave=${this.onDrag} @drop=${this.onDrag}>
      <div class="bar">
        <span class="brand" role=${standalone ? "heading" : nothing} aria-level=${standalone ? 1 : nothing}>${icon("lens")}<span>romlens</span></span>
        ${session && this.bar(session)}
      </div>
      ${session ? keyed(session, html`<romlens-inspector .session=${session} .path=${this.path ?? ""} .offset=${this.offset ?? undefined}></romlens-inspector>`) : first()}
      <input id="files" type="file" multiple hidden @change=${this.onChosen}>
      <input id="folder" type="file" webkitdirectory hidden @change=${this.onChosen}>
      <input id="extra" type="file" multiple hidden @change=${this.onChosen}>
      ${this.tasks.render()}
      ${modal && dialog(modal.title, modal.body, () => Object.assign(this, { modal: undefined }))}
    </div>`;
  }
}
