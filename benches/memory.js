// The memory of a process and all its descendants, on Linux.
import { readdirSync, readFileSync } from "node:fs";

/** Anonymous and shared resident memory, in megabytes. */
function resident(root) {
  const processes = readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        const status = readFileSync(`/proc/${pid}/status`, "utf8");
        const value = (name) => Number(status.match(new RegExp(`^${name}:\\s+(\\d+)`, "m"))?.[1] ?? 0);
        return [{ pid: Number(pid), parent: value("PPid"), kilobytes: value("RssAnon") + value("RssShmem") }];
      } catch {
        return [];
      }
    });
  const total = (pid) =>
    processes.reduce(
      (sum, one) => sum + (one.pid === pid ? one.kilobytes : one.parent === pid ? total(one.pid) : 0),
      0,
    );
  return total(root) / 1000;
}

/** How far the memory rises above its starting level while `work` runs. */
export async function addedMemory(pid, work, every = 200) {
  const before = resident(pid);
  let peak = before;
  const timer = setInterval(() => {
    peak = Math.max(peak, resident(pid));
  }, every);
  await work().finally(() => clearInterval(timer));
  return peak - before;
}
