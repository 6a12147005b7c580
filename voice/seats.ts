// All that voice shares through the room: who is in, and the signals between them.

import type { Id, PlayerId } from "../common/mod.ts";
import { field, type Input, type Net, type NetEvent, type Table } from "../net/mod.ts";
import { type Description, descriptionFields } from "./description.ts";

/** Seconds between one player's signals, at the least. */
export const SIGNAL_INTERVAL = 0.2;

export const MAX_TOKEN = 2 ** 31 - 1;

/** A player's place in the voice chat. */
export interface Seat {
  /** Fresh each time that a player is let in. A connection joins two seats, and ends with either. */
  readonly id: Id;
  /** From the `Presence` that asked for it. */
  readonly token: number;
  readonly muted: boolean;
  readonly speaking: boolean;
}

/** One side of a connection, on its way between two seats. It may be lost, or come twice. */
export interface Signal extends Description {
  readonly from: Id;
  readonly to: Id;
  /** Counts the caller's tries. */
  readonly attempt: number;
}

/**
 * What a player tells the host in each input frame. Requests would use up the game's allowance of
 * them, and show among its results.
 */
export interface Presence {
  /** Random for each join, so that a reloaded page is not taken for the one before. 0 is out. */
  readonly token: number;
  readonly muted: boolean;
  readonly speaking: boolean;
  readonly signal: Signal | null;
}

export interface Shared {
  readonly maxPlayers: number;
  readonly seats: Table<PlayerId, Seat>;
  readonly presence: Input<Presence>;
  readonly signals: NetEvent<Signal>;
}

export function declareShared(net: Net, maxPlayers: number): Shared {
  const own = {
    token: field.integer({ min: 0, max: MAX_TOKEN }),
    muted: field.boolean(),
    speaking: field.boolean(),
  };
  const signal = {
    from: field.id<Id>(),
    to: field.id<Id>(),
    attempt: field.integer({ min: 0 }),
    ...descriptionFields(),
  };

  return {
    maxPlayers,
    seats: net.table("seats", {
      key: field.id<PlayerId>(),
      row: { id: field.id<Id>(), ...own },
      limit: maxPlayers,
      transient: true,
    }),
    // A hidden tab goes on talking.
    presence: net.input("presence", { ...own, signal: field.nullable(field.object(signal)) }, {
      keep: ["token", "muted", "speaking", "signal"],
    }),
    signals: net.event("signal", signal),
  };
}
