// Numbers and names as people read them.
import type { Entry } from "../api/public.js";

const NUMBERS = new Intl.NumberFormat("en");

export const hex = (value: number | bigint, digits = 0): string =>
  value.toString(16).toUpperCase().padStart(digits, "0");

export const count = (amount: number, noun: string, plural = `${noun}s`): string =>
  `${NUMBERS.format(amount)} ${amount === 1 ? noun : plural}`;

export function size(bytes: number): string {
  if (bytes < 10_000) return count(bytes, "byte");
  const power = Math.min(4, Math.floor(Math.log10(bytes) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${" kMGT"[power]}B`;
}

/** A node's kind as a noun. */
export const kindName = ({ kind }: Entry): string =>
  kind
    .replaceAll("-", " ")
    .replace(/\b(rom|n64|hvq2?|mps|hd6|elf|tim2|im3|vu|gs|form|ci8)\b/g, (word) => word.toUpperCase());

export const sentence = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/** The paths from the first level down to `path`. */
export const trail = (path: string): string[] =>
  path === "" ? [] : path.split("/").map((_, index, parts) => parts.slice(0, index + 1).join("/"));

export const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value));
