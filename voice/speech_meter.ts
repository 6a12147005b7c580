import { keepRunning } from "./autoplay.ts";

/** The level from which sound counts as speech, as the RMS of full scale: -40 dB. */
const THRESHOLD = 0.01;

/** Seconds for which speech outlasts its sound, to bridge the gaps between words. */
const HANGOVER = 0.4;

/** Tells whether a track carries speech. */
export class SpeechMeter {
  readonly #context = new AudioContext();
  readonly #closed = new AbortController();
  readonly #source: AudioNode;
  readonly #analyser = this.#context.createAnalyser();
  readonly #samples = new Float32Array(this.#analyser.fftSize);
  #loudAt = -Infinity;

  constructor(track: MediaStreamTrack) {
    this.#source = this.#context.createMediaStreamSource(new MediaStream([track]));
    this.#source.connect(this.#analyser);
    keepRunning(this.#context, this.#closed.signal);
  }

  /** Judges the last 40 ms or so, so call it at least that often. `time` is in seconds. */
  isSpeaking(time: number): boolean {
    this.#analyser.getFloatTimeDomainData(this.#samples);
    let energy = 0;
    for (const sample of this.#samples) energy += sample * sample;

    if (energy > THRESHOLD ** 2 * this.#samples.length) this.#loudAt = time;
    return time - this.#loudAt < HANGOVER;
  }

  close(): void {
    this.#closed.abort();
    this.#source.disconnect();
    void this.#context.close();
  }
}
