import { html, type nothing, type TemplateResult } from "lit";
import { state } from "lit/decorators.js";
import type { Mark, Preview } from "../api/public.js";
import { define, View } from "./base.js";
import "./stage.js";
import { count } from "./text.js";
import { notice, waiting } from "./widgets.js";

/** One node's picture. */
class PictureView extends View {
  @state() private shown: { path: string; picture: Preview; marks: Mark[] } | undefined;

  protected override async load(signal: AbortSignal): Promise<void> {
    const { path, set, session } = this;
    const [picture, marks] = await Promise.all([
      session.lens.preview(path, { set, signal }),
      session.lens.marks(path, { set, signal }),
    ]);
    this.shown = { path, picture, marks };
  }

  override render(): TemplateResult | typeof nothing {
    if (this.fault) return notice(this.session, this.fault);
    if (!this.shown) return waiting("Decoding…");
    const { picture, marks, path } = this.shown;
    const [first, ...others] = picture.faults;
    const more = others.length > 0 ? ` and ${count(others.length, "more fault")}` : "";
    const fault = first && {
      ...first,
      message: `The striped area is not part of the picture. It marks ${first.message}${more}`,
    };
    return html`${notice(this.session, fault)}
      <romlens-stage class="view" data-path=${path} aria-busy=${path !== this.path} .picture=${picture} .marks=${marks} .follow=${this.session.go}></romlens-stage>`;
  }
}

define("romlens-picture", PictureView);
