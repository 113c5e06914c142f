// Handing files to the user.
import type { Form } from "../api/public.js";
import type { Session } from "./session.js";
import { count, size } from "./text.js";

export function saveBlob(blob: Blob, name: string): void {
  const anchor = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}

async function saveStream(
  stream: ReadableStream<Uint8Array<ArrayBuffer>>,
  name: string,
  type: string,
): Promise<number> {
  const parts: Blob[] = [];
  await stream.pipeTo(new WritableStream({ write: (chunk) => void parts.push(new Blob([chunk])) }));
  const blob = new Blob(parts, { type });
  saveBlob(blob, name);
  return blob.size;
}

/** Saves one node. */
export function saveNode(session: Session, path: string, form: Form, set: Record<string, string>): Promise<void> {
  return session.run("Saving", async (job) => {
    const file = await session.lens.download(path, form, { ...job, set });
    if (file.blob) saveBlob(file.blob, file.name);
    else await saveStream(file.stream(job), file.name, file.type);
    return `Saved ${file.name} (${size(file.size)}).`;
  });
}

/** Saves everything below a node that has a form, as one archive. */
export function saveAll(session: Session, path: string, form: Form, set: Record<string, string>): Promise<void> {
  const stem = [session.lens.root.name.replace(/\.\w+$/, ""), ...path.split("/")].filter(Boolean).join("-");
  return session.run("Writing the ZIP archive", async (job) => {
    let failed = 0;
    const archive = session.lens.extract(path, { ...job, as: form, set, onFault: () => failed++ });
    const bytes = await saveStream(archive, `${stem}.zip`, "application/zip");
    if (failed > 0)
      throw new Error(
        `saved ${stem}.zip, but without ${count(failed, "file")}; romlens-not-written.txt in it says why`,
      );
    return `Saved ${stem}.zip (${size(bytes)}).`;
  });
}
