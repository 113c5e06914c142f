// What the package exports on every platform, besides `open` and `preload`.

export type { EditedRom, EncodeOptions, Replacement } from "./editing.js";
export { faultText, RomlensError } from "./error.js";
export type { Download, Lens, ListOptions } from "./lens.js";
export type * from "./types.js";
