import type { RopeId } from "../../common/mod.ts";

/** The most points that a source gives for one rope. */
export const MOST_POINTS = 1024;

/** All that the view asks about ropes. `room.ropes` fits. */
export interface RopeSource {
  /** The ropes that exist now. */
  ids(): Iterable<RopeId>;
  /** A rope's preset, its radius and rest length in metres, and its segment count. */
  get(id: RopeId): {
    readonly preset: string;
    readonly radius: number;
    readonly length: number;
    readonly segments: number;
    /** What its start is tied to. With `to`, it tells at which end a winch pays out links. */
    readonly from?: { readonly kind: string };
    /** What its end is tied to. */
    readonly to?: { readonly kind: string };
  } | undefined;
  /**
   * Fills `out` with x, y, z of this frame's smoothed points, and returns their count. That is at
   * most 1,024, and may vary from frame to frame.
   */
  points(id: RopeId, out: Float32Array | Float64Array): number;
  /** Changes whenever `points` or `gaps` would give something else. */
  revision(id: RopeId): number;
  /** Each `i` such that nothing is drawn from point `i` to the next: a cut that is predicted. */
  gaps?(id: RopeId): readonly number[];
  /** How a rope that is gone was cut, so that its links stay where they were. */
  cutOf?(
    id: RopeId,
  ): { readonly pieces: readonly [RopeId, RopeId]; readonly at: number } | undefined;
  /** Hears when a rope leaves the view or comes back, from a view with `throttle`. */
  setInView?(id: RopeId, inView: boolean): void;
}

export type RopeFacts = NonNullable<ReturnType<RopeSource["get"]>>;
