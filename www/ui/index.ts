// The `romlens/element` entry point. Importing it defines `<rom-lens>`.
import type { Input } from "../api/public.js";
import { define } from "./base.js";
import { RomLens, type SelectDetail } from "./rom-lens.js";

export * from "../api/index.js";
export { RomLens, type SelectDetail };

define("rom-lens", RomLens);

declare global {
  interface HTMLElementTagNameMap {
    "rom-lens": RomLens;
  }
  interface GlobalEventHandlersEventMap {
    "romlens-open": CustomEvent<{ input: Input }>;
    "romlens-select": CustomEvent<SelectDetail>;
  }
}
