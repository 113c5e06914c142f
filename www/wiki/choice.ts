// The one file that every figure and inspector on a page shows.
import { type Input, type Lens, open } from "../api/index.js";

export const choice = Object.assign(new EventTarget(), {
  input: undefined as Input | undefined,
  lens: undefined as Promise<Lens> | undefined,
});

/** `from` is an inspector that has the file open already. */
export function choose(input: Input, from?: EventTarget | null): void {
  if (input === choice.input) return;
  choice.lens?.then((lens) => lens.close()).catch(() => {});
  choice.input = input;
  choice.lens = document.querySelector("romlens-figure") ? open(input) : undefined;
  choice.dispatchEvent(new Event("change"));
  for (const inspector of document.querySelectorAll("rom-lens")) if (inspector !== from) inspector.open(input);
}
