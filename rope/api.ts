// What a game sees of ropes. What other features see is in `seam.ts`.
//
// A place on a rope, `at`, is always a share of its length: 0 at `from`, and 1 at `to`.

import type { BodyId, Listenable, PawnId, RopeId, Vec3 } from "../common/mod.ts";
import type { CommonReason, Ticket } from "../net/mod.ts";
import type { Ray } from "../request/mod.ts";
import type { Anchor, CutReason, NearestRope, RopeEnd } from "./places.ts";
import type { RopeSeam } from "./seam.ts";
import type { RopeMode, RopePreset } from "./settings.ts";

/** What to tie an end to. */
export type AnchorOptions =
  /** A point in the world. */
  | Vec3
  /** A point in a body's own frame. Default: its centre. */
  | { body: BodyId; point?: Vec3 }
  /** A pawn's socket. Default `"waist"`. The rope holds it back only with `hauling()`. */
  | { pawn: PawnId; socket?: string }
  /** A point that starts here, and that the game moves with `moveAnchor`. */
  | { moving: Vec3 }
  /** A place on another rope, as a share of its length. */
  | { rope: RopeId; at: number };

/** A point in the world, or in a body's own frame. Default: the body's centre. */
export type FixingOptions = Vec3 | { body: BodyId; point?: Vec3 };

/** An end of a new rope: tied, or free and starting at a point. */
export type EndOptions = AnchorOptions | { free: Vec3 };

/** A rope to spawn. */
export interface RopeOptions {
  /** The name of its preset. Default `"rope"`. */
  preset?: string;
  /** Where it starts. */
  from: EndOptions;
  /** Where it ends. */
  to: EndOptions;
  /** Up to 64 points that it is laid through, such as over a beam. They do not hold it. Default none. */
  via?: readonly Vec3[];
  /** Up to 64 pulleys that it runs through, in order. Default none. */
  through?: readonly FixingOptions[];
  /** Unstretched, from 0.2 to 500 m. Default: the distance from end to end, by way of all those. */
  length?: number;
  /** From 1 to 256. Default: one for each `segmentLength` of its preset, from 8 to 64. */
  segments?: number;
}

/** The lasting facts of a rope, the same on every peer. */
export interface RopeInfo {
  /** The name of its preset, which it keeps for life. */
  readonly preset: string;
  /** Its preset's mode. */
  readonly mode: RopeMode;
  /** Its preset's radius, in m. */
  readonly radius: number;
  /** Unstretched, in m, rounded to 1 mm. */
  readonly length: number;
  /** How many segments it has. */
  readonly segments: number;
  /** What its start is tied to. */
  readonly from: Anchor;
  /** What its end is tied to. */
  readonly to: Anchor;
  /** The pulleys that it runs through, in order, if it has any. */
  readonly through?: readonly Anchor[];
  /** The places at which it is pinned, or has another rope tied to it, if it has any. */
  readonly heldAt?: readonly number[];
}

/** How a rope was cut. */
export interface RopeCut {
  /** The piece that keeps the `from` end, and the piece that keeps the `to` end. */
  readonly pieces: readonly [RopeId, RopeId];
  /** Where, as a share of the parent's length. */
  readonly at: number;
}

/** Which ropes a query may find. */
export interface RopeFilter {
  /** Only those that come this near, in m. Default: any distance. */
  within?: number;
  /** Only those for which this returns true. Default: all. */
  only?(rope: RopeId): boolean;
}

/** What this peer has counted since it joined. */
export interface RopeStats {
  /** Ropes that exist. */
  readonly ropes: number;
  /** Those of them that this peer is simulating. */
  readonly awake: number;
  /** Cuts and tears. */
  readonly cuts: number;
  /** Rides begun on ropes. */
  readonly rides: number;
  /** Times that the host's word moved one of this peer's ropes by more than 1 cm. */
  readonly corrections: number;
}

/** How one rope is doing on this peer. The pieces of a cut rope count from 0. */
export interface SingleRopeStats {
  /**
   * Only an `awake` rope is simulated. A `frozen` one is beyond its preset's `freezeDistance`, and
   * a `throttled` one is out of this client's view.
   */
  readonly state: "awake" | "resting" | "frozen" | "throttled";
  /** The greatest tension along it, in N. */
  readonly tension: number;
  /** How much longer than its length it is, as a share: 0.01 is 1%. Never below 0. */
  readonly stretch: number;
  /** The ticks on which this peer has simulated it. */
  readonly steps: number;
  /** Times that the host's word moved it by more than 1 cm. */
  readonly corrections: number;
}

/** What `room.ropes` announces. */
export interface RopeEvents {
  /** A rope, or a piece of one, is new to this peer. A late joiner hears of every one. */
  spawned: { readonly rope: RopeId; readonly info: RopeInfo };
  /** A rope became two. The pieces' `spawned` and its own `removed` follow in the same tick. */
  cut: RopeCut & {
    readonly rope: RopeId;
    /** Where in the world. */
    readonly point: Vec3;
    /** The cutter's pawn, if there was one. */
    readonly by: PawnId | null;
    /** Whether it broke under strain. */
    readonly torn: boolean;
  };
  /** A tied end became free. It is `torn` off when the rope is too short to tear in two. */
  "anchor-lost": {
    readonly rope: RopeId;
    readonly end: RopeEnd;
    readonly reason: "untied" | "torn" | "body-removed" | "pawn-removed" | "rope-removed";
  };
  /** A rope is gone. It is `loose` 2 s after losing its last anchor. */
  removed: { readonly rope: RopeId; readonly reason: "removed" | "cut" | "loose" };
}

