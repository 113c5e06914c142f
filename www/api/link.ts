import type { Args, Method, Platform, Reply, Thread } from "./protocol.js";

import type { Progress } from "./types.js";

const STOPPED: Reply = { fault: { kind: "usage", message: "the file was closed" }, fatal: true };

/** One worker with the core loaded. It answers requests in order. */
export class WorkerLink {
  /** The reply to loading the core. */
  readonly ready: Promise<Reply>;
  onProgress: ((progress: Progress) => void) | undefined;
  private readonly thread: Thread;
  private readonly waiting: ((reply: Reply) => void)[] = [];
  private death: Reply | undefined;

  constructor(platform: Platform, module: WebAssembly.Module) {
    this.thread = platform.spawn((reply) => {
      if ("reading" in reply) return this.onProgress?.(reply.reading);
      if ("fatal" in reply && reply.fatal) return this.stop(reply);
      this.waiting.shift()?.(reply);
      this.thread.hold(this.waiting.length > 0);
    });
    this.ready = this.send("start", [module]);
  }

  get stopped(): boolean {
    return this.death !== undefined;
  }

  send<M extends Method>(method: M, args: Args<M>, transfer: ArrayBuffer[] = []): Promise<Reply> {
    return new Promise((resolve) => {
      if (this.death) return resolve(this.death);
      this.thread.post({ method, args }, transfer);
      this.waiting.push(resolve);
      this.thread.hold(true);
    });
  }

  /** Ends the worker, which also gives back its memory. */
  stop(reason: Reply = STOPPED): void {
    this.death ??= reason;
    this.thread.stop();
    for (const resolve of this.waiting.splice(0)) resolve(reason);
  }
}

/** Starts workers, from a stock of idle ones if `preload` has made any. */
export class Launcher {
  /** The number of workers that one file gets by default. */
  readonly size: number;
  private module: Promise<WebAssembly.Module> | undefined;
  private readonly spare: WorkerLink[] = [];

  constructor(private readonly platform: Platform) {
    this.size = Math.max(2, Math.min(4, platform.cores));
  }

  private compile(): Promise<WebAssembly.Module> {
    this.module ??= this.platform.compile().catch((error) => {
      this.module = undefined;
      throw error;
    });
    return this.module;
  }

  async launch(): Promise<WorkerLink> {
    const module = await this.compile();
    return this.spare.shift() ?? new WorkerLink(this.platform, module);
  }

  async preload(): Promise<void> {
    const module = await this.compile();
    while (this.spare.length < this.size) this.spare.push(new WorkerLink(this.platform, module));
    await Promise.all(this.spare.map((link) => link.ready));
  }
}
