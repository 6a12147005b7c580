import { type RopeId, vec } from "../common/mod.ts";
import type { Ride } from "../bridge/mod.ts";
import { field, type FieldsOf, type Table } from "../net/mod.ts";
import { anchorVelocity, type RideContext, type RopeEnd } from "../rope/mod.ts";
import type { ZiplineDirection, ZiplinePreset } from "./api.ts";
import { Line } from "./line.ts";
import type { Whereabouts } from "./travel.ts";

/** What every peer knows of a ride. */
export interface RideRow {
  readonly rope: RopeId;
  /** Whether it goes toward the rope's `to` end. */
  readonly forward: boolean;
  readonly mountPoint: number;
  readonly mountTick: number;
}

/** What the host and the rider's own machine step. */
export interface RideState extends Whereabouts {
  /** Whether it has yet to take a step. */
  readonly isFresh: boolean;
  readonly stalledTicks: number;
}

export type OwnEnding = "reached-end" | "requested" | "stuck" | "rope-cut" | "anchor-lost";
export type ZiplineRideKind = Ride<RideRow, RideState, OwnEnding>;

export function rowFields(): FieldsOf<RideRow> {
  return {
    rope: field.id<RopeId>(),
    forward: field.boolean(),
    mountPoint: field.number({ step: 2 ** -16, min: 0, max: 1 }),
    mountTick: field.integer({ min: 0 }),
  };
}

export function stateFields(): FieldsOf<RideState> {
  return {
    // Exact, because the slowest ride gains a third of a millionth of the longest line in a tick.
    place: field.float(),
    offset: field.vector({ step: 2 ** -16, limit: 4_000_000 }),
    isFresh: field.boolean(),
    stalledTicks: field.integer({ min: 0 }),
  };
}

export function directionOf(row: RideRow): ZiplineDirection {
  return row.forward ? 1 : -1;
}

/** The room's ropes, seen as ziplines. */
export class Lines {
  readonly #ropes: RideContext["ropes"];
  readonly #presets: ReadonlyMap<string, ZiplinePreset>;
  readonly #pieces: Table<RopeId, Record<never, never>>;

  constructor({ net, ropes }: RideContext, presets: ReadonlyMap<string, ZiplinePreset>) {
    this.#ropes = ropes;
    this.#presets = presets;

    const pieces = this.#pieces = net.table("pieces", {
      key: field.id<RopeId>(),
      row: {},
      limit: 1_000_000,
    });
    ropes.seam.hook("before-remove", (rope) => void pieces.remove(rope));
    ropes.seam.hook("after-cut", (parent, halves) => {
      pieces.remove(parent);
      for (const half of halves) if (this.presetOf(half)) pieces.set(half, {});
    });
  }

  /** Whether a zipline came of a cut. Tying it up again does not make it rideable. */
  isPiece(rope: RopeId): boolean {
    return this.#pieces.has(rope);
  }

  presetOf(rope: RopeId): ZiplinePreset | undefined {
    const info = this.#ropes.get(rope);
    return info && this.#presets.get(info.preset);
  }

  /** A rope's line on a recent tick, if it is a zipline with both ends tied and apart. */
  at(rope: RopeId, tick: number): Line | undefined {
    const { seam } = this.#ropes, preset = this.presetOf(rope);
    const from = preset && seam.anchorAt(rope, "from", tick);
    const to = from && seam.anchorAt(rope, "to", tick);

    const driftOf = (end: RopeEnd) => anchorVelocity((at) => seam.anchorAt(rope, end, at), tick);
    const driftAt = (place: number) => vec.lerp(driftOf("from"), driftOf("to"), place);
    const line = to && new Line(from, to, seam.lengthAt(rope, tick) ?? 0, preset, driftAt);
    return line && line.span > 0 ? line : undefined;
  }
}
