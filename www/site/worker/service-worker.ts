import { offer, take } from "./downloads.js";
import { dropOthers, store, stored } from "./offline.js";

declare const self: ServiceWorkerGlobalScope;

self.addEventListener("install", (event) => event.waitUntil(store()));
self.addEventListener("activate", (event) => event.waitUntil(dropOthers()));

self.addEventListener("message", (event) => {
  const [port] = event.ports;
  if (port) offer(event.data, port, self.registration.scope);
  if (event.data !== "update") return;
  // Another tab may be in the middle of a download, or may yet load a file of the old version.
  const tabs = self.clients.matchAll({ includeUncontrolled: true });
  const isOurs = ({ url }: Client) => url.startsWith(self.registration.scope);
  event.waitUntil(tabs.then((all) => (all.filter(isOurs).length <= 1 ? self.skipWaiting() : undefined)));
});

self.addEventListener("fetch", (event) => event.respondWith(take(event.request.url) ?? stored(event.request)));
