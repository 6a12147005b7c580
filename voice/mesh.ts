import type { Id, PlayerId } from "../common/mod.ts";
import { type Net, TICK_SECONDS, type TokenBucket } from "../net/mod.ts";
import { Call, connectionAllowance } from "./call.ts";
import { isWellFormed } from "./description.ts";
import { type Shared, SIGNAL_INTERVAL } from "./seats.ts";

/** Seconds beyond a round trip for which an input frame is repeated in packets. */
const ACKNOWLEDGEMENT_DELAY = 6 * TICK_SECONDS;

/** This player's calls: one to each other seat, and none to anyone else. */
export class Mesh {
  readonly calls = new Map<PlayerId, Call>();

  readonly #net: Net;
  readonly #shared: Shared;
  /** They outlast a call, since a player can take a new seat at will. */
  readonly #allowances = new Map<PlayerId, TokenBucket>();
  /** In the room's seconds. */
  #nextSignalAt = 0;

  constructor(net: Net, shared: Shared) {
    this.#net = net;
    this.#shared = shared;

    shared.signals.on((signal) => {
      if (!isWellFormed(signal)) return;
      for (const call of this.calls.values()) {
        if (call.own === signal.to && call.other === signal.from) call.hear(signal);
      }
    });

    // A signal rides in one frame.
    net.hook("frame", (turn) => {
      const isOwn = turn.player === net.player && turn.role !== "replay";
      if (isOwn && turn.read(shared.presence).signal) shared.presence.set({ signal: null });
    });
  }

  /** Brings the calls into line with the seats. `own` is this player's, if it has one. */
  update(own: Id | undefined, track: MediaStreamTrack | null): void {
    const net = this.#net, { seats } = this.#shared, allowances = this.#allowances;

    for (const [player, call] of this.calls) {
      if (call.own === own && call.other === seats.get(player)?.id) continue;
      call.close();
      this.calls.delete(player);
    }
    for (const player of allowances.keys()) if (!net.players.get(player)) allowances.delete(player);
    if (own === undefined) return;

    for (const [player, { id }] of seats) {
      if (player === net.player || this.calls.has(player)) continue;
      if (!allowances.has(player)) allowances.set(player, connectionAllowance());
      this.calls.set(player, new Call(net, own, id, allowances.get(player)!));
    }
    for (const call of this.calls.values()) call.update(track);
    if (net.time >= this.#nextSignalAt) this.#signal();
  }

  /** Sends the signal that is longest due. They are spaced so that a packet holds one at a time. */
  #signal(): void {
    const net = this.#net;
    const due = [...this.calls.values()].filter(({ signalDueAt }) => signalDueAt <= net.time);

    for (const call of due.sort((a, b) => a.signalDueAt - b.signalDueAt)) {
      const signal = call.takeSignal();
      if (!signal) continue;

      const roundTrip = net.connectivity()?.link?.roundTrip ?? 0;
      this.#nextSignalAt = net.time + Math.max(SIGNAL_INTERVAL, roundTrip + ACKNOWLEDGEMENT_DELAY);
      return this.#shared.presence.set({ signal });
    }
  }
}
