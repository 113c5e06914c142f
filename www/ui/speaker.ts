import type { Samples } from "../api/public.js";

let context: AudioContext | undefined;

/** The seconds since it was called. */
export function stopwatch(): () => number {
  const start = performance.now();
  return () => (performance.now() - start) / 1000;
}

/** Plays one sound. */
export class Speaker {
  readonly duration: number;
  private readonly buffer: AudioBuffer;
  private source: AudioBufferSourceNode | undefined;

  constructor({ rate, channels }: Samples) {
    const length = channels[0]?.length ?? 0;
    this.duration = length / rate;
    this.buffer = new AudioBuffer({ sampleRate: rate, numberOfChannels: channels.length, length: Math.max(1, length) });
    for (const [index, samples] of channels.entries()) this.buffer.copyToChannel(samples, index);
  }

  /**
   * Plays from a time in seconds, which may lie before the start, and gives a clock of the seconds that have been heard.
   * With `loopStart`, it goes back to that time at the end.
   */
  play(from: number, loopStart?: number): () => number {
    this.stop();
    context ??= new AudioContext();
    const audio = context;
    audio.resume();
    this.source = new AudioBufferSourceNode(audio, {
      buffer: this.buffer,
      loop: loopStart !== undefined,
      loopStart: loopStart ?? 0,
      loopEnd: this.duration,
    });
    this.source.connect(audio.destination);
    const [start, wall] = [audio.currentTime, stopwatch()];
    this.source.start(start + Math.max(0, -from), Math.max(0, from));
    // A machine with no sound device never starts the audio clock.
    return () =>
      audio.state !== "running" && wall() > 0.5
        ? wall() - 0.5
        : Math.max(0, audio.currentTime - start - (audio.outputLatency || 0));
  }

  stop(): void {
    this.source?.stop();
    this.source = undefined;
  }
}
