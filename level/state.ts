import type { Id, PlayerId } from "../common/mod.ts";
import { field, type Input, type Net, type Table } from "../net/mod.ts";
import type { LevelStatus } from "./api.ts";

export const MAX_KEY_LENGTH = 200;
export const MAX_MESSAGE_LENGTH = 120;

/** Names one call of `set`, so that a level played twice is two visits. A later one is greater. */
export type VisitId = Id<"visit">;

/** Before the first `set`. */
export const NO_VISIT = 0 as VisitId;

const ONLY_ROW = 0 as Id;

/** The level that the room is in. */
export interface Visit {
  readonly id: VisitId;
  readonly key: string | null;
  /** The present host's own load. Nothing moves unless it is ready. */
  readonly host: LevelStatus;
  /** Why it failed, if it did. */
  readonly message: string;
  /** Of the host's level geometry, once it is ready. */
  readonly hash: number;
  readonly isPopulated: boolean;
  readonly isEveryoneReady: boolean;
}

/** A player's load. Without a row, it is loading. */
export interface Progress {
  readonly status: LevelStatus;
  readonly isMismatched: boolean;
  readonly message: string;
}

/**
 * What a player says in each input frame. As input, it needs no retry after a reload or a change of
 * host, and the pawn sets off on the same frame for the host and its owner.
 */
export interface Word extends Progress {
  readonly visit: VisitId;
  /** Whether it has loaded, and has seen that the host has. */
  readonly isPlaying: boolean;
}

/** All that peers share about levels. */
export class LevelState {
  readonly visits: Table<Id, Visit>;
  readonly progress: Table<PlayerId, Progress>;
  readonly word: Input<Word>;

  constructor(readonly net: Net) {
    const status = field.choice<LevelStatus>(["loading", "ready", "failed"]);
    const progress = {
      status,
      isMismatched: field.boolean(),
      message: field.text(MAX_MESSAGE_LENGTH),
    };

    this.visits = net.table("visit", {
      row: {
        id: field.id<VisitId>(),
        key: field.nullable(field.text(MAX_KEY_LENGTH)),
        host: status,
        message: progress.message,
        hash: field.integer({ min: 0, max: 2 ** 32 - 1 }),
        isPopulated: field.boolean(),
        isEveryoneReady: field.boolean(),
      },
      limit: 1,
    });
    this.progress = net.table("progress", { row: progress, limit: 32, transient: true });
    this.word = net.input(
      "word",
      { ...progress, visit: field.id<VisitId>(), isPlaying: field.boolean() },
      { keep: ["visit", "status", "isMismatched", "message", "isPlaying"] },
    );
  }

  get visit(): Visit {
    return this.visits.get(ONLY_ROW) ?? newVisit(NO_VISIT, null);
  }

  set visit(visit: Visit) {
    this.visits.set(ONLY_ROW, visit);
  }

  statusOf(player: PlayerId): LevelStatus {
    return this.visit.key === null ? "ready" : this.progress.get(player)?.status ?? "loading";
  }
}

export function newVisit(id: VisitId, key: string | null): Visit {
  const host = key === null ? "ready" : "loading";
  return { id, key, host, message: "", hash: 0, isPopulated: false, isEveryoneReady: false };
}
