import type { BodyId, Id, Vec3 } from "../common/mod.ts";
import type { PawnReading, PawnStep } from "../bridge/mod.ts";
import type { Fields, Request, Ticket, Values } from "../net/mod.ts";

/** The settings of `targets()`. */
export interface TargetsOptions {
  /** What the host adds to every reach, for the error in what a player saw. 0 to 5 m; default 0.5. */
  tolerance?: number;
  /** How far back the host looks for where a player saw a moving target. 0 to 1 s; default 0.3. */
  rewind?: number;
  /** How far off the view ray something may be and still be found. 0 to 1 rad; default 0.2. */
  aimCone?: number;
}

/** A line of view. */
export interface Ray {
  /** Where it starts. */
  origin: Vec3;
  /** Which way it goes. It need not be of unit length. */
  direction: Vec3;
}

/** Something that this player could act on now. */
export interface Target {
  /** What sort of thing it is, such as `"rope"` or `"body"`. */
  readonly kind: string;
  /** Its id. */
  readonly id: Id;
  /** The point on it that is aimed at. */
  readonly point: Vec3;
  /** The requests on it whose checks pass, such as `"mount"` and `"cut"`. Destructive ones are last. */
  readonly verbs: readonly string[];
  /** Makes one of those requests, or the first. It is the same as calling the feature's own method. */
  act(verb?: string): Ticket;
}

/** What a pawn may ask for. */
export interface Targets {
  /**
   * The best thing in reach along a ray, with the verbs that it allows; or `null`. The ray defaults
   * to this player's own view. With `verbs`, only those are considered.
   */
  find(options?: { ray?: Ray; verbs?: readonly string[] }): Target | null;
  /** For features that add verbs. */
  readonly seam: TargetSeam;
}

/** Something that a verb might act on, near a ray. */
export interface Candidate<Args> {
  /** What sort of thing it is. Verbs that give the same kind and id share one target. */
  readonly kind: string;
  /** Its id. */
  readonly id: Id;
  /** Its nearest point to the ray. */
  readonly point: Vec3;
  /** What the request would be made with. */
  readonly args: Args;
  /** Marks one that needs no aim, such as letting go. It is found when nothing else is. */
  readonly fallback?: boolean;
}

/** How a pawn's request is declared. */
export interface VerbDefinition<S extends Fields, Reason extends string> {
  /** What travels with it. */
  args: S;
  /** Every reason that `check` may give. `no-pawn` is added. */
  reasons: readonly Reason[];
  /** Marks a way of letting go, which is not throttled while `check` passes. */
  lettingGo?: boolean;
  /** Marks one that cannot be taken back, such as a cut. A target lists it after its other verbs. */
  destructive?: boolean;
  /** Why not, if not. It runs on the player's machine and again on the host, and changes nothing. */
  check(step: PawnStep, args: Values<S>): NoInfer<Reason> | undefined;
  /** What it does. It runs on the owner's machine too, where it may change only the pawn's parts. */
  effect(step: PawnStep, args: Values<S>): void;
  /** What it might act on along a ray with a unit direction. `find` checks each. */
  candidates?(ray: Ray, pawn: PawnReading): Iterable<Candidate<Values<S>>>;
}

/** Why a pawn cannot get at a point. */
export type ReachReason = "out-of-reach" | "no-line-of-sight";

/** What other features build on. */
export interface TargetSeam {
  /** Declares a request that acts for the caller's pawn. Call it in a feature's `setup`. */
  verb<const S extends Fields, const Reason extends string>(
    name: string,
    definition: VerbDefinition<S, Reason>,
  ): Request<Values<S>, Reason | "no-pawn">;
  /**
   * Why a pawn cannot get at `point`, or `undefined`. Reach is measured from the line between its
   * feet and its eyes, and sight from its eyes. The bodies in `through` do not block its sight.
   */
  reaches(
    step: PawnStep,
    point: Vec3,
    reach: number,
    through?: readonly BodyId[],
  ): ReachReason | undefined;
  /**
   * The same, for something that lasts and that its owner predicts the end of. Every machine adds
   * the tolerance, so that all end it on the same frame.
   */
  stillReaches(
    step: PawnStep,
    point: Vec3,
    reach: number,
    through?: readonly BodyId[],
  ): ReachReason | undefined;
  /** The tick at which to place a moving target: what the player saw, within the `rewind` setting. */
  seenTick(step: PawnStep): number;
  /** What this check may add to a reach: the `tolerance` setting on the host, and else 0. */
  slack(step: PawnStep): number;
}