/** Ropes: owned by the host, and simulated on every peer. Reads give `undefined` for a stale id. */
export interface Ropes extends Listenable<RopeEvents> {
  /** Every preset by name, with all of its values. */
  readonly presets: Readonly<Record<string, RopePreset>>;
  /** Every rope. */
  ids(): Iterable<RopeId>;
  /** A rope's lasting facts. */
  get(rope: RopeId): RopeInfo | undefined;
  /** How a rope that is gone was cut. It answers while a piece is left, and for 256 cuts more. */
  cutOf(rope: RopeId): RopeCut | undefined;
  /** The greatest tension along a rope, in N. A client has the host's latest figure. */
  tension(rope: RopeId): number | undefined;
  /** Whether a rope is at rest on this peer, and so costs neither time nor bytes. */
  isResting(rope: RopeId): boolean;
  /** The air's velocity, in m/s. */
  wind(): Vec3;
  /** This peer's counters. */
  stats(): RopeStats;
  /** The state and the counters of one rope on this peer. */
  statsOf(rope: RopeId): SingleRopeStats | undefined;

  /**
   * Fills `out` with x, y, z of a rope's points for this frame, and returns their count, or 0 for a
   * stale id. That is one more than its segments, and two more for each gap: 800 numbers fit any.
   */
  points(rope: RopeId, out: Float32Array | Float64Array): number;
  /** Changes whenever `points` or `gaps` would give something else. */
  revision(rope: RopeId): number;
  /** Each `i` such that nothing is drawn from point `i` to the next: this player's pending cuts. */
  gaps(rope: RopeId): readonly number[];
  /** Has this peer draw a `moving` end here, as at its own copy of a bone. `null` stops that. */
  drawAnchor(rope: RopeId, end: RopeEnd, point: Vec3 | null): void;
  /**
   * Says whether this peer shows a rope, as it does by default. A client may move one that it does
   * not show by the host's shapes alone. The host steps it all the same. A stale id is ignored.
   */
  setInView(rope: RopeId, inView: boolean): void;

  /** The point so many metres of unstretched rope from the `from` end. */
  pointAt(rope: RopeId, metres: number, out?: Vec3): Vec3 | undefined;
  /** The place on any rope that is nearest to a point. */
  nearestToPoint(point: Vec3, filter?: RopeFilter): NearestRope | undefined;
  /** The place on any rope that is nearest to a ray `reach` metres long. Default: endless. */
  nearestToRay(ray: Ray, filter?: RopeFilter & { reach?: number }): NearestRope | undefined;

  /**
   * Asks to cut a rope with this player's pawn. It is drawn as cut at once. A place too near an end
   * is moved inward, so that both pieces have the preset's `minLength`.
   */
  cut(rope: RopeId, place: { at: number }): Ticket<CutReason>;
  /** Why a request would be refused now, or `undefined`. Nothing is sent. */
  readonly check: {
    cut(rope: RopeId, place: { at: number }): CutReason | CommonReason | undefined;
  };
  /** The host's direct calls, which skip a request's checks. */
  readonly host: {
    /** Cuts a rope, `cuttable` or not, and returns the pieces. One too short to cut throws. */
    cut(rope: RopeId, place: { at: number; by?: PawnId | null }): readonly [RopeId, RopeId];
  };

  /** On the host: adds a rope. */
  spawn(options: RopeOptions): RopeId;
  /** On the host: removes a rope. */
  remove(rope: RopeId): void;
  /** On the host: ties an end, after untying it from anything else. */
  tie(rope: RopeId, end: RopeEnd, anchor: AnchorOptions): void;
  /** On the host: frees an end, if it is tied. */
  untie(rope: RopeId, end: RopeEnd): void;
  /** On the host: holds a place on a rope to a point, a body or a place on another rope. */
  pin(rope: RopeId, to: FixingOptions | { rope: RopeId; at: number }, place: { at: number }): void;
  /** On the host: frees a place on a rope from whatever is pinned or tied there, if anything is. */
  unpin(rope: RopeId, place: { at: number }): void;
  /** On the host: sets the unstretched length, from 0.2 to 500 m. A winch may call it each tick. */
  setLength(rope: RopeId, length: number): void;
  /**
   * On the host: has a `moving` end glide here during the next tick. Once a rope is cut, its id
   * goes on moving the piece that kept the end.
   */
  moveAnchor(rope: RopeId, end: RopeEnd, point: Vec3): void;
  /** On the host: strikes a rope with up to 10,000 N·s on each axis, as the next tick ends. */
  applyImpulse(rope: RopeId, impulse: Vec3, place: { at: number }): void;
  /** On the host: sets the air's velocity, up to 100 m/s on each axis. */
  setWind(wind: Vec3): void;

  /** For features that build on ropes. */
  readonly seam: RopeSeam;
}
