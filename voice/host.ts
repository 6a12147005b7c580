import type { PlayerId } from "../common/mod.ts";
import { type Net, TokenBucket } from "../net/mod.ts";
import { isWellFormed } from "./description.ts";
import { type Presence, type Shared, type Signal, SIGNAL_INTERVAL } from "./seats.ts";

/** The host's part, which needs no audio: it gives out the seats, and forwards signals between them. */
export function serveVoice(net: Net, { maxPlayers, seats, presence, signals }: Shared): void {
  const allowances = new Map<PlayerId, TokenBucket>();

  function seat(player: PlayerId, { token, muted, speaking }: Presence, isHeard: boolean): void {
    const held = seats.get(player);
    if (token === 0) return void seats.remove(player);
    if (!held && seats.size >= maxPlayers) return;

    speaking &&= !muted && isHeard;
    if (held?.token !== token) seats.set(player, { id: net.newId(), token, muted, speaking });
    else if (held.muted !== muted || held.speaking !== speaking) {
      seats.update(player, { muted, speaking });
    }
  }

  function forward(player: PlayerId, signal: Signal): void {
    if (seats.get(player)?.id !== signal.from || !isWellFormed(signal)) return;

    if (!allowances.has(player)) allowances.set(player, new TokenBucket(1 / SIGNAL_INTERVAL, 4));
    const recipient = [...seats].find(([, { id }]) => id === signal.to);
    if (recipient && allowances.get(player)!.take(net.time)) signals.emit(signal, recipient[0]);
  }

  net.hook("frame", (turn) => {
    if (turn.role !== "host") return;
    // The host repeats the last frame of a player who is silent, or lost.
    const status = net.players.get(turn.player)?.status ?? "lost";
    if (status === "lost") return;

    const given = turn.read(presence);
    seat(turn.player, given, status === "connected");
    if (given.signal) forward(turn.player, given.signal);
  });

  net.hook("player-lost", (player, gone) => {
    seats.remove(player);
    if (gone) allowances.delete(player);
  });
}
