// Turns a stream that the page holds into a download. No byte of it reaches the network.
const waiting = new Map<string, Response>();

/** Gives the page, through `port`, the address at which its stream will be served once. */
export function offer({ name, size }: { name: string; size?: number }, port: MessagePort, scope: string): void {
  let arrived = () => {};
  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      port.onmessage = ({ data }) => {
        if (data.failed) controller.error(new Error("the download was cancelled or failed"));
        else if (data.value) controller.enqueue(data.value);
        else controller.close();
        arrived();
      };
    },
    pull: () =>
      new Promise<void>((resolve) => {
        arrived = resolve;
        port.postMessage({});
      }),
    cancel: () => port.postMessage({ cancelled: true }),
  });
  const encoded = encodeURIComponent(name).replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  const headers = {
    "content-type": "application/octet-stream",
    "content-disposition": `attachment; filename*=UTF-8''${encoded}`,
  };
  const url = `${scope}download/${crypto.randomUUID()}`;
  waiting.set(
    url,
    new Response(body, { headers: size === undefined ? headers : { ...headers, "content-length": String(size) } }),
  );
  port.postMessage({ url });
}

export function take(url: string): Response | undefined {
  const response = waiting.get(url);
  waiting.delete(url);
  return response;
}
