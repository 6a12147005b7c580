// Readying up. Nobody has a pawn yet, so the request is the player's own.

import { field, type Net, type PlayerId, type Ticket } from "ropekit";
import type { Kit } from "./kit.ts";
import type { Run } from "./run.ts";

export const PLAYERS = { min: 2, max: 4 };

export interface Lobby {
  isReady(player: PlayerId): boolean;
  /** Asks to be counted ready, or no longer. The climb begins once everyone is. */
  setReady(isReady: boolean): Ticket<"under-way">;
  /** On the host: tells everyone that it is about to open the room again, from its save. */
  reopen(): void;
  /** Calls `listener` when it does. */
  onReopening(listener: () => void): void;
}

export function openLobby(net: Net, { levels }: Kit, run: Run): Lobby {
  const ready = net.table("ready", { key: field.id<PlayerId>(), row: {}, transient: true });
  net.hook("player-lost", (player) => void ready.remove(player));

  const reopening = net.event("reopening", {});

  const request = net.request("ready", {
    args: { isReady: field.boolean() },
    reasons: ["under-way"],
    check: () => levels.key === null ? undefined : "under-way",
    effect({ player }, { isReady }) {
      if (isReady) ready.set(player, {});
      else ready.remove(player);
    },
  });

  net.step("prepare", {
    host() {
      const present = net.players.list().filter(({ status }) => status !== "lost");
      if (present.length < PLAYERS.min || !present.every(({ id }) => ready.has(id))) return;

      for (const player of [...ready.ids()]) ready.remove(player);
      run.begin();
    },
  });

  return {
    isReady: (player) => ready.has(player),
    setReady: (isReady) => request.send({ isReady }),
    reopen: () => reopening.emit({}),
    onReopening: (listener) => void reopening.on(listener),
  };
}
