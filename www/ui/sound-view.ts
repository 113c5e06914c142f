import { html, nothing, svg, type TemplateResult } from "lit";
import { state } from "lit/decorators.js";
import { define, View } from "./base.js";
import { Speaker } from "./speaker.js";
import { iconButton, inputValue, notice, waiting } from "./widgets.js";

/** A sound, with its waveform and its loop. */
class SoundView extends View {
  @state() private sound: { speaker: Speaker; outline: string; loopStart: number | undefined } | undefined;
  @state() private position = 0;
  @state() private clock: (() => number) | undefined;
  @state() private loops = true;

  protected override async load(signal: AbortSignal): Promise<void> {
    this.pause();
    Object.assign(this, { sound: undefined, position: 0 });
    const samples = await this.session.lens.sound(this.path, { signal });
    const edge = (sign: number) =>
      samples.peaks.map((peak, n) => `${n / Math.max(1, samples.peaks.length - 1)},${sign * Math.max(peak, 0.005)}`);
    const loopStart = samples.loopStart === undefined ? undefined : samples.loopStart / samples.rate;
    this.sound = { speaker: new Speaker(samples), outline: [...edge(1), ...edge(-1).reverse()].join(" "), loopStart };
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.pause();
  }

  private play(): void {
    if (!this.sound) return;
    const { speaker } = this.sound;
    const [from, loopStart] = [
      this.position < speaker.duration ? this.position : 0,
      this.loops ? this.sound.loopStart : undefined,
    ];
    const clock = speaker.play(from, loopStart);
    const tick = () => {
      if (this.clock !== clock) return;
      const [time, end] = [from + clock(), speaker.duration];
      this.position =
        time < end ? time : loopStart === undefined ? end : loopStart + ((time - end) % (end - loopStart));
      if (this.position === end) this.pause();
      else requestAnimationFrame(tick);
    };
    this.clock = clock;
    tick();
  }

  private pause(): void {
    this.clock = undefined;
    this.sound?.speaker.stop();
  }

  private change(changes: { position?: number; loops?: boolean }): void {
    Object.assign(this, changes);
    if (this.clock) this.play();
  }

  override render(): TemplateResult | typeof nothing {
    if (!this.sound) return this.fault ? notice(this.session, this.fault) : waiting("Decoding…");
    const [{ speaker, outline, loopStart }, { position, loops }] = [this.sound, this];
    const share = (time: number) => time / (speaker.duration || 1);
    const seek = (event: MouseEvent) => {
      const { left, width } = (event.currentTarget as Element).getBoundingClientRect();
      this.change({ position: ((event.clientX - left) / width) * speaker.duration });
    };
    return html`<div class="toolbar">
        ${this.clock ? iconButton("pause", "Pause", () => this.pause()) : iconButton("play", "Play", () => this.play())}
        <input type="range" aria-label="Position" max=${speaker.duration} step="any" .value=${String(position)}
          @input=${(event: Event) => this.change({ position: Number(inputValue(event)) })}>
        <span class="clock">${position.toFixed(2)} of ${speaker.duration.toFixed(2)} s</span>
        ${loopStart === undefined ? nothing : html`<button aria-pressed=${loops} @click=${() => this.change({ loops: !loops })}>Loop from ${loopStart.toFixed(2)} s</button>`}
      </div>
      <svg class="waveform" viewBox="0 -1.05 1 2.1" preserveAspectRatio="none" role="img" aria-label="Waveform" @click=${seek}>
        ${loopStart === undefined ? nothing : svg`<rect class="looped" x=${share(loopStart)} y="-2" width="1" height="4"></rect>`}
        <polygon class="peaks" points=${outline}></polygon>
        <path class="needle" d="M${share(position)} -2v4"></path>
      </svg>`;
  }
}

define("romlens-sound", SoundView);
