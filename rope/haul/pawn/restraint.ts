// A roped pawn's share of each step: after its bridge has moved it, its leashes take back what they
// do not allow. The host and the pawn's owner share this.

import type { PawnStep } from "../../../bridge/mod.ts";
import { clamp, vec, type Vec3 } from "../../../common/mod.ts";
import { field, type FieldsOf } from "../../../net/mod.ts";
import { holdBob, without } from "../../riding/pendulum.ts";
import { climbedField, type Leash, type Leashes } from "./leash.ts";
import { findLedge, LONGEST_SCRAMBLE, scramble } from "./scramble.ts";
import { isFooted, level } from "./posture.ts";

/** Walls and other ropes undo part of each pull, so it is repeated, until it is this near in m. */
const ROUNDS = 3, NEAR_ENOUGH = 0.0005;
/** The share of its speed that a swinging pawn loses each second. */
const SWING_DRAG = 0.05;
/** In m/s: an upward speed that tells a bridge that the pawn has left the ground. */
const LIFT_OFF = 0.2;
/** In m: a pawn this near to the end of its rope hangs by it, through the jitter of a sliding bend. */
const HANGING_SLACK = 0.1;
/** In m: a pawn does not climb nearer to its pivot. */
const SHORTEST_RADIUS = 0.4;

/** What a roped pawn remembers between steps. */
export interface Restraint {
  /** Where its last step left it, while it has leashes. */
  readonly from: Vec3 | null;
  /** Leashes from before this tick are void: the pawn has been teleported since. */
  readonly since: number;
  /** Metres climbed, less those descended, ever. The host shortens the rope by each change. */
  readonly climbed: number;
  readonly isHanging: boolean;
  readonly scramble: { readonly ledge: Vec3; readonly ticks: number } | null;
}

export function restraintFields(): FieldsOf<Restraint> {
  const place = field.vector({ step: 1 / 8192 });
  const ticks = field.integer({ min: 0, max: LONGEST_SCRAMBLE });
  return {
    from: field.nullable(place),
    since: field.integer({ min: 0, max: 2 ** 40 }),
    climbed: climbedField(),
    isHanging: field.boolean(),
    scramble: field.nullable(field.object({ ledge: place, ticks })),
  };
}

export function unrestrained(state: Restraint): Restraint {
  return { ...state, from: null, isHanging: false, scramble: null };
}

/** Runs one tick. `climb` is the speed at which the player would go up its rope, in m/s. */
export function restrain(
  step: PawnStep,
  state: Restraint,
  told: Leashes,
  climb: number,
): Restraint {
  const from = state.from ?? step.motion.position;
  if (state.scramble) {
    const { ledge, ticks } = state.scramble;
    const goesOn = scramble(step, from, ledge) && ticks < LONGEST_SCRAMBLE;
    const next = goesOn ? { ledge, ticks: ticks + 1 } : null;
    return { ...state, from: step.motion.position, isHanging: false, scramble: next };
  }

  const footed = isFooted(step);
  let { climbed } = state;
  const leashes = told.all.map((leash) => {
    if (leash.coil === null) return leash;

    // The host has yet to hear of the latest climbing, so the pawn allows for that itself.
    const ahead = state.climbed - told.climbed, radius = leash.radius - ahead;
    const most = Math.max(0, radius - SHORTEST_RADIUS), least = Math.min(0, -leash.coil - ahead);
    const isStuck = climb > 0 && reachOf(step, leash, from) > radius + 2 * climb * step.seconds;
    const gained = footed || isStuck ? 0 : clamp(climb * step.seconds, least, most);
    climbed += gained;
    return { ...leash, radius: radius - gained, draw: Math.max(leash.draw, footed ? 0 : climb) };
  });

  holdWithin(step, leashes, from, footed);

  const { position } = step.motion;
  const bearing = leashes.filter((leash) =>
    !footed && leash.pivot.y > position.y &&
    reachOf(step, leash, position) > leash.radius - HANGING_SLACK
  );
  const hauled = bearing.find(({ isHauled }) => climb > 0 || (isHauled && climb === 0));
  const ledge = hauled && findLedge(step, hauled);
  return {
    ...state,
    from: step.motion.position,
    climbed,
    isHanging: bearing.length > 0,
    scramble: ledge ? { ledge, ticks: 0 } : null,
  };
}

/** Moves the pawn to within its leashes. */
function holdWithin(step: PawnStep, leashes: Leash[], from: Vec3, footed: boolean): void {
  const { seconds } = step;
  const stride = vec.distance(from, step.motion.position);
  const limits = leashes.map((leash) => {
    const before = reachOf(step, leash, vec.addScaled(from, leash.velocity, seconds));
    return Math.max(leash.radius, before - leash.draw * seconds);
  });

  for (let round = 0; round < ROUNDS; round++) {
    let hasPulled = false;
    leashes.forEach((leash, index) => {
      const excess = reachOf(step, leash, step.motion.position) - limits[index];
      if (excess < NEAR_ENOUGH) return;

      if (footed && !step.info.shape) drag(step, leash, limits[index], stride);
      else swing(step, leash, limits[index], from, round > 0 || hasPulled ? 0 : SWING_DRAG);
      hasPulled = true;
    });
    if (!hasPulled) break;
  }
}

/** Through the air, as a pendulum in the pivot's frame. */
function swing(step: PawnStep, leash: Leash, limit: number, from: Vec3, drag: number): void {
  const { motion: { position, velocity }, seconds } = step;
  const offset = vec.subtract(step.socket(leash.socket), leash.pivot);
  const start = vec.addScaled(
    vec.add(offset, vec.subtract(from, position)),
    leash.velocity,
    seconds,
  );
  const free = { offset, velocity: vec.subtract(velocity, leash.velocity) };

  const bob = holdBob(start, free, limit, seconds);
  step.follow(
    vec.add(position, vec.subtract(vec.limit(bob.offset, limit), offset)),
    vec.addScaled(leash.velocity, bob.velocity, 1 - drag * seconds),
  );
}

/** Along the ground, and off it only once the pawn is under a pivot that is too high. */
function drag(step: PawnStep, leash: Leash, limit: number, stride: number): void {
  const { position, velocity } = step.motion;
  const way = vec.subtract(leash.pivot, step.socket(leash.socket)), across = level(way);

  if (way.y > limit) {
    const target = vec.addScaled(position, vec.normalize(way), vec.length(way) - limit);
    return void step.follow(target, { ...velocity, y: Math.max(velocity.y, LIFT_OFF) });
  }

  // Under a steep rope, a little less radius is much less room, which must not become a jerk.
  const room = Math.sqrt(Math.max(0, limit * limit - way.y * way.y));
  const most = stride + (leash.draw + vec.length(leash.velocity)) * step.seconds;
  const metres = Math.min(vec.length(across) - room, most),
    outward = vec.scale(vec.normalize(across), -1);
  step.follow(vec.addScaled(position, outward, -metres), without(velocity, outward));
}

/** How far the leash's socket would be from its pivot, with the pawn at `position`. */
function reachOf(step: PawnStep, { socket, pivot }: Leash, position: Vec3): number {
  const offset = vec.subtract(step.socket(socket), step.motion.position);
  return vec.distance(vec.add(position, offset), pivot);
}
