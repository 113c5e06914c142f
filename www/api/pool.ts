import { RomlensError } from "./error.js";
import type { Launcher, WorkerLink } from "./link.js";
import { type Args, type Method, movable, type Reply, type Returned, type SharedInputs } from "./protocol.js";
import type { Progress } from "./types.js";

export interface CallOptions {
  signal?: AbortSignal | undefined;
  /** Let every other call go first. */
  background?: boolean;
  /** Run on this worker, which holds state for the caller. */
  on?: WorkerLink;
}

interface Task extends CallOptions {
  method: Method;
  args: Args<Method>;
  finish(reply: Reply): void;
  fail(error: unknown): void;
}

/** An aborted call is left this long to end by itself, since replacing its worker costs more than most calls. */
const PATIENCE_MS = 400;

/** The workers of one opened file. They start when there is work for them, and one that fails is replaced. */
export class Pool {
  private readonly idle: WorkerLink[] = [];
  private readonly all = new Set<WorkerLink>();
  private readonly pins = new Map<WorkerLink, number>();
  private readonly queue: Task[] = [];
  private starting = 0;
  private closed = false;
  /** The file's name, for errors. */
  name = "";
  /** Told how far a slow call that someone waits for has read into the file, and with nothing when it has ended. */
  onReading: ((progress?: Progress) => void) | undefined;

  constructor(
    private readonly launcher: Launcher,
    readonly inputs: SharedInputs,
    public size: number,
  ) {}

  call<M extends Method>(method: M, args: Args<M>, options: CallOptions = {}): Promise<Returned<M>> {
    return new Promise((resolve, reject) => {
      const { signal } = options;
      signal?.throwIfAborted();
      const abort = () => reject(signal?.reason);
      signal?.addEventListener("abort", abort);
      const fail = (error: unknown) => {
        signal?.removeEventListener("abort", abort);
        reject(error);
      };
      const finish = (reply: Reply) => {
        if ("fault" in reply) return fail(new RomlensError(reply.fault, this.name));
        signal?.removeEventListener("abort", abort);
        resolve(reply.value as Returned<M>);
      };
      const before = options.background ? -1 : this.queue.findIndex((task) => task.background);
      this.queue.splice(before < 0 ? this.queue.length : before, 0, { ...options, method, args, finish, fail });
      this.dispatch();
    });
  }

  /** A worker that no abort will end until `release` is called. */
  async pin(): Promise<{ on: WorkerLink; release(): void }> {
    let [on] = this.all;
    while (!on) {
      await this.call("overview", []);
      [on] = this.all;
    }
    const pinned = on;
    const count = (change: number) => this.pins.set(pinned, (this.pins.get(pinned) ?? 0) + change);
    count(1);
    return { on, release: () => count(-1) };
  }

  close(): void {
    this.closed = true;
    for (const link of this.all) link.stop();
    this.idle.length = 0;
    this.dispatch();
  }

  private dispatch(): void {
    for (let at = 0; at < this.queue.length; ) {
      const task = this.queue[at] as Task;
      const free = task.on ? this.idle.indexOf(task.on) : this.idle.length - 1;
      if (this.closed) task.finish({ fault: { kind: "usage", message: "the file was closed" }, fatal: false });
      else if (task.signal?.aborted) task.fail(task.signal.reason);
      else if (task.on?.stopped) task.on.send(task.method, task.args).then(task.finish);
      else if (free >= 0) this.run(task, this.idle.splice(free, 1)[0] as WorkerLink);
      else if (this.idle.length === 0) break;
      else at++;
      if (this.queue[at] === task) this.queue.splice(at, 1);
    }
    const unpinned = this.queue.filter((task) => !task.on).length;
    if (unpinned > this.starting && this.all.size + this.starting < this.size) this.grow();
  }

  private async run(task: Task, link: WorkerLink): Promise<void> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const giveUp = () => {
      // With one worker, the file is one whose state took long to build.
      timer = setTimeout(() => this.pins.get(link) || this.size === 1 || link.stop(), PATIENCE_MS);
    };
    task.signal?.addEventListener("abort", giveUp);
    let isSlow = false;
    link.onProgress = (progress) => {
      isSlow = !task.background && task.method !== "extract";
      if (isSlow) this.onReading?.(progress);
    };
    await link.send(task.method, task.args, task.on ? movable(task.args.at(-1), 1) : []).then(task.finish, task.fail);
    task.signal?.removeEventListener("abort", giveUp);
    clearTimeout(timer);
    if (isSlow) this.onReading?.();
    this.rest(link);
  }

  private rest(link: WorkerLink): void {
    if (this.closed) link.stop();
    if (link.stopped) this.all.delete(link);
    else this.idle.push(link);
    this.dispatch();
  }

  private async grow(): Promise<void> {
    this.starting++;
    try {
      const link = await this.launcher.launch();
      const replies = await Promise.all([link.ready, link.send("open", [this.inputs])]);
      for (const reply of replies) if ("fault" in reply) throw new RomlensError(reply.fault);
      this.all.add(link);
      this.starting--;
      this.rest(link);
    } catch (error) {
      this.starting--;
      if (this.all.size > 0) this.size = this.all.size;
      else for (const task of this.queue.splice(0)) task.fail(error);
    }
  }
}
