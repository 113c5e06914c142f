import { LitElement, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import { toFault } from "../api/error.js";
import type { Fault } from "../api/types.js";
import type { Session } from "./session.js";

/** Defines an element, unless another copy of the script on the page already has. */
export function define(name: string, element: CustomElementConstructor): void {
  if (!customElements.get(name)) customElements.define(name, element);
}

/** A part of the inspector. Parts share its one shadow root, and so its styles and its ARIA references. */
export abstract class Part extends LitElement {
  @property({ attribute: false }) session!: Session;
  @state() protected fault: Fault | undefined;
  private loading: AbortController | undefined;
  /** The properties whose change makes the part `load` again. */
  protected readonly inputs: string[] = [];

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  /** Fetches what the part shows. The signal is aborted when an input changes or the part is removed. */
  protected async load(_signal: AbortSignal): Promise<void> {}

  protected get signal(): AbortSignal | undefined {
    return this.loading?.signal;
  }

  /** Shows the work's failure as the part's fault, unless it was abandoned. */
  protected attempt(work: Promise<unknown>): void {
    const { signal } = this;
    work.catch((error) => {
      if (!signal?.aborted) this.fail(error);
    });
  }

  protected fail(error: unknown): void {
    this.fault = toFault(error);
  }

  protected reload(): void {
    this.loading?.abort();
    this.loading = new AbortController();
    this.fault = undefined;
    this.attempt(this.load(this.loading.signal));
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("session") || this.inputs.some((name) => changed.has(name))) this.reload();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.loading?.abort();
  }
}

/** A part that shows one node's content. */
export abstract class View extends Part {
  @property({ attribute: false }) path = "";
  /** The node's options. */
  @property({ attribute: false }) set: Record<string, string> = {};
  protected override readonly inputs = ["path", "set"];

  override connectedCallback(): void {
    super.connectedCallback();
    this.classList.add("view");
  }
}
