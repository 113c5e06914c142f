import { noChange } from "lit";
import { Directive, directive, type ElementPart } from "lit/directive.js";
import type { Picture } from "../api/public.js";

class Pixels extends Directive {
  private drawn: Picture | undefined;

  render(_picture: Picture): typeof noChange {
    return noChange;
  }

  override update({ element }: ElementPart, [picture]: [Picture]): typeof noChange {
    if (picture === this.drawn) return noChange;
    this.drawn = picture;
    const { width, height, data } = picture;
    const canvas = element as HTMLCanvasElement;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    if (data.length > 0) canvas.getContext("2d")?.putImageData(new ImageData(data, width, height), 0, 0);
    return noChange;
  }
}

/** Draws a picture on the `<canvas>` that it is bound to, one pixel for one. */
export const pixels = directive(Pixels);
