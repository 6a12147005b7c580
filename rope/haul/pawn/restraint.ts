// A roped pawn's share of each step: after its bridge has moved it, its leashes and its partners
// take back what they do not allow. The host and the pawn's owner share this.

import type { PawnStep } from "../../../bridge/mod.ts";
import { clamp, vec, type Vec3 } from "../../../common/mod.ts";
import { field, type FieldsOf } from "../../../net/mod.ts";
import { holdBob, without } from "../../riding/pendulum.ts";
import { climbedField, FASTEST_DRAW, type Leash, type Leashes } from "./leash.ts";
import { type Partner, type Sphere, sphereOf } from "./partner.ts";
import { findLedge, LONGEST_SCRAMBLE, scramble } from "./scramble.ts";
import { isFooted, level } from "./posture.ts";

/** Walls and other ropes undo part of each pull, so it is repeated, until it is this near in m. */
const ROUNDS = 3, NEAR_ENOUGH = 0.0005;
/** In m: the most that other ropes keep a pawn beyond one that does not give way. */
const MOST_GIVE = 0.1;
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
  /** Where its last step left it, while a rope holds it. */
  readonly from: Vec3 | null;
  /** Leashes from before this tick are void: the pawn has been teleported since. */
  readonly since: number;
  /** Metres climbed, less those descended, ever. The host shortens the rope by each change. */
  readonly climbed: number;
  readonly isHanging: boolean;
  readonly scramble: { readonly ledge: Vec3; readonly ticks: number } | null;
}

/** What one rope allows on one step: `radius` is how far from the pivot the step may end. */
type Limit = Sphere & Pick<Leash, "velocity" | "draw">;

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
  partners: readonly Partner[],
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

  const limits = [
    ...leashes.map((leash) => limitOf(step, leash, from)),
    ...partners.map((partner) => limitBeside(step, partner, from)),
  ];
  holdWithin(step, limits, from, footed);

  const { position } = step.motion;
  const bears = (leash: Sphere, height: number) =>
    !footed && leash.pivot.y > height &&
    reachOf(step, leash, position) > leash.radius - HANGING_SLACK;
  const bearing = leashes.filter((leash) => bears(leash, position.y));
  // A hop beside a partner is no hang, so that one must be overhead.
  const isUnderPartner = partners.some((partner) => bears(sphereOf(partner), step.eye.y));
  const hauled = bearing.find(({ isHauled }) => climb > 0 || (isHauled && climb === 0));
  const ledge = hauled && findLedge(step, hauled);
  return {
    ...state,
    from: step.motion.position,
    climbed,
    isHanging: bearing.length > 0 || isUnderPartner,
    scramble: ledge ? { ledge, ticks: 0 } : null,
  };
}

/** A pawn that is outside a leash keeps pace with its pivot, and is drawn in at the leash's speed. */
function limitOf(step: PawnStep, leash: Leash, from: Vec3): Limit {
  const before = reachOf(step, leash, vec.addScaled(from, leash.velocity, step.seconds));
  return { ...leash, radius: Math.max(leash.radius, before - leash.draw * step.seconds) };
}

/** A partner stops the pawn at the rope's end, and takes it along no faster than it gives way. */
function limitBeside(step: PawnStep, partner: Partner, from: Vec3): Limit {
  const { seconds, carriedBy, motion } = step, { bend, share, draw } = partner;
  const sphere = sphereOf(partner), before = reachOf(step, sphere, vec.add(from, carriedBy));
  const outward = vec.normalize(vec.subtract(step.socket(partner.socket), sphere.pivot));

  // Speeds along the rope, over the pawn's own footing. Round a bend, only that part of them counts.
  const velocity = vec.addScaled(partner.velocity, carriedBy, -1 / seconds);
  const along = bend ? vec.normalize(vec.subtract(bend.far, partner.at)) : outward;
  const coming = vec.dot(velocity, along), going = vec.dot(motion.velocity, outward);
  const common = Math.max(coming + share * Math.max(0, going - coming), -draw);
  return {
    ...sphere,
    radius: Math.max(sphere.radius, before - draw * seconds),
    velocity: bend ? vec.scale(outward, common) : vec.addScaled(velocity, outward, common - coming),
    draw,
  };
}

/**
 * Moves the pawn to within its limits. The rounds favour those that come last, which are the ones
 * that could not win back what they lost. If not all can be kept, those that never give way are.
 */
function holdWithin(step: PawnStep, limits: readonly Limit[], from: Vec3, footed: boolean): void {
  const stride = vec.distance(from, step.motion.position);
  const firm = limits.filter(({ draw }) => draw >= FASTEST_DRAW);
  const inOrder = [...firm, ...limits.filter((limit) => !firm.includes(limit))];

  for (let round = 0; round < ROUNDS; round++) {
    let hasPulled = false;
    for (const limit of inOrder) {
      if (reachOf(step, limit, step.motion.position) - limit.radius < NEAR_ENOUGH) continue;

      if (footed && !step.info.shape) drag(step, limit, stride);
      else swing(step, limit, from, round > 0 || hasPulled ? 0 : SWING_DRAG);
      hasPulled = true;
    }
    if (!hasPulled) return;
  }

  for (const limit of firm) {
    const loose = { ...limit, radius: limit.radius + MOST_GIVE };
    if (reachOf(step, loose, step.motion.position) <= loose.radius) continue;
    if (footed && !step.info.shape) lift(step, loose);
    else swing(step, loose, from, 0);
  }
}

/** Through the air, as a pendulum in the pivot's frame. */
function swing(step: PawnStep, leash: Limit, from: Vec3, drag: number): void {
  const { motion: { position, velocity }, seconds } = step, limit = leash.radius;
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
function drag(step: PawnStep, leash: Limit, stride: number): void {
  const { position, velocity } = step.motion, limit = leash.radius;
  const way = vec.subtract(leash.pivot, step.socket(leash.socket)), across = level(way);

  if (way.y > limit) return lift(step, leash);

  // Under a steep rope, a little less radius is much less room, which must not become a jerk.
  const room = Math.sqrt(Math.max(0, limit * limit - way.y * way.y));
  const most = stride + (leash.draw + vec.length(leash.velocity)) * step.seconds;
  const metres = Math.min(vec.length(across) - room, most),
    outward = vec.scale(vec.normalize(across), -1);
  // It keeps as much of its speed as the pivot follows it at.
  const followed = vec.scale(outward, Math.max(0, vec.dot(leash.velocity, outward)));
  const kept = vec.add(followed, without(vec.subtract(velocity, followed), outward));
  step.follow(vec.addScaled(position, outward, -metres), kept);
}

/** Straight toward the pivot, and off the ground if that is up. */
function lift(step: PawnStep, { pivot, socket, radius }: Limit): void {
  const { position, velocity } = step.motion, way = vec.subtract(pivot, step.socket(socket));
  const target = vec.addScaled(position, vec.normalize(way), vec.length(way) - radius);
  step.follow(target, way.y > 0 ? { ...velocity, y: Math.max(velocity.y, LIFT_OFF) } : velocity);
}

/** How far the leash's socket would be from its pivot, with the pawn at `position`. */
function reachOf(step: PawnStep, { socket, pivot }: Sphere, position: Vec3): number {
  const offset = vec.subtract(step.socket(socket), step.motion.position);
  return vec.distance(vec.add(position, offset), pivot);
}
