// Moves to a new version of the site only while that costs the user nothing. Otherwise it waits for their next visit.
export function updateWhenIdle(registration: ServiceWorkerRegistration, isIdle: () => boolean): void {
  const offer = () => navigator.serviceWorker.controller && isIdle() && registration.waiting?.postMessage("update");
  const watch = () => registration.installing?.addEventListener("statechange", offer);
  navigator.serviceWorker.addEventListener("controllerchange", () => isIdle() && location.reload());
  registration.addEventListener("updatefound", watch);
  watch();
  offer();
}
