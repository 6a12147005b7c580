import { Emitter, type PlayerId } from "../common/mod.ts";
import type { Net } from "../net/mod.ts";
import type { Voice, VoiceEvents, VoicePlayer, VoiceState } from "./api.ts";

/** Turns the differences between one look at the voice chat and the next into events. */
export class Announcer {
  state: VoiceState = { status: "off", reason: "not-joined" };
  readonly on: Voice["on"];

  readonly #net: Net;
  readonly #emitter: Emitter<VoiceEvents>;
  readonly #known = new Map<PlayerId, { info?: VoicePlayer; stream?: MediaStream }>();
  readonly #joins: ((state: VoiceState) => void)[] = [];

  constructor(net: Net) {
    this.#net = net;
    this.#emitter = new Emitter(net.log, ["state", "changed", "speaking", "stream"]);
    this.on = this.#emitter.on;
  }

  /** The next state that is an answer to `join`. */
  outcome(): Promise<VoiceState> {
    return new Promise((resolve) => this.#joins.push(resolve));
  }

  review(
    state: VoiceState,
    voice: Pick<Voice, "get" | "stream">,
    seated: Iterable<PlayerId>,
  ): void {
    if (!isAlike(state, this.state)) this.#emit("state", this.state = state);
    if (state.reason !== "joining" && state.reason !== "asking") {
      for (const resolve of this.#joins.splice(0)) resolve(this.state);
    }

    for (const player of new Set([...this.#known.keys(), ...seated])) {
      const before = this.#known.get(player) ?? {};
      const info = voice.get(player), stream = voice.stream(player);
      if (info) this.#known.set(player, { info, stream });
      else this.#known.delete(player);

      const speaking = info?.speaking ?? false;
      if (!isAlike(info, before.info)) this.#emit("changed", { player, info });
      if (stream !== before.stream) this.#emit("stream", { player, stream });
      if (speaking !== (before.info?.speaking ?? false)) {
        this.#emit("speaking", { player, speaking });
      }
    }
  }

  #emit<Name extends keyof VoiceEvents>(name: Name, event: VoiceEvents[Name]): void {
    this.#net.defer(() => this.#emitter.emit(name, event));
  }
}

function isAlike<T extends object>(a: T | undefined, b: T | undefined): boolean {
  if (!a || !b) return a === b;
  for (const key in a) if (a[key] !== b[key]) return false;
  return true;
}
