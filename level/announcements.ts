import { describe, Emitter, type PlayerId } from "../common/mod.ts";
import type { LevelEvents } from "./api.ts";
import { type LevelState, NO_VISIT, type Progress, type Visit } from "./state.ts";

/** Derives the events that every peer hears from the changes to the tables. */
export function announceLevels<Content>(state: LevelState): Emitter<LevelEvents<Content>> {
  const { net, visits, progress } = state;
  const events = new Emitter<LevelEvents<Content>>(net.log, [
    "changed",
    "loaded",
    "populate",
    "player-ready",
    "everyone-ready",
    "failed",
    "mismatched",
  ]);

  function announceVisit(now: Visit, before?: Visit): void {
    const { id, key, host, message, isEveryoneReady } = now;
    const isNew = id !== (before?.id ?? NO_VISIT);
    if (isNew) events.emit("changed", { key, previous: before?.key ?? null });

    // The host has already heard the rest, as it happened.
    if (key === null || net.isHost) return;
    if (host === "failed" && (isNew || before?.host !== "failed")) {
      const player = net.players.list().find(({ isHost }) => isHost)?.id ?? null;
      events.emit("failed", { key, player, message });
    }
    if (isEveryoneReady && (isNew || !before?.isEveryoneReady)) {
      events.emit("everyone-ready", { key });
    }
  }

  function announceProgress(player: PlayerId, now: Progress, before?: Progress): void {
    const { key } = state.visit, { status, message } = now, isOwn = player === net.player;
    if (key === null) return;

    if (status !== before?.status) {
      if (status === "ready") events.emit("player-ready", { key, player });
      // A peer hears of its own failure at once, and of the host's with the visit.
      const isHeard = isOwn || net.players.get(player)?.isHost;
      if (status === "failed" && !isHeard) events.emit("failed", { key, player, message });
    }

    if (!now.isMismatched || before?.isMismatched) return;
    if (isOwn) {
      net.log.warn(
        `mismatched ${key}`,
        `The level ${
          describe(key)
        } has other geometry here than on the host, so this player's pawn will be corrected. Do both run the same build?`,
      );
    }
    events.emit("mismatched", { key, player });
  }

  visits.on("added", ({ row }) => announceVisit(row));
  visits.on("changed", ({ row, previous }) => announceVisit(row, previous));
  visits.on("removed", ({ row }) => events.emit("changed", { key: null, previous: row.key }));
  progress.on("added", ({ id, row }) => announceProgress(id, row));
  progress.on("changed", ({ id, row, previous }) => announceProgress(id, row, previous));
  return events;
}
