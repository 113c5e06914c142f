import { html, type nothing, type TemplateResult } from "lit";
import { state } from "lit/decorators.js";
import type { Description, Mark, Preview } from "../api/public.js";
import { define, View } from "./base.js";
import "./stage.js";
import type { Place } from "./session.js";
import { count, kindName, sentence } from "./text.js";
import { link, notice, waiting } from "./widgets.js";

/** One node's picture. */
class PictureView extends View {
  @state() private shown: { path: string; picture: Preview; marks: Mark[] } | undefined;
  @state() private peeked: Description | undefined;

  protected override async load(signal: AbortSignal): Promise<void> {
    const { path, set, session } = this;
    this.peeked = undefined;
    const [picture, marks] = await Promise.all([
      session.lens.preview(path, { set, signal }),
      session.lens.marks(path, { set, signal }),
    ]);
    this.shown = { path, picture, marks };
  }

  /** What has no picture of its own, such as a board's space, shows its fields without leaving this one. */
  private readonly follow = async (place: Place): Promise<void> => {
    const target = await this.session.lens.describe(place.path).catch(() => undefined);
    if (target && !target.picture && !target.error) this.peeked = target;
    else this.session.go(place);
  };

  private fields(peeked: Description): TemplateResult {
    const title = `${sentence(kindName(peeked))} ${peeked.name}${peeked.label ? `: ${peeked.label}` : ""}`;
    return html`<p class="readout peeked" role="status">
      ${link(this.session, peeked, title)}${peeked.fields.map(({ name, value }) => html`<span><span class="label">${name}</span> ${value}</span>`)}
    </p>`;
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
      <romlens-stage class="view" data-path=${path} aria-busy=${path !== this.path} .picture=${picture} .marks=${marks} .follow=${this.follow}></romlens-stage>
      ${this.peeked && this.fields(this.peeked)}`;
  }
}

define("romlens-picture", PictureView);
