import { html, nothing, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";
import type { EditedRom, Picture, Replacement } from "../api/public.js";
import { define, Part } from "./base.js";
import { saveBlob } from "./save.js";
import { sentence, size } from "./text.js";
import { figure, filePicker, inputValue, notice, waiting } from "./widgets.js";

/** Puts PNGs in place of a ROM's pictures. Its host keeps it, so that several can go into one ROM. */
class ReplacePanel extends Part {
  @property({ attribute: false }) path = "";
  @state() private busy = false;
  @state() private made: { edited: EditedRom; originals: Picture[] } | undefined;
  private replacements: Replacement[] = [];
  private bytesPerTile: number | undefined;
  private png: Blob | undefined;

  private async make(replacements: Replacement[]): Promise<void> {
    const { lens } = this.session;
    Object.assign(this, { busy: true, fault: undefined });
    try {
      const edited = replacements.length > 0 ? await lens.replace(replacements) : undefined;
      const originals = await Promise.all(replacements.map(({ path }) => lens.preview(path)));
      Object.assign(this, { replacements, made: edited && { edited, originals } });
    } catch (error) {
      this.fail(error);
    } finally {
      this.busy = false;
    }
  }

  private without(path: string): Replacement[] {
    return this.replacements.filter((other) => other.path !== path);
  }

  private take(png: Blob | undefined): void {
    const { path, bytesPerTile } = this;
    this.png = png;
    if (png && !this.busy) this.make([{ path, png, bytesPerTile }, ...this.without(path)]);
  }

  protected override readonly inputs = ["path"];

  protected override async load(): Promise<void> {
    this.png = undefined;
  }

  override render(): TemplateResult {
    const { made, busy } = this;
    const setBudget = (event: Event) => {
      this.bytesPerTile = Number(inputValue(event)) || undefined;
      this.take(this.png);
    };
    const shown = (outcome: EditedRom["outcomes"][number], n: number) => html`<div class="toolbar">
        <b>${outcome.path}</b><span class="outcome">${size(outcome.size)} of ${size(outcome.budget)} · PSNR ${outcome.psnr.toFixed(2)} dB</span>
        <button ?disabled=${busy} @click=${() => this.make(this.without(outcome.path))}>Undo</button>
      </div>
      ${outcome.notes.map((note) => html`<div class="notice needs"><p>${sentence(note)}.</p></div>`)}
      <div class="figures">${figure(made?.originals[n] as Picture, "In the ROM")}${figure(outcome.source, "Your PNG")}${figure(outcome.result, "Result")}</div>`;
    return html`<div class="toolbar">
        ${busy ? nothing : filePicker(`Choose a PNG for ${this.path}…`, ([png]) => this.take(png), "image/png")}
        <label class="option">Bytes per tile <input type="number" min="1" max="16384" placeholder="as before" ?disabled=${busy} @change=${setBudget}></label>
      </div>
      ${notice(this.session, this.fault)}${busy ? waiting("Encoding…") : nothing}
      ${made?.edited.outcomes.map(shown)}
      ${
        made &&
        html`<div class="toolbar">
        <button class="primary" ?disabled=${busy} @click=${() => saveBlob(made.edited.rom, made.edited.rom.name)}>Save new ROM</button>
        <button ?disabled=${busy} @click=${() => saveBlob(made.edited.patch, made.edited.patch.name)}>Save BPS patch</button>
        <span class="label">Your file is not changed. To add another picture, close this and go to it. The output has not been run on a console or emulator.</span>
      </div>`
      }`;
  }
}

define("romlens-replace", ReplacePanel);
