// Handing files to the user.
import { type ExtractOptions, type Fault, type Form, RomlensError } from "../api/public.js";
import type { SaveLarge, Session } from "./session.js";
import { count, size } from "./text.js";

type Bytes = Uint8Array<ArrayBuffer>;

/** Output up to this size is gathered in memory. */
const SMALL = 48 << 20;

export function saveBlob(blob: Blob, name: string): void {
  const anchor = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}

/** Writes the stream to the browser's private storage, and then downloads it from there. */
export const saveThroughStorage: SaveLarge = async (stream, name) => {
  const storage = await navigator.storage?.getDirectory().catch(() => undefined);
  if (!storage) return saveBlob(await new Response(stream).blob(), name);
  // Nothing says when a download has ended, so the copy is removed when the page is left, or by the next save.
  const remove = () => storage.removeEntry("romlens-download").catch(() => {});
  await remove();
  addEventListener("pagehide", remove, { once: true });
  const file = await storage.getFileHandle("romlens-download", { create: true });
  await stream.pipeTo(await file.createWritable()).catch((error) => remove().then(() => Promise.reject(error)));
  saveBlob(await file.getFile(), name);
};

/** Gives the number of bytes saved. Nothing is offered to the user unless the stream gets that far without failing. */
async function saveStream(
  session: Session,
  stream: ReadableStream<Bytes>,
  { name, type, size }: { name: string; type: string; size?: number },
): Promise<number> {
  const [reader, held] = [stream.getReader(), [] as Bytes[]];
  let total = 0;
  const next = async () => {
    const { value } = await reader.read();
    total += value?.length ?? 0;
    return value;
  };
  while (total < SMALL) {
    const chunk = await next();
    if (!chunk) {
      saveBlob(new Blob(held, { type }), name);
      return total;
    }
    held.push(chunk);
  }
  const rest = new ReadableStream<Bytes>({
    async pull(controller) {
      const chunk = held.shift() ?? (await next());
      if (chunk) controller.enqueue(chunk);
      else controller.close();
    },
    cancel: (reason) => reader.cancel(reason),
  });
  await session.saveLarge(rest, name, size);
  return total;
}

/** Saves one node. */
export function saveNode(session: Session, path: string, form: Form, set: Record<string, string>): Promise<void> {
  return session.run("Saving", async (job) => {
    const file = await session.lens.download(path, form, { ...job, set });
    if (file.blob) saveBlob(file.blob, file.name);
    else await saveStream(session, file.stream(job), file);
    return `Saved ${file.name} (${size(file.size)}).`;
  });
}

export function copyPicture(session: Session, path: string, set: Record<string, string>): Promise<void> {
  return session.run("Copying", async (job) => {
    if (!navigator.clipboard) throw new Error("copying needs a page that is served over HTTPS");
    const png = session.lens.export(path, "png", { ...job, set });
    await Promise.all([png, navigator.clipboard.write([new ClipboardItem({ "image/png": png })])]);
    return "Copied the picture.";
  });
}

const picker = globalThis as { showDirectoryPicker?(options: { mode: string }): Promise<FileSystemDirectoryHandle> };
export const canPickFolder = picker.showDirectoryPicker !== undefined;

/** A new folder inside the one that the user picks, so that nothing of theirs is in the way. */
async function newFolder(stem: string): Promise<FileSystemDirectoryHandle> {
  const parent = (await picker.showDirectoryPicker?.({ mode: "readwrite" })) as FileSystemDirectoryHandle;
  for (let number = 1; ; number++) {
    const name = number === 1 ? stem : `${stem} ${number}`;
    if (!(await parent.getDirectoryHandle(name).catch(() => undefined)))
      return parent.getDirectoryHandle(name, { create: true });
  }
}

/** Saves everything below a node that has a form, as one archive or into a folder. */
export function saveAll(session: Session, path: string, options: ExtractOptions, intoFolder = false): Promise<void> {
  const { lens } = session;
  const stem = [lens.root.name.replace(/\.\w+$/, ""), ...path.split("/")]
    .filter(Boolean)
    .join("-")
    .replace(/[^\p{L}\p{N} ._()-]/gu, "_");
  return session.run("Saving", async (job) => {
    const faults: Fault[] = [];
    const all = { ...options, ...job, manifest: options.as === "raw", onFault: (fault: Fault) => faults.push(fault) };
    const folder = intoFolder ? await newFolder(stem) : undefined;
    const { wants } = await lens.describe(path, job);
    if (wants) throw new RomlensError(wants);
    const bytes = folder
      ? await lens.extractTo(folder, path, all)
      : await saveStream(session, lens.extract(path, all), { name: `${stem}.zip`, type: "application/zip" });
    const name = folder ? `the folder ${folder.name}` : `${stem}.zip (${size(bytes ?? 0)})`;
    if (faults.length === 0) return `Saved ${name}.`;
    throw new Error(
      `saved ${name}, but without ${count(faults.length, "file")}; romlens-not-written.txt in it says why`,
    );
  });
}
