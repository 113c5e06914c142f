import { html, nothing, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";
import type { Preview, Timeline } from "../api/public.js";
import { define, View } from "./base.js";
import { saveNode } from "./save.js";
import { Speaker, stopwatch } from "./speaker.js";
import "./stage.js";
import { iconButton, inputValue, notice, waiting } from "./widgets.js";

/** An animation or a movie: it plays, pauses, seeks and steps. */
class Player extends View {
  /** A movie does not start by itself, and its frames are nodes. */
  @property({ attribute: false }) isMovie = false;
  @state() private timeline: Timeline | undefined;
  @state() private shown: { index: number; picture: Preview } | undefined;
  /** While it plays: the time on its clock, in seconds. */
  @state() private clock: (() => number) | undefined;
  /** The frame that should be showing. One frame is fetched at a time, and it is always the latest that is wanted. */
  private wanted = 0;
  private fetching = false;
  private sound: Speaker | undefined;

  protected override async load(signal: AbortSignal): Promise<void> {
    this.pause();
    Object.assign(this, { shown: undefined, timeline: undefined, sound: undefined });
    this.timeline = await this.session.lens.timeline(this.path, { set: this.set, signal });
    await this.show(0);
    const [soundPath] = this.timeline?.sound ?? [];
    if (soundPath) {
      this.sound = new Speaker(await this.session.lens.sound(soundPath, { signal }));
      // If the user has not waited for it, it joins in.
      if (this.clock) this.seek(this.wanted);
    } else if (!signal.aborted && !this.isMovie && !matchMedia("(prefers-reduced-motion)").matches) this.play();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.pause();
  }

  private get last(): number {
    return (this.timeline?.times.length ?? 2) - 2;
  }

  private async show(index: number): Promise<void> {
    this.wanted = index;
    if (this.fetching) return;
    this.fetching = true;
    try {
      while (this.timeline && this.shown?.index !== this.wanted) {
        const { wanted, path, set, timeline } = this;
        const picture = await this.session.lens.frame(path, wanted, { set });
        if (timeline === this.timeline) this.shown = { index: wanted, picture };
      }
    } finally {
      this.fetching = false;
    }
  }

  private play(): void {
    const { times, loops } = this.timeline as Timeline;
    const [from = 0, end = 0] = [times[this.wanted < this.last ? this.wanted : 0], times.at(-1)];
    const elapsed = this.sound?.play(from - (this.timeline?.sound?.[1] ?? 0)) ?? stopwatch();
    const clock = () => from + elapsed();
    const tick = () => {
      if (this.clock !== clock) return;
      const now = loops ? clock() % end : clock();
      this.attempt(
        this.show(
          Math.max(
            0,
            Math.min(
              this.last,
              times.findLastIndex((time) => time <= now),
            ),
          ),
        ),
      );
      if (now >= end || this.fault) this.pause();
      else requestAnimationFrame(tick);
    };
    this.clock = clock;
    tick();
  }

  private pause(): void {
    this.clock = undefined;
    this.sound?.stop();
  }

  private step(by: number): void {
    this.pause();
    this.attempt(this.show((this.wanted + by + this.last + 1) % (this.last + 1)));
  }

  private seek(index: number): void {
    const wasPlaying = this.clock !== undefined;
    this.pause();
    this.attempt(this.show(index));
    if (wasPlaying && index < this.last) this.play();
  }

  override render(): TemplateResult | typeof nothing {
    const { shown, timeline, clock, session } = this;
    if (!shown || !timeline) return this.fault ? notice(session, this.fault) : waiting("Decoding…");
    const controls = html`<div class="joined" role="group" aria-label="Playback">
        ${iconButton("back", "Previous frame", () => this.step(-1))}
        ${clock ? iconButton("pause", "Pause", () => this.pause()) : iconButton("play", "Play", () => this.play())}
        ${iconButton("chevron", "Next frame", () => this.step(1))}
      </div>
      <input type="range" aria-label="Frame" max=${this.last} .value=${String(this.wanted)} @input=${(event: Event) => this.seek(Number(inputValue(event)))}>
      <span class="clock">Frame ${shown.index} · ${timeline.times[shown.index]?.toFixed(2)} s</span>
      ${this.isMovie ? html`<button @click=${() => saveNode(session, `${this.path}/frames/${shown.index}`, "png", {})}>Save frame</button>` : nothing}`;
    return html`<romlens-stage class="view" data-frame=${shown.index} .picture=${shown.picture} .stretch=${timeline.stretch} .controls=${controls}></romlens-stage>
      ${this.isMovie && !timeline.sound ? html`<p class="readout label">This movie has no sound track of its own.</p>` : nothing}
      ${notice(session, this.fault ?? shown.picture.faults[0])}`;
  }
}

define("romlens-player", Player);
