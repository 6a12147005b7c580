// A place where a taut rope turns round an edge. It is plain geometry, the same on every peer.

import { type BodyId, type Pose, pose, vec, type Vec3 } from "../../common/mod.ts";
import { type Field, field } from "../../net/mod.ts";

/** In m: how far a rope's centre line stands off an edge, so that rounding cannot put it inside. */
export const SKIN = 0.002;

/** The most bends between two ends or stops. Past that, the slightest are left out. */
export const MOST_BENDS = 128;

export interface Bend {
  /** Whose edge it is, or `null` for the level's. */
  readonly body: BodyId | null;
  /**
   * The line that it slides on, in that body's frame: the edge, moved out by the skin. The rope
   * turns right-handedly about the direction from `a` to `b`, which says on what side it passes.
   */
  readonly a: Vec3;
  readonly b: Vec3;
  /** Metres from `a`. */
  readonly along: number;
}

/** A stretch of taut rope between two points that do not slide, such as an end and a pulley. */
export interface Leg {
  readonly from: Vec3;
  readonly to: Vec3;
  readonly bends: readonly Bend[];
}

export function bendsField(most: number): Field<readonly Bend[]> {
  const point = field.vector({ step: 1 / 8192 });
  const along = field.number({ step: 1 / 8192, min: 0, max: 4e6 });
  const body = field.nullable(field.id<BodyId>());
  return field.list(field.object({ body, a: point, b: point, along }), most);
}

/** A bend with no edge to slide along or to lift off, as at a pulley. */
export function fixedBend(point: Vec3): Bend {
  return { body: null, a: point, b: point, along: 0 };
}

export function isFixed({ a, b }: Bend): boolean {
  return vec.equal(a, b);
}

/** In its body's frame. */
export function localPoint({ a, b, along }: Bend): Vec3 {
  return vec.lerp(a, b, along / (vec.distance(a, b) || 1));
}

/** In the world, with its body at `frame`. */
export function worldPoint(bend: Bend, frame: Pose): Vec3 {
  return bend.body === null ? localPoint(bend) : pose.toWorld(frame, localPoint(bend));
}

/** Whether two lie on one edge and pass it on one side, for all that one may have been rounded. */
export function isSameEdge(first: Bend, second: Bend): boolean {
  return first.body === second.body && vec.distance(first.a, second.a) < SKIN / 4 &&
    vec.distance(first.b, second.b) < SKIN / 4;
}

export function areSameEdges(first: readonly Bend[], second: readonly Bend[]): boolean {
  return first.length === second.length &&
    first.every((bend, index) => isSameEdge(bend, second[index]));
}
