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
}
