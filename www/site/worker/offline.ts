// Keeps one whole version of the site, so that it opens offline and its files always belong together.
declare const self: ServiceWorkerGlobalScope;
/** Each file's address and integrity hash, and a hash of them all. The build fills them in. */
declare const SITE: { version: string; files: [string, string][] };

// Several copies of the site can share an origin.
const PREFIX = `romlens ${self.registration.scope} `;
const CACHE = PREFIX + SITE.version;

/** It fails, and the last version stays, unless every file arrives as it was built. */
export async function store(): Promise<void> {
  const cache = await caches.open(CACHE);
  await cache.addAll(SITE.files.map(([url, integrity]) => new Request(url, { cache: "no-cache", integrity })));
}

export async function dropOthers(): Promise<void> {
  for (const name of await caches.keys()) if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
}

export async function stored(request: Request): Promise<Response> {
  const url = request.url.replace(/[?#].*/, "").replace(/\/index\.html$/, "/");
  return (await caches.match(url, { cacheName: CACHE })) ?? fetch(request);
}
