import { RomlensError } from "./error.js";
import type { SharedFile, SharedInputs } from "./protocol.js";
import type { FileInput, Input, OpenOptions } from "./types.js";

/** How a platform gets at files. */
export interface Files {
  share(name: string, data: Blob | Uint8Array): Promise<SharedFile>;
  /** A file, or the files of a folder with the folder's name before theirs. */
  fromPath(path: string): Promise<SharedFile[]>;
  readKey(path: string): Promise<Uint8Array>;
}

const usage = (message: string) => new RomlensError({ kind: "usage", message });

function nameAndData(input: Exclude<FileInput, string>): [string, Blob | Uint8Array] {
  if (input instanceof Blob) return [(input as File).webkitRelativePath || (input as File).name || "file", input];
  if (input instanceof ArrayBuffer) return ["file", new Uint8Array(input)];
  if (ArrayBuffer.isView(input)) return ["file", input];
  if (input?.data) return [input.name, input.data];
  throw usage("expected a File, a Blob, a Uint8Array, { name, data } or, in Node, a path");
}

export async function shareInputs(
  files: Files,
  input: Input,
  { with: companions = [], key }: OpenOptions,
): Promise<SharedInputs> {
  const share = async (one: FileInput) =>
    typeof one === "string" ? files.fromPath(one) : files.share(...nameAndData(one));
  const shareAll = async (given: Input) => {
    const isMany =
      typeof given === "object" && given !== null && !ArrayBuffer.isView(given) && Symbol.iterator in given;
    return (await Promise.all((isMany ? [...given] : [given]).map(share))).flat();
  };
  const readKey = async (from: FileInput) => {
    if (typeof from === "string") return files.readKey(from);
    const [, data] = nameAndData(from);
    if ((data instanceof Blob ? data.size : data.length) > 1 << 20) throw usage("this is too large to be a key file");
    return data instanceof Blob ? new Uint8Array(await data.arrayBuffer()) : data;
  };

  let opened = await shareAll(input);
  if (opened.length === 0) throw usage("there are no files to open");
  const top = opened[0]?.name.match(/^([^/]+)\//)?.[1];
  const folder = top !== undefined && opened.every(({ name }) => name.startsWith(`${top}/`)) ? top : undefined;
  if (folder) opened = opened.map((file) => ({ ...file, name: file.name.slice(folder.length + 1) }));
  return {
    files: opened,
    companions: await shareAll(companions),
    folder,
    key: key === undefined ? key : await readKey(key),
  };
}
