// All that peers share about ropes.

import { type BodyId, type Id, lerp, type PawnId, type RopeId, vec } from "../common/mod.ts";
import type { Vec3 } from "../common/mod.ts";
import { field, type Net, type NetEvent, type Stream, type Table, ticksIn } from "../net/mod.ts";
import type { RopeEvents } from "./api.ts";
import { type Bend, bendsField, MOST_BENDS } from "./path/bend.ts";
import {
  type KnotId,
  MOST_STOPS,
  moverOf,
  shareField,
  type Stop,
  stopsField,
} from "./path/stops.ts";
import type { Anchor, RopeEnd } from "./places.ts";
import { LONGEST_ROPE, type RopePreset, type RopesSettings, SHORTEST_ROPE } from "./settings.ts";
import { distanceTo, type Shape } from "./replication/shape.ts";
import { shapeField } from "./replication/shape_codec.ts";
import { MAX_SEGMENTS } from "./solver/mod.ts";

export const ENDS: readonly RopeEnd[] = ["from", "to"];
export const FREE: TiedEnd = { kind: "free" };

/** The key of the wind's one row. */
export const THE_WIND = 0 as Id;

/** In m, on each axis. It leaves the longest rope room inside the world. */
export const ANCHOR_LIMIT = 990_000;
/** In m/s and N·s, on each axis. */
export const MOST_WIND = 100, MOST_IMPULSE = 10_000;

/** In m: what goes further in a tick was put there. It has no speed, and sweeps nothing along. */
export const LONGEST_GLIDE = 1.5;

/** Seconds that a rope outlasts its last anchor. */
const LOOSE_LIFE = 2;

/** Cuts that are remembered although none of their pieces is left. */
export const SPARE_CUTS = 256;

/** An anchor as a row has it. One on another rope also names the knot there. */
export type TiedEnd =
  | Exclude<Anchor, { kind: "rope" }>
  | Extract<Anchor, { kind: "rope" }> & { readonly knot: KnotId };

export interface RopeRow {
  readonly preset: string;
  readonly segments: number;
  readonly from: TiedEnd;
  readonly to: TiedEnd;
  /** In order from `from`. */
  readonly stops: readonly Stop[];
  /** The tick on which it is removed, once it has lost its last anchor. */
  readonly expires: number | null;
}

/** Kept under the id of the rope that was cut. */
export interface CutRow {
  readonly first: RopeId;
  readonly second: RopeId;
  readonly at: number;
}

export interface Place {
  readonly rope: RopeId;
  readonly at: number;
}

export class RopeState {
  readonly cuts: Table<RopeId, CutRow>;
  readonly rows: Table<RopeId, RopeRow>;
  /** The bends of each leg, for a rope that has any. */
  readonly paths: Table<RopeId, { readonly bends: readonly (readonly Bend[])[] }>;
  readonly knots: Table<KnotId, Record<never, never>>;
  /** A row for each rope that is frozen. Its shape is the resting one in `shapes`. */
  readonly frozen: Table<RopeId, Record<never, never>>;
  readonly wind: Table<Id, { readonly velocity: Vec3 }>;

  readonly shapes: Stream<RopeId, Shape>;
  /** Streams, unlike rows, cost little when they change on every tick. */
  readonly lengths: Stream<RopeId, number>;
  readonly movingEnds: Readonly<Record<RopeEnd, Stream<RopeId, Vec3>>>;
  readonly knotPlaces: Stream<KnotId, Vec3>;

  readonly wasCut: NetEvent<
    CutRow & { rope: RopeId; point: Vec3; by: PawnId | null; torn: boolean }
  >;
  readonly anchorLost: NetEvent<RopeEvents["anchor-lost"]>;
  readonly struck: NetEvent<Place & { impulse: Vec3 }>;

  /** On the host: each length as the game gave it. Rounded, a winch's speed would jitter. */
  readonly askedLengths = new Map<RopeId, number>();

  constructor(readonly net: Net, readonly settings: RopesSettings) {
    const rope = field.id<RopeId>(), point = field.vector({ step: 0.001 });
    const cut = { first: rope, second: rope, at: shareField() };
    const anchor = field.union({
      free: {},
      world: { point },
      body: { body: field.id<BodyId>(), point },
      pawn: { pawn: field.id<PawnId>(), socket: field.text(64) },
      moving: {},
      rope: { rope, at: shareField(), knot: field.id<KnotId>() },
    });

    // Before the rows, so that a snapshot too splits a rope before it takes the rope away.
    this.cuts = net.table("cuts", { row: cut, limit: this.mostCuts + 1 });
    this.rows = net.table("ropes", {
      limit: this.mostPieces + 1,
      row: {
        preset: field.choice(Object.keys(settings.presets)),
        segments: field.integer({ min: 1, max: MAX_SEGMENTS }),
        from: anchor,
        to: anchor,
        stops: stopsField(),
        expires: field.nullable(field.integer({ min: 0, max: 2 ** 40 })),
      },
    });
    this.paths = net.table("paths", {
      limit: this.mostPieces + 1,
      row: { bends: field.list(bendsField(MOST_BENDS), MOST_STOPS + 1) },
    });
    this.knots = net.table("knots", { limit: this.mostKnots, row: {} });
    this.wind = net.table("wind", {
      limit: 1,
      row: { velocity: field.vector({ step: 0.01, limit: MOST_WIND }) },
    });
    this.frozen = net.table("frozen", { limit: this.mostPieces + 1, row: {} });

    const of = this.rows;
    this.shapes = net.stream("shapes", {
      of,
      value: shapeField(),
      distance: (rope, viewpoint) => distanceTo(this.shapes.sample(rope)!.value, viewpoint),
      range: (rope) => this.presetOf(rope)?.relevance ?? undefined,
    });
    this.lengths = net.stream("lengths", {
      of,
      value: field.number({ step: 0.001, min: SHORTEST_ROPE, max: LONGEST_ROPE }),
      blend: lerp,
    });
    this.movingEnds = {
      from: net.stream("starts", { of, value: point, blend: vec.lerp }),
      to: net.stream("ends", { of, value: point, blend: vec.lerp }),
    };
    this.knotPlaces = net.stream("knot places", {
      of: this.knots,
      value: point,
      blend: vec.lerp,
      distance: (knot, viewpoint) => vec.distance(this.knotPlaces.sample(knot)!.value, viewpoint),
    });
    this.rows.mirror((rope, row) => row || this.askedLengths.delete(rope));

    this.wasCut = net.event("cut", {
      rope,
      ...cut,
      point,
      by: field.nullable(field.id<PawnId>()),
      torn: field.boolean(),
    });
    this.anchorLost = net.event("anchor-lost", {
      rope,
      end: field.choice(ENDS),
      reason: field.choice(["untied", "torn", "body-removed", "pawn-removed", "rope-removed"]),
    });
    this.struck = net.event("struck", {
      rope,
      at: field.number({ step: 1 / 256, min: 0, max: 1 }),
      impulse: field.vector({ step: 1 / 1024, limit: MOST_IMPULSE }),
    });
  }

