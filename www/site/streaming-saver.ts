// Streams a download through the service worker. That is the one way with flat memory, and no second copy on disk,
// in both Firefox and Chromium.
import { saveThroughStorage } from "../ui/save.js";
import type { SaveLarge } from "../ui/session.js";

export function streamingSaver(registration: ServiceWorkerRegistration): SaveLarge {
  return async (stream, name, size) => {
    const worker = registration.active;
    if (!worker) return saveThroughStorage(stream, name);
    const [{ port1: port, port2 }, reader] = [new MessageChannel(), stream.getReader()];
    const frame = Object.assign(document.createElement("iframe"), { hidden: true });
    // A browser ends a service worker that has had no event for half a minute.
    const keepAlive = setInterval(() => worker.postMessage({}), 5000);
    worker.postMessage({ name, size }, [port2]);
    try {
      await new Promise<void>((resolve, reject) => {
        reader.closed.catch(reject);
        port.onmessage = async ({ data }) => {
          if (data.url) document.body.append(Object.assign(frame, { src: data.url }));
          else if (data.cancelled) reader.cancel().finally(() => reject(new DOMException("", "AbortError")));
          else {
            const { value } = await reader.read().catch(() => ({ value: null }));
            if (value !== null) port.postMessage({ value }, value ? [value.buffer] : []);
            if (value === undefined) resolve();
          }
        };
      });
    } catch (error) {
      port.postMessage({ failed: true });
      throw error;
    } finally {
      clearInterval(keepAlive);
      setTimeout(() => frame.remove(), 60_000);
    }
  };
}
