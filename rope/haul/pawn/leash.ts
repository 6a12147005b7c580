// What the host tells a pawn of its ropes. Each telling is a keyframe, which cannot be lost, and a
// step reads only those up to the tick that its player saw. So the host and the owner hold the pawn
// to exactly the same limits. A radius can jump, so one lost sample would be a large correction.

import { lerp, type PawnId, type RopeId, vec, type Vec3 } from "../../../common/mod.ts";
import { type Field, field, type Stream } from "../../../net/mod.ts";

/** The most ropes that hold one pawn at once. The tightest are chosen. */
export const MOST_LEASHES = 6;

/** Ticks between two tellings to a remote player, and over which its pawn takes each one up. */
export const TELLING_PERIOD = 3;

/** In m/s: the fastest that a rope draws a pawn in, beyond what its far end moves at. */
export const FASTEST_DRAW = 12;

/** In m/s: the most that a leash's `draw` can be. */
export const MOST_DRAW = 128;

/** One rope's limit on a pawn: a sphere that its socket stays within. */
export interface Leash {
  readonly rope: RopeId;
  readonly socket: string;
  /** The sphere's centre: the rope's first bend, or its far end. */
  readonly pivot: Vec3;
  /** The pivot's, in m/s, if it tows the pawn. */
  readonly velocity: Vec3;
  /** Whether the pivot is a bend. */
  readonly isBent: boolean;
  /** Where the rope goes after the pivot. */
  readonly onward: Vec3;
  /** In m. */
  readonly radius: number;
  /** How fast a pawn outside the sphere is drawn in, in m/s. At 0 it only gets no farther. */
  readonly draw: number;
  /** Whether something is hauling the pawn in, and the rope is not merely settling. */
  readonly isHauled: boolean;
  /** If this is the rope that the pawn's hands work, the metres that they could pay out. */
  readonly coil: number | null;
}

export interface Leashes {
  readonly all: readonly Leash[];
  /** The pawn's count of metres climbed, as far as the radii allow for it. */
  readonly climbed: number;
}

export function climbedField(): Field<number> {
  return field.number({ step: 0.001, min: -1e6, max: 1e6 });
}

export function leashesField(): Field<Leashes> {
  const leash = field.object({
    rope: field.id<RopeId>(),
    socket: field.text(64),
    pivot: field.vector({ step: 1 / 512 }),
    velocity: field.vector({ step: 1 / 16, limit: 2000 }),
    isBent: field.boolean(),
    onward: field.vector({ step: 1 / 8 }),
    radius: field.number({ step: 1 / 512, min: 0, max: 1000 }),
    draw: field.number({ step: 1 / 32, min: 0, max: MOST_DRAW }),
    isHauled: field.boolean(),
    coil: field.nullable(field.number({ step: 0.001, min: 0, max: 500 })),
  });
  return field.object({ all: field.list(leash, MOST_LEASHES), climbed: climbedField() });
}

/** Whether two tell of the same ropes, running the same way, so that one can glide into the other. */
export function areAlike(a: Leashes, b: Leashes): boolean {
  return a.all.length === b.all.length && a.all.every((leash, index) => {
    const other = b.all[index];
    return leash.rope === other.rope && leash.isBent === other.isBent &&
      leash.isHauled === other.isHauled &&
      (leash.coil === null) === (other.coil === null);
  });
}

/** A pawn's leashes on a tick, on their way from the last telling but one to the last. */
export function leashesAt(
  stream: Stream<PawnId, Leashes>,
  pawn: PawnId,
  tick: number,
): Leashes | undefined {
  const last = stream.sample(pawn, tick), before = last && stream.sample(pawn, last.tick - 1);
  if (!last || !before) return last?.value;

  const t = (tick + 1 - last.tick) / Math.min(last.tick - before.tick, TELLING_PERIOD);
  return t < 1 && areAlike(before.value, last.value)
    ? blend(before.value, last.value, t)
    : last.value;
}

function blend(from: Leashes, to: Leashes, t: number): Leashes {
  const all = from.all.map((leash, index) => {
    const { pivot, velocity, radius, draw, coil } = to.all[index];
    return {
      ...leash,
      pivot: vec.lerp(leash.pivot, pivot, t),
      velocity: vec.lerp(leash.velocity, velocity, t),
      radius: lerp(leash.radius, radius, t),
      draw: lerp(leash.draw, draw, t),
      coil: leash.coil === null || coil === null ? null : lerp(leash.coil, coil, t),
    };
  });
  return { all, climbed: lerp(from.climbed, to.climbed, t) };
}
