import { offer, take } from "./downloads.js";

declare const self: ServiceWorkerGlobalScope;

self.addEventListener("message", ({ data, ports: [port] }) => port && offer(data, port, self.registration.scope));

self.addEventListener("fetch", (event) => {
  const download = take(event.request.url);
  if (download) event.respondWith(download);
});
