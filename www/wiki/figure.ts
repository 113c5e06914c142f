import { css, html, LitElement, nothing, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import type { Description, Lens, Picture } from "../api/public.js";
import { define } from "../ui/base.js";
import { pixels } from "../ui/pixels.js";
import { RomLens } from "../ui/rom-lens.js";
import { saveThroughStorage } from "../ui/save.js";
import type { Session } from "../ui/session.js";
import { Tasks } from "../ui/tasks.js";
import { VIEWS } from "../ui/views.js";
import { filePicker } from "../ui/widgets.js";
import { choice, choose } from "./choice.js";

const NO_OPTIONS = {};
const gameName = (text: string) => text.toLowerCase().trim().replace(/ 1$/, "");

/** A game may be named with its region, as in `Mario Party 2 (USA)`, or without. */
function isGame({ root }: Lens, game: string): boolean {
  const label = root.label ?? "";
  return !game || [label, label.split(" (")[0] ?? ""].map(gameName).includes(gameName(game));
}

/** One node of the reader's own file, in an article. */
class Figure extends LitElement {
  static override styles = [
    RomLens.styles,
    css`:host { height: auto; max-width: 100%; margin: 8px 0; } .app { height: auto; } .app > canvas { align-self: center; max-width: 100%; image-rendering: pixelated; }
      .app > .view { flex: none; height: 360px; } .toolbar > span { flex: 1; }`,
  ];

  @property() path = "";
  @property() game = "";
  @state() private shown: { session: Session; description: Description; picture: Picture | undefined } | undefined;
  @state() private message = "";
  private readonly tasks = new Tasks(this);
  private readonly onChoice = () => this.show(this.path);

  override connectedCallback(): void {
    super.connectedCallback();
    choice.addEventListener("change", this.onChoice);
    this.onChoice();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    choice.removeEventListener("change", this.onChoice);
  }

  private async show(path: string): Promise<void> {
    const chosen = choice.lens;
    if (!chosen) return;
    Object.assign(this, { shown: undefined, message: "Reading…" });
    try {
      const lens = await chosen;
      if (!isGame(lens, this.game))
        throw new Error(`This figure is from ${this.game}, but your file is ${lens.root.label ?? lens.root.name}.`);
      const description = await lens.describe(path);
      const picture = description.picture && (await lens.picture(path));
      const supply = () => this.tasks.tell("Choose that file together with the game's, or use the inspector.", true);
      const go: Session["go"] = (place) => place.address === undefined && this.show(place.path);
      const session = { lens, go, supply, select() {}, saveLarge: saveThroughStorage, run: this.tasks.run };
      if (chosen === choice.lens)
        Object.assign(this, { shown: { session, description, picture }, message: description.error?.message ?? "" });
    } catch (error) {
      if (chosen === choice.lens) this.message = (error as Error).message;
    }
  }

  override render(): TemplateResult {
    const { shown, message } = this;
    const caption = shown?.description.label ?? shown?.description.path ?? this.path;
    const invitation = `${this.path} is shown from your own ${this.game || "game"} file. It is not uploaded.`;
    const view = shown && VIEWS.find(({ suits }) => suits(shown.description));
    const content = shown?.picture
      ? html`<canvas role="img" aria-label=${caption} ${pixels(shown.picture)}></canvas>`
      : shown && keyed(shown, view?.render({ ...shown, set: NO_OPTIONS, selection: undefined }));
    return html`<div class="app">${content}
      <div class="toolbar"><span role="status">${message || (shown ? caption : invitation)}</span>
        ${shown && shown.description.path.toLowerCase() !== this.path.toLowerCase() ? html`<button @click=${this.onChoice}>Back</button>` : nothing}
        ${filePicker(choice.lens ? "Another file…" : "Choose your file…", choose)}</div>
      ${this.tasks.render()}
    </div>`;
  }
}

define("romlens-figure", Figure);
