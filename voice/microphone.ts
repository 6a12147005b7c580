import { SpeechMeter } from "./speech_meter.ts";

/** Without echo cancellation, a player on loudspeakers sends everyone's voice back. */
const CONSTRAINTS: MediaStreamConstraints = {
  audio: { echoCancellation: true, noiseSuppression: true, autoGainControl: true },
};

/** The source of this player's sound, from asking for it until it is closed. */
export class Microphone {
  #refusal: "denied" | "no-microphone" | undefined;
  #open: { track: MediaStreamTrack; meter: SpeechMeter } | undefined;
  #isLive = false;
  #isClosed = false;

  /** Without a stream of the game's own, it asks the browser. */
  constructor(given: MediaStream | undefined) {
    this.#acquire(given).catch((error) => {
      this.#refusal = error?.name === "NotAllowedError" ? "denied" : "no-microphone";
    });
  }

  /** Why it has no sound to send, if it has none. */
  get lack(): "asking" | "denied" | "no-microphone" | undefined {
    if (!this.#open) return this.#refusal ?? "asking";
    // It ends when the device is unplugged, or the permission is taken back.
    return this.#open.track.readyState === "ended" ? "no-microphone" : undefined;
  }

  get track(): MediaStreamTrack | null {
    return this.lack ? null : this.#open!.track;
  }

  /** Lets sound through, or silence. */
  setLive(isLive: boolean): void {
    this.#isLive = isLive;
    if (this.#open) this.#open.track.enabled = isLive;
  }

  isSpeaking(time: number): boolean {
    return this.#isLive && !this.lack && this.#open!.meter.isSpeaking(time);
  }

  close(): void {
    this.#isClosed = true;
    this.#open?.track.stop();
    this.#open?.meter.close();
  }

  async #acquire(given: MediaStream | undefined): Promise<void> {
    // A copy of the game's track can be muted and stopped without touching the game's own.
    const track = given
      ? given.getAudioTracks()[0].clone()
      : (await navigator.mediaDevices.getUserMedia(CONSTRAINTS)).getAudioTracks()[0];

    try {
      track.enabled = this.#isLive;
      if (!this.#isClosed) this.#open = { track, meter: new SpeechMeter(track) };
    } finally {
      if (!this.#open) track.stop();
    }
  }
}
