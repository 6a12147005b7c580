import type { Id } from "../common/mod.ts";
import type { Net } from "../net/mod.ts";
import type { VoiceState } from "./api.ts";
import { hasWebrtcAudio } from "./connection.ts";
import { Microphone } from "./microphone.ts";
import { MAX_TOKEN, type Shared } from "./seats.ts";

/** This player's own part: its wish to be in, its seat, and its microphone. */
export class Participant {
  readonly controls = { muted: false, pushToTalk: false, pressed: false };
  speaking = false;

  readonly #net: Net;
  readonly #shared: Shared;
  #whyOff: (VoiceState & { status: "off" })["reason"] | undefined = "not-joined";
  /** As in `Presence`. It is 0 until the link allows voice. */
  #token = 0;
  #source: boolean | MediaStream = false;
  /** There is one only while the player has a seat, so nobody is asked for it in vain. */
  #microphone: Microphone | undefined;

  constructor(net: Net, shared: Shared) {
    this.#net = net;
    this.#shared = shared;
  }

  get seat(): Id | undefined {
    const { player } = this.#net;
    const seat = player === null ? undefined : this.#shared.seats.get(player);
    return seat?.token === this.#token ? seat.id : undefined;
  }

  get track(): MediaStreamTrack | null {
    return this.#microphone?.track ?? null;
  }

  /** As others are told. */
  get isMuted(): boolean {
    return this.controls.muted || !this.track;
  }

  get state(): VoiceState {
    if (this.#whyOff) return { status: "off", reason: this.#whyOff };
    if (this.#token === 0) return { status: "waiting", reason: "relay" };

    if (this.seat === undefined) {
      const { seats, maxPlayers } = this.#shared;
      const isFull = seats.size >= maxPlayers && !seats.has(this.#net.player!);
      return { status: "waiting", reason: isFull ? "full" : "joining" };
    }

    const reason = this.#microphone ? this.#microphone.lack : "listen-only";
    return reason ? { status: "listening", reason } : { status: "on", reason: null };
  }

  join(source: boolean | MediaStream): void {
    const connectivity = this.#net.connectivity();
    if (!hasWebrtcAudio() || this.#net.player === null) this.#whyOff = "unsupported";
    else if (!connectivity) this.#whyOff = "solo";
    else this.#whyOff = connectivity.ice ? undefined : "relay";

    const isServing = this.#microphone?.lack === "asking" || this.track !== null;
    if (source !== this.#source || !isServing) this.#closeMicrophone();
    this.#source = source;
  }

  leave(): void {
    this.#whyOff = "not-joined";
    this.#token = 0;
  }

  /** Acts on what has changed, and tells the host. */
  update(): void {
    const net = this.#net, source = this.#source, { muted, pushToTalk, pressed } = this.controls;

    // A network that has no way to the host is unlikely to have one to the rest. A player who is in
    // stays in, since the calls do not depend on that link.
    if (!this.#whyOff && this.#token === 0 && net.connectivity()?.link?.route !== "relay") {
      this.#token = 1 + Math.floor(Math.random() * MAX_TOKEN);
    }

    if (this.seat === undefined) this.#closeMicrophone();
    else if (source) this.#microphone ??= new Microphone(source === true ? undefined : source);
    this.#microphone?.setLive(!muted && (pressed || !pushToTalk));
    this.speaking = this.#microphone?.isSpeaking(net.time) ?? false;

    const token = this.#token, { speaking } = this;
    this.#shared.presence.set({ token, muted: token !== 0 && this.isMuted, speaking });
  }

  #closeMicrophone(): void {
    this.#microphone?.close();
    this.#microphone = undefined;
  }
}
