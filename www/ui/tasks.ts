import { html, nothing, type ReactiveElement, type TemplateResult } from "lit";
import { faultText, toFault } from "../api/error.js";
import type { Progress } from "../api/public.js";
import { icon } from "./icons.js";
import type { Session } from "./session.js";
import { sentence } from "./text.js";
import { iconButton } from "./widgets.js";

interface Task {
  label: string;
  control: AbortController;
  progress?: Progress;
}

/** Long work with its progress, and the last thing that the user was told. */
export class Tasks {
  private readonly running = new Set<Task>();
  private message: { text: string; isFault: boolean } | undefined;
  private reading: Progress | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly host: ReactiveElement) {}

  /** A fault stays until it is dismissed. */
  tell(text: string | undefined, isFault = false): void {
    clearTimeout(this.timer);
    this.message = text === undefined ? undefined : { text, isFault };
    if (text && !isFault) this.timer = setTimeout(() => this.tell(undefined), 5000);
    this.host.requestUpdate();
  }

  /** Shows how far a pass over the file has come, or with nothing that it has ended. */
  showReading(progress?: Progress): void {
    this.reading = progress;
    this.host.requestUpdate();
  }

  readonly run: Session["run"] = async (label, work) => {
    const task: Task = { label, control: new AbortController() };
    const { signal } = task.control;
    let drawn = 0;
    const onProgress = (progress: Progress) => {
      task.progress = progress;
      if (performance.now() - drawn < 100) return;
      drawn = performance.now();
      this.host.requestUpdate();
    };
    this.running.add(task);
    this.tell(undefined);
    try {
      this.tell(await work({ signal, onProgress }));
    } catch (error) {
      const cancelled = signal.aborted || (error instanceof DOMException && error.name === "AbortError");
      this.tell(cancelled ? "Cancelled." : `${sentence(faultText(toFault(error)))}.`, !cancelled);
    } finally {
      this.running.delete(task);
    }
  };

  cancelAll(): void {
    for (const { control } of this.running) control.abort();
  }

  render(): TemplateResult {
    const task = ({ label, control, progress }: Task) => html`<div class="toast working">
      <p>${label}…</p>
      <progress aria-label=${label} max=${progress?.total ?? 1} value=${progress?.done ?? nothing}></progress>
      <button @click=${() => control.abort()}>Cancel</button>
    </div>`;
    const { message, reading } = this;
    return html`<div class="toasts" aria-live="polite">
      ${[...this.running].map(task)}
      ${reading && this.running.size === 0 ? html`<div class="toast working"><p>Reading the file…</p><progress aria-label="Reading" max=${reading.total} value=${reading.done}></progress></div>` : nothing}
      ${
        message &&
        html`<div class="toast ${message.isFault ? "bad" : ""}" role=${message.isFault ? "alert" : "status"}>
        ${icon(message.isFault ? "warning" : "check")}<p>${message.text}</p>${iconButton("close", "Dismiss", () => this.tell(undefined))}
      </div>`
      }
    </div>`;
  }
}
