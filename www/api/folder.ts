// Writing an extraction into a folder of the File System Access API.
import type { Piece } from "../../build/core/romlens.js";
import { RomlensError } from "./error.js";

interface OpenFile {
  stream: FileSystemWritableFileStream;
  remove(): Promise<void>;
}

async function create(root: FileSystemDirectoryHandle, path: string): Promise<OpenFile> {
  const parts = path.split("/");
  const name = parts.pop() as string;
  let folder = root;
  for (const part of parts) folder = await folder.getDirectoryHandle(part, { create: true });
  if (await folder.getFileHandle(name).catch(() => undefined)) {
    throw new RomlensError({ kind: "io", message: `${path} exists already; choose an empty folder` });
  }
  const file = await folder.getFileHandle(name, { create: true });
  const remove = () => folder.removeEntry(name);
  return { remove, stream: await file.createWritable().catch((error) => remove().then(() => Promise.reject(error))) };
}

/** A file gets its bytes only when it is closed, and one that is not finished is removed. */
export async function writeInto(root: FileSystemDirectoryHandle, pieces: AsyncIterable<Piece>): Promise<void> {
  let file: OpenFile | undefined;
  const abandon = async () => {
    await file?.stream.abort().catch(() => {});
    await file?.remove();
  };
  try {
    for await (const piece of pieces) {
      if ("begin" in piece) file = await create(root, piece.begin);
      else if ("bytes" in piece) await file?.stream.write(piece.bytes);
      else {
        await (piece.end === "complete" ? file?.stream.close() : abandon());
        file = undefined;
      }
    }
  } finally {
    await abandon();
  }
}
