// The `romlens/element` entry point. Importing it defines `<rom-lens>`.
import { define } from "./base.js";
import { RomLens, type SelectDetail } from "./rom-lens.js";

export * from "../api/index.js";
export { RomLens, type SelectDetail };

define("rom-lens", RomLens);

declare global {
  interface HTMLElementTagNameMap {
    "rom-lens": RomLens;
  }
  interface HTMLElementEventMap {
    "romlens-select": CustomEvent<SelectDetail>;
  }
}