  /** The most ropes there can be, counting those that cuts made. */
  get mostPieces(): number {
    return 2 * this.settings.maxRopes;
  }

  get mostKnots(): number {
    return 2 * this.settings.maxRopes;
  }

  get mostCuts(): number {
    return 2 * this.mostPieces + SPARE_CUTS;
  }

  /** Whether there is no room for another piece. */
  get isFull(): boolean {
    return this.rows.size >= this.mostPieces;
  }

  /** The tick to read streams at. Between ticks, the host has written for the next already. */
  get now(): number {
    return this.net.tick + (this.net.isHost ? 1 : 0);
  }

  presetOf(rope: RopeId): RopePreset | undefined {
    const row = this.rows.get(rope);
    return row && this.settings.presets[row.preset];
  }

  lengthOf(rope: RopeId): number {
    return this.lengths.at(rope, this.now) ?? SHORTEST_ROPE;
  }

  exactLength(rope: RopeId): number {
    const told = this.lengthOf(rope), asked = this.askedLengths.get(rope) ?? told;
    return Math.abs(asked - told) < 0.001 ? asked : told;
  }

  get windNow(): Vec3 {
    return this.wind.get(THE_WIND)?.velocity ?? vec.ZERO;
  }

  isTooShortToCut(rope: RopeId): boolean {
    return this.lengthOf(rope) < 2 * this.presetOf(rope)!.minLength;
  }

  tiedTo(thing: BodyId | PawnId): { rope: RopeId; end: RopeEnd }[] {
    const found = [];
    for (const [rope, row] of this.rows) {
      for (const end of ENDS) if (thingOf(row[end]) === thing) found.push({ rope, end });
    }
    return found;
  }

  /** Starts the row's last seconds, if it has no anchor. */
  withLifetime(row: RopeRow): RopeRow {
    const expires = row.expires ?? this.net.tick + ticksIn(LOOSE_LIFE);
    return { ...row, expires: isLoose(row) ? expires : null };
  }

  /** Follows a place through any cuts to the piece that holds it now. */
  trace(rope: RopeId, at: number): Place | undefined {
    // Bounded, because a host could send cuts that go round in a circle.
    for (let left = this.cuts.size; left >= 0; left--) {
      if (this.rows.has(rope)) return { rope, at };

      const cut = this.cuts.get(rope);
      if (!cut) return undefined;
      rope = at < cut.at ? cut.first : cut.second;
      at = at < cut.at ? at / cut.at : (at - cut.at) / (1 - cut.at || 1);
    }
  }
}

/** 0 for `from`, and 1 for `to`. */
export function placeOf(end: RopeEnd): number {
  return end === "from" ? 0 : 1;
}

/** Whether it is no anchor, or one that cannot move. */
export function isStill({ kind }: Anchor): boolean {
  return kind === "free" || kind === "world";
}

/** The body or the pawn that it is on, if any. */
export function thingOf(anchor: Anchor): BodyId | PawnId | undefined {
  return anchor.kind === "body" ? anchor.body : anchor.kind === "pawn" ? anchor.pawn : undefined;
}

export function knotOf(anchor: TiedEnd): KnotId | undefined {
  return anchor.kind === "rope" ? anchor.knot : undefined;
}

/** The bodies, pawns and knots that a rope's ends and stops move with. */
export function moversOf({ from, to, stops }: RopeRow): Id[] {
  const ends = [from, to].map((anchor) => thingOf(anchor) ?? knotOf(anchor));
  return [...ends, ...stops.map(moverOf)].flatMap((mover) => mover ?? []);
}

export function knotsOf({ from, to, stops }: RopeRow): KnotId[] {
  const between = stops.map((stop) => stop.kind === "knot" ? stop.knot : undefined);
  return [knotOf(from), ...between, knotOf(to)].flatMap((knot) => knot ?? []);
}

/** Whether nothing holds it. A pulley does not. */
export function isLoose({ from, to, stops }: RopeRow): boolean {
  return from.kind === "free" && to.kind === "free" && stops.every(({ kind }) => kind === "pulley");
}
