import { html, nothing, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";
import type { Description, Span } from "../api/public.js";
import { define, Part } from "./base.js";
import { saveBlob } from "./save.js";
import { count, hex } from "./text.js";
import { notice } from "./widgets.js";

const MOST_COPIED = 1 << 20;

/** The first bytes at the cursor as numbers, in both byte orders. */
function readings(bytes: Uint8Array): [string, string][] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const both = (read: (little: boolean) => number) => `${read(true)} LE, ${read(false)} BE`;
  const all: [number, string, () => string][] = [
    [1, "u8", () => `${view.getUint8(0)}`],
    [2, "u16", () => both((little) => view.getUint16(0, little))],
    [2, "i16", () => both((little) => view.getInt16(0, little))],
    [4, "u32", () => both((little) => view.getUint32(0, little))],
    [4, "i32", () => both((little) => view.getInt32(0, little))],
    [4, "f32", () => both((little) => Number(view.getFloat32(0, little).toPrecision(7)))],
  ];
  return all.filter(([size]) => size <= bytes.length).map(([, name, read]) => [name, read()]);
}

/** What goes with the hex view: going to a place, the value at the cursor, and what can be done with a selection. */
class HexTools extends Part {
  @property({ attribute: false }) description!: Description;
  @property({ attribute: false }) selection: Span | undefined;
  @state() private readout: [string, string][] = [];
  protected override readonly inputs = ["description", "selection"];

  private get span(): Span {
    return this.selection ?? { start: 0, length: this.description.size };
  }

  protected override async load(signal: AbortSignal): Promise<void> {
    const bytes = await this.session.lens.read(this.description.path, this.span.start, 4);
    if (!signal.aborted) this.readout = readings(bytes);
  }

  /** A number within the bytes is an offset, and any other is an address in the console's memory. */
  private goTo(event: SubmitEvent): void {
    event.preventDefault();
    const text = String(new FormData(event.target as HTMLFormElement).get("to")).trim();
    const [to, { size, address }] = [Number(`0x${text.replace(/^0x/i, "")}`), this.description];
    const start = [to, to - (address ?? 0)].find((offset) => offset >= 0 && offset < size);
    if (Number.isNaN(to)) this.fault = { kind: "usage", message: `"${text}" is not a hexadecimal number` };
    else if (start === undefined) this.session.go({ path: "", address: to });
    else this.session.select({ start, length: 1 });
  }

  private bytes(): Promise<Uint8Array<ArrayBuffer>> {
    return this.session.lens.read(this.description.path, this.span.start, this.span.length);
  }

  private readonly copy = () =>
    this.session.run("Copying", async () => {
      await navigator.clipboard.writeText(Array.from(await this.bytes(), (byte) => hex(byte, 2)).join(" "));
      return `Copied ${count(this.span.length, "byte")}.`;
    });

  private readonly save = () =>
    this.session.run("Saving", async () => {
      saveBlob(new Blob([await this.bytes()]), `${this.description.name}-0x${hex(this.span.start)}.bin`);
      return undefined;
    });

  private readonly hash = () =>
    this.session.run("Hashing", async ({ signal }) => {
      const { span } = this;
      const hashes = await this.session.lens.hashes(this.description.path, { ...span, signal });
      if (span.start === this.span.start && span.length === this.span.length) this.readout = Object.entries(hashes);
      return undefined;
    });

  override render(): TemplateResult {
    const { selection, span, description } = this;
    const address = description.address === undefined ? "" : ` (address 0x${hex(description.address + span.start)})`;
    return html`<form class="toolbar" @submit=${this.goTo}>
        <input name="to" required spellcheck="false" size="22" placeholder="Go to offset or address" aria-label="Go to offset or address, in hexadecimal">
        <button type="button" ?disabled=${span.length > MOST_COPIED} @click=${this.copy}>Copy</button>
        <button type="button" ?disabled=${!selection} @click=${this.save}>Save selection</button>
        <button type="button" @click=${this.hash}>Hashes</button>
        <span class="label">${selection ? `${count(span.length, "byte")} at 0x${hex(span.start)}${address}` : nothing}</span>
      </form>
      ${notice(this.session, this.fault)}
      <dl class="readings">${this.readout.map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;
  }
}

define("romlens-hex-tools", HexTools);
