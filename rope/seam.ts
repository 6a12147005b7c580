// What other features see of ropes. A client's particles only approximate the host's, so whatever
// is predicted reads `anchorAt` and `lengthAt`, and holds the rope with a grip.

import type { PawnStep } from "../bridge/mod.ts";
import type { BodyId, PawnId, RopeId, Unsubscribe, Vec3 } from "../common/mod.ts";
import type { Ray } from "../request/mod.ts";
import type { Anchor, CutReason, NearestRope, RopeEnd, RopePlace } from "./places.ts";
import type { LinkOptions } from "./load/links.ts";
import type { Stop } from "./path/stops.ts";
import type { RopePreset } from "./settings.ts";

/** What the host does to a rope, told to a feature in the same tick. */
export interface RopeHooks {
  /** The rope is about to be cut or torn. What a hook announces is heard before the cut. */
  "before-cut"(rope: RopeId, at: number): void;
  /** The pieces exist, and the parent does not. */
  "after-cut"(parent: RopeId, pieces: readonly [RopeId, RopeId], at: number): void;
  /** The rope is about to be removed. A cut does not call this. */
  "before-remove"(rope: RopeId): void;
  /** A tied end is about to be freed or tied elsewhere, or what it is tied to is about to go. */
  "before-untie"(rope: RopeId, end: RopeEnd): void;
}

/** A hand on a rope. The rope passes through it; it does not pull the rope's loads. */
export interface Grip {
  /** Which rope. A stale id is ignored. */
  readonly rope: RopeId;
  /** Where on it, as a share of its length. */
  readonly at: number;
  /** Where the hand is. */
  readonly position: Vec3;
  /** Whether it is ahead of the host's word, as a client's own pawn is. Corrections then wait. */
  readonly predicted?: boolean;
}

/** Lists a feature's grips: as each `tick` leaves them, and again as they are to be `drawn`. */
export type GripProvider = (moment: "tick" | "drawn") => Iterable<Grip>;

/** The way that a rope would run if it were pulled tight. */
export interface TautPath {
  /** The `from` end. */
  readonly from: Vec3;
  /** The `to` end. */
  readonly to: Vec3;
  /** Its first and last bends, pulleys, pins or knots, or `null` when it runs straight. */
  readonly vias: readonly [Vec3, Vec3] | null;
  /** Metres of it between those. */
  readonly wrapped: number;
  /** Metres of it in all. */
  readonly length: number;
}

/** @internal The part of a rope from one of its ends to the next place that holds it. */
export interface EndSection extends TautPath {
  /** For each end, the way out from the edge that its span meets, by the rope's radius. */
  readonly clearances: Readonly<Record<RopeEnd, Vec3>>;
  /** The metres of rope in it. */
  readonly rope: number;
  /** What holds its two ends. */
  readonly anchors: Readonly<Record<RopeEnd, Anchor>>;
  /** The heaviest body or knot that a pull on it moves, with its kg. */
  readonly load?: { readonly id: BodyId; readonly mass: number };
  /** In N: what its loads were pulled with over the last tick. */
  readonly tension: number;
}

/** @internal What hands at a rope's end do to its loads for one tick. */
export interface Haul {
  /** Where they are. */
  readonly hand: Vec3;
  /** The metres that they let it be longer by. */
  readonly give: number;
  /** In N: the tension at which it slips through them, and the most that they pull with. */
  readonly hold: number;
  readonly pull: number;
  /** In m/s: how fast they draw it in. */
  readonly speed: number;
  /** Whether their pawn is off its feet. */
  readonly isAloft?: boolean;
}

/** A blade's move during one tick. */
export interface BladeSweep {
  /** Its hilt and its tip as the move starts. */
  readonly from: readonly [Vec3, Vec3];
  /** Its hilt and its tip as the move ends. */
  readonly to: readonly [Vec3, Vec3];
  /** How near to a rope's surface counts as crossing it, in m. Default 0.05. */
  readonly margin?: number;
}

/** A feature's own limits on distance, solved with the ropes'. A new host starts with none. */
export interface LoadLinks {
  /** Adds or replaces a link. Setting what it already is wakes nothing, so set it on each tick. */
  set(key: string, options: LinkOptions): void;
  /** Removes a link, if there is one. */
  remove(key: string): void;
  /** Its pull over the last tick, in N, or 0 if there is no such link. */
  tension(key: string): number;
}

/** Hears of a correction: for each key particle, where this peer had it and where the host did. */
export type CorrectionWatcher = (rope: RopeId, keys: readonly (readonly [Vec3, Vec3])[]) => void;

/** What other features build on. */
export interface RopeSeam {
  /** Subscribes to what the host does to ropes. */
  hook<Name extends keyof RopeHooks>(name: Name, hook: RopeHooks[Name]): void;
  /** Adds a source of grips, which every peer asks. A rope is simulated through its first eight. */
  grips(provider: GripProvider): void;
  /** Adds one to this peer's count of rides. */
  countRide(): void;
  /** For debugging: hears of each correction that `stats` counts. */
  watchCorrections(watcher: CorrectionWatcher): Unsubscribe;

  /** A rope's preset. */
  presetOf(rope: RopeId): RopePreset | undefined;
  /** Where an end's anchor was on a recent tick, from shared data alone. A free end has none. */
  anchorAt(rope: RopeId, end: RopeEnd, tick: number): Vec3 | undefined;
  /** A rope's unstretched length on a recent tick, from shared data alone. */
  lengthAt(rope: RopeId, tick: number): number | undefined;
  /** The ends that are tied to a body or a pawn. */
  tiedTo(thing: BodyId | PawnId): { readonly rope: RopeId; readonly end: RopeEnd }[];
  /** Where a place is now: on the same rope, or on the piece that holds it since a cut. */
  trace(rope: RopeId, at: number): { readonly rope: RopeId; readonly at: number } | undefined;

  /** Each rope's nearest place to the part of a ray that is in its preset's reach. */
  candidates(ray: Ray): NearestRope[];
  /** Why a pawn cannot get at a place, as its player saw it. `reach` defaults to the preset's. */
  reaches(
    step: PawnStep,
    rope: RopeId,
    at: number,
    reach?: number,
  ): "invalid-target" | "out-of-reach" | "no-line-of-sight" | undefined;
  /** Where a blade crosses this peer's ropes, once for each, in the order met. */
  crossings(sweep: BladeSweep): RopePlace[];
  /**
   * Cuts for a pawn, wherever it stands, or says why not. On the host it cuts. On the owner's
   * machine it draws the cut, which is undone unless the host's step makes it too.
   */
  cutFor(step: PawnStep, rope: RopeId, at: number): CutReason | undefined;

  /**
   * Lets a feature bear some ropes' loads itself. The host asks before each tick's rigid bodies
   * about each rope that has an end on a pawn, and each on a body or a moving point until it has
   * rested for a second. A tension in N takes the rope over, keeps it asked about, and is what it
   * reports and tears by; `undefined` leaves it alone.
   */
  bear(bearer: (rope: RopeId) => number | undefined): void;
  /** On the host: a feature's own links. */
  readonly links: LoadLinks;
  /** The taut path of this peer's copy of a rope. */
  tautPath(rope: RopeId): TautPath | undefined;
  /** @internal What holds a rope between its ends, in order. */
  stopsOf(rope: RopeId): readonly Stop[];
  /** @internal On the host. */
  sectionAt(rope: RopeId, end: RopeEnd): EndSection | undefined;
  /** @internal On the host: has hands work an end's section during the coming tick. */
  haul(rope: RopeId, end: RopeEnd, haul: Haul): void;
}
