import type { FileInput } from "../api/public.js";

async function filesOf(entry: FileSystemEntry): Promise<FileInput[]> {
  if (entry.isFile) {
    const data = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ name: entry.fullPath.slice(1), data }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: FileInput[][] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return files.flat();
    files.push(...(await Promise.all(batch.map(filesOf))));
  }
}

/** The dropped files, and those inside dropped folders. Call it during the drop event. */
export async function droppedFiles({ items, files }: DataTransfer): Promise<FileInput[]> {
  const entries = Array.from(items, (item) => item.webkitGetAsEntry()).filter((entry) => entry !== null);
  return entries.some((entry) => entry.isDirectory)
    ? (await Promise.all(entries.map(filesOf))).flat()
    : Array.from(files);
}
