import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";
import type { Description, Field, Form, OptionSpec, Span } from "../api/public.js";
import { define, Part } from "./base.js";
import { fieldAt } from "./hex-view.js";
import { icon } from "./icons.js";
import "./replace.js";
import { canPickFolder, copyPicture, saveAll, saveNode } from "./save.js";
import { hex, kindName, sentence, size } from "./text.js";
import { inputValue, link, menu } from "./widgets.js";

const FORM_NAMES: Partial<Record<Form, string>> = {
  raw: "Bytes",
  sheet: "Sprite sheet",
  txt: "Text",
  toml: "overlays.toml",
  wikitext: "Wikitext",
};

const BULK_FORMS: [Form, string][] = [
  ["sheet", "Sprite sheets"],
  ["apng", "Animations as APNG"],
  ["gif", "Animations as GIF"],
  ["elf", "Overlays as ELF"],
  ["wav", "Sounds as WAV"],
  ["pss", "Movies as PSS"],
  ["m2v", "Movies as M2V"],
  ["txt", "Text as UTF-8"],
  ["csv", "Tables as CSV"],
];

/** A node's exports, options and fields. */
class Details extends Part {
  @property({ attribute: false }) description!: Description;
  @property({ attribute: false }) selection: Span | undefined;
  @property({ attribute: false }) set: Record<string, string> = {};
  @property({ attribute: false }) change: (set: Record<string, string>) => void = () => {};
  @state() private intoFolder = false;
  @state() private replaceable = false;
  protected override readonly inputs = ["description"];

  protected override async load(signal: AbortSignal): Promise<void> {
    const { path, picture } = this.description;
    this.replaceable = picture !== undefined && (await this.session.lens.pool.call("replaceable", [path], { signal }));
  }

  protected override updated(changed: PropertyValues): void {
    if (changed.has("selection")) this.querySelector(".fields .current")?.scrollIntoView({ block: "nearest" });
  }

  private exports(): TemplateResult {
    const { session, set } = this;
    const { path, forms, container, gallery, picture } = this.description;
    const one = (form: Form, index: number) =>
      html`<button class=${index === 0 && !(container && (form === "raw" || form === "wikitext")) ? "primary" : ""} data-form=${form} @click=${() => saveNode(session, path, form, set)}>
        ${index === 0 ? icon("download") : nothing}${FORM_NAMES[form] ?? form.toUpperCase()}
      </button>`;
    const all = (form: Form, text: string) =>
      html`<button class=${form === "png" && !picture ? "primary" : ""} data-all=${form} @click=${() => saveAll(session, path, { as: form, set }, this.intoFolder)}>
        ${icon("download")}${text}
      </button>`;
    const choose = (to: string) => Object.assign(this, { intoFolder: to === "folder" });
    const destination = canPickFolder
      ? html`<label class="option">Into${menu(
          "Into",
          this.intoFolder ? "folder" : "zip",
          [
            ["zip", "A ZIP archive"],
            ["folder", "A folder"],
          ],
          choose,
        )}</label>`
      : nothing;
    const saveOthers = (form: string) => {
      saveAll(session, path, { as: form as Form, set }, this.intoFolder);
      (this.querySelector(".buttons select") as HTMLSelectElement).value = "";
    };
    const others = menu("Save all in another form", "", [["", "Another form…"], ...BULK_FORMS], saveOthers);
    return html`${forms.length > 0 ? html`<h3>Save this</h3><div class="buttons">${forms.map(one)}${picture && html`<button @click=${() => copyPicture(session, path, set)}>Copy picture</button>`}</div>` : nothing}
      ${container ? html`<h3>Save what it holds</h3>${destination}<div class="buttons">${gallery ? all("png", "All pictures") : nothing}${all("raw", "All files")}${others}</div>` : nothing}`;
  }

  private option({ name, label, choices, default: initial }: OptionSpec): TemplateResult {
    const value = this.set[name] ?? initial;
    const change = (value: string) => this.change({ ...this.set, [name]: value });
    if (choices.length === 2 && choices.includes("on") && choices.includes("off")) {
      const toggle = () => change(value === "on" ? "off" : "on");
      return html`<label class="option">${label}<input type="checkbox" .checked=${value === "on"} @change=${toggle}></label>`;
    }
    const typed = html`<input .value=${value} spellcheck="false" @change=${(event: Event) => change(inputValue(event))}>`;
    return html`<label class="option">${label}${
      choices.length
        ? menu(
            label,
            value,
            choices.map((choice) => [choice, choice]),
            change,
          )
        : typed
    }</label>`;
  }

  private field(field: Field, current: Field | undefined): TemplateResult {
    const { name, value, span } = field;
    const show = () => this.session.select(span, true);
    return html`<tr class=${field === current ? "current" : ""}>
      <th scope="row">${field.colour && html`<span class="swatch" style="background:${field.colour}"></span> `}${span ? html`<button class="plain" title="Show the bytes at 0x${hex(span.start)}" @click=${show}>${name}</button>` : name}</th>
      <td>${field.link ? link(this.session, field.link, value) : value}</td>
    </tr>`;
  }

  override render(): TemplateResult {
    const { description, selection } = this;
    const { name, label, picture, warnings, options, fields } = description;
    const facts = [
      sentence(kindName(description)),
      picture && `${picture.width} × ${picture.height}`,
      picture?.format !== description.kind && picture?.format,
      description.size > 0 && size(description.size),
    ];
    const current =
      fields.find(({ span }) => span && span === selection) ?? (selection && fieldAt(fields, selection.start));
    return html`<h2>${label ?? (/^\d+$/.test(name) ? `${sentence(kindName(description))} ${name}` : name)}</h2>
      <p class="label">${facts.filter(Boolean).join(" · ")}</p>
      ${warnings.map((warning) => html`<div class="notice needs">${icon("warning")}<p>${sentence(warning)}.</p></div>`)}
      ${this.exports()}
      ${this.replaceable ? html`<h3>Edit</h3><div class="buttons"><button @click=${this.session.replace}>Replace picture…</button></div>` : nothing}
      ${options.length > 0 ? html`<h3>Options</h3>${options.map((option) => this.option(option))}` : nothing}
      ${fields.length > 0 ? html`<h3>Fields</h3><table class="fields"><tbody>${fields.map((field) => this.field(field, current))}</tbody></table>` : nothing}`;
  }
}

define("romlens-details", Details);
