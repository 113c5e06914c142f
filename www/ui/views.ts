// Which views a node has. They follow from its forms, so a new format needs no change here.
import { html, type TemplateResult } from "lit";
import type { Description, Span } from "../api/public.js";
import "./files-view.js";
import "./gallery.js";
import "./hex-view.js";
import "./memory-view.js";
import "./picture-view.js";
import "./player.js";
import "./sound-view.js";
import "./table-view.js";
import "./text-view.js";
import type { Session } from "./session.js";

export interface Shown {
  session: Session;
  description: Description;
  set: Record<string, string>;
  selection: Span | undefined;
}

export interface ViewKind {
  name: string;
  suits(description: Description): boolean;
  render(shown: Shown): TemplateResult;
}

const has = (form: Description["forms"][number]) => (description: Description) => description.forms.includes(form);

const player = ({ session, description: { path }, set }: Shown) =>
  html`<romlens-player .session=${session} .path=${path} .set=${set}></romlens-player>`;

const table = ({ session, description: { path }, set, selection }: Shown) =>
  html`<romlens-table .session=${session} .path=${path} .set=${set} .offset=${selection?.start}></romlens-table>`;

/** In the order of their tabs. A container's table or animation comes after its children, as it only adds to them. */
export const VIEWS: ViewKind[] = [
  {
    name: "Picture",
    suits: has("png"),
    render: ({ session, description: { path }, set }) =>
      html`<romlens-picture .session=${session} .path=${path} .set=${set}></romlens-picture>`,
  },
  {
    name: "Movie",
    suits: (description) => has("m2v")(description) && !description.error,
    render: ({ session, description: { path } }) =>
      html`<romlens-player .session=${session} .path=${path} .isMovie=${true}></romlens-player>`,
  },
  {
    name: "Sound",
    suits: (description) => has("wav")(description) && !description.error,
    render: ({ session, description: { path } }) =>
      html`<romlens-sound .session=${session} .path=${path}></romlens-sound>`,
  },
  {
    name: "Animation",
    suits: (description) => has("apng")(description) && !description.container,
    render: player,
  },
  {
    name: "Table",
    suits: (description) => has("csv")(description) && !description.container,
    render: table,
  },
  {
    name: "Text",
    // A table can be saved as text too, but only text has that as its first form.
    suits: ({ forms }) => forms[0] === "txt",
    render: ({ session, description: { path }, set }) =>
      html`<romlens-text .session=${session} .path=${path} .set=${set}></romlens-text>`,
  },
  {
    name: "Gallery",
    suits: ({ gallery }) => gallery,
    render: ({ session, description: { path } }) =>
      html`<romlens-gallery .session=${session} .path=${path}></romlens-gallery>`,
  },
  {
    name: "Animation",
    suits: (description) => has("apng")(description) && description.container,
    render: player,
  },
  {
    name: "List",
    suits: ({ container }) => container,
    render: ({ session, description: { path } }) =>
      html`<romlens-files .session=${session} .path=${path}></romlens-files>`,
  },
  {
    name: "Table",
    suits: (description) => has("csv")(description) && description.container,
    render: table,
  },
  {
    name: "Memory",
    suits: ({ regions }) => regions !== undefined,
    render: ({ session, description }) =>
      html`<romlens-memory .session=${session} .path=${description.path} .regions=${description.regions}></romlens-memory>`,
  },
  {
    name: "Bytes",
    suits: ({ forms, error }) => forms.includes("raw") && error?.kind !== "needs",
    render: ({ session, description, selection }) =>
      html`<romlens-hex .session=${session} .path=${description.path} .description=${description} .selection=${selection}></romlens-hex>`,
  },
];
