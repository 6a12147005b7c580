// One tick of a pawn on a line, be it a rope or a grapple. The host and the pawn's owner share it.

import { type BodyId, clamp, type RopeId, vec, type Vec3 } from "../../common/mod.ts";
import type { PawnStep, Ride } from "../../bridge/mod.ts";
import { field, type FieldsOf } from "../../net/mod.ts";
import { type Bend, bendsField } from "../path/bend.ts";
import { lengthOfRoute } from "../path/polyline.ts";
import { coast, holdBob, without } from "../riding/pendulum.ts";
import { anchorVelocity, exitVelocity, handAt, isStuck } from "../riding/mod.ts";
import type { SwingPreset } from "./api.ts";
import { collide } from "./collision.ts";
import type { SwingContext } from "./context.ts";
import { type Line, MOST_WRAPS, routeOf } from "./wraps.ts";

/** How fast a pawn that is beyond the end of its line is drawn in, in m/s. */
const EASE_SPEED = 4;

/** A pawn that is held this far beyond the end of its line, in metres, is snagged. */
const SNAGGED = 1;

/** In m: the hand is never drawn nearer to a bend. */
const SHORTEST_SPAN = 0.1;

/** On its feet a pawn walks: these give it 4.5 m/s, and a stop within about half a metre. */
const WALK_ACCELERATION = 36, WALK_DRAG = 8;

/** Ground whose normal rises at least this much can be stood on: 45°. */
const WALKABLE = 0.7;

/** What the host and the owner step. */
export interface HangState {
  /** Metres of line between the anchor and the hand. */
  readonly length: number;
  /** Where the anchor last was. A client goes by it while it lacks the rope or the body. */
  readonly anchor: Vec3;
  /** What the line goes round, from the anchor on. */
  readonly bends: readonly Bend[];
  /** For a line that wraps bodies: the tick of the poses that it last met them in. */
  readonly seenTick: number | null;
  /** The part of the pawn's velocity that is reeling, in m/s along the line. */
  readonly payingOut: number;
  readonly isOnFeet: boolean;
  readonly stalledTicks: number;
}

export type HangEnding = "requested" | "stuck" | "rope-cut" | "anchor-lost";

/** What a pawn hangs from, on one tick. */
export interface Tether {
  readonly preset: SwingPreset;
  readonly rope: RopeId | null;
  readonly line: Line;
  /** In metres. */
  readonly maxLength: number;
  /** In m/s. */
  readonly reelSpeed: number;
  anchorAt(tick: number): Vec3 | undefined;
}

export function hangFields(): FieldsOf<HangState> {
  return {
    length: field.number({ step: 1 / 8192, min: 0, max: 1000 }),
    anchor: field.vector({ step: 1 / 8192 }),
    bends: bendsField(MOST_WRAPS),
    seenTick: field.nullable(field.integer({ min: 0, max: 2 ** 40 })),
    payingOut: field.number({ step: 1 / 1024, min: -1000, max: 1000 }),
    isOnFeet: field.boolean(),
    stalledTicks: field.integer({ min: 0 }),
  };
}

export function startHanging(anchor: Vec3, length: number, bends: readonly Bend[] = []): HangState {
  return {
    anchor,
    length,
    bends,
    seenTick: null,
    payingOut: 0,
    isOnFeet: false,
    stalledTicks: 0,
  };
}

export function letGo(step: PawnStep, ride: HangingRide, preset: SwingPreset): void {
  ride.end(step, "requested", exitVelocity(step.motion.velocity, preset));
}

type HangingRide = Pick<Ride<unknown, HangState, HangEnding>, "end">;

/**
 * Swings, reels, and asks the bridge to follow. Reeling moves the pawn along the line without adding
 * to the swing, so it stops when the input does, and a short line cannot wind the pawn up.
 */
export function hang(
  context: SwingContext,
  ride: HangingRide,
  step: PawnStep,
  tether: Tether,
  state: HangState,
): HangState {
  const { preset, line } = tether,
    { seconds, motion, viewTick } = step,
    { wraps, physics } = context;
  const anchor = tether.anchorAt(viewTick) ?? state.anchor;
  if (step.info.bridge === null) return { ...state, anchor };

  // The pawn swings from the line's last bend, on what is left of the line, in the pivot's frame.
  const obstacles = wraps.obstaclesOf(line, viewTick, state.seenTick ?? viewTick);
  const route = routeOf(anchor, state.bends, obstacles), pivot = route.at(-1)!;
  const wrapped = lengthOfRoute(route), start = handAt(motion.position, preset);
  const drift = route.length > 1 ? vec.ZERO : anchorVelocity(tether.anchorAt, viewTick);
  const offset = vec.subtract(start, vec.addScaled(pivot, drift, -seconds));
  const distance = wrapped + vec.length(offset);
  const own = vec.addScaled(motion.velocity, vec.normalize(offset), -state.payingOut);

  const kept = 1 - (state.isOnFeet ? WALK_DRAG : preset.drag) * seconds;
  const velocity = vec.subtract(vec.scale(own, kept), drift);
  const acceleration = vec.addScaled(physics.gravity, step.wish, effort(state, preset, own));
  const free = coast({ offset, velocity }, acceleration, seconds);
  const bob = holdBob(offset, free, state.length - wrapped, seconds);

  const reel = step.input(context.input).reel * tether.reelSpeed * seconds;
  const length = reeled(state.length, distance, reel, tether);
  const spare = Math.max(length - wrapped, SHORTEST_SPAN) - vec.length(bob.offset);
  const most = Math.max(Math.abs(reel), EASE_SPEED * seconds);
  const paidOut = clamp(spare, -most, bob.isTaut ? most : 0);

  const outward = vec.normalize(bob.offset), swinging = vec.add(bob.velocity, drift);
  const hand = vec.addScaled(vec.add(pivot, bob.offset), outward, paidOut);
  const target = vec.addScaled(hand, vec.UP, -preset.hang);
  const { normals, isIgnored } = collide(context.pawns, step, target, swinging);

  const payingOut = normals.length === 0 ? paidOut / seconds : 0;
  const sliding = normals.reduce((left, normal) => without(left, vec.scale(normal, -1)), swinging);
  const reached = step.follow(step.motion.position, vec.addScaled(sliding, outward, payingOut));

  const isOnFeet = normals.some((normal) => normal.y >= WALKABLE);
  if (line.body !== null && bob.isTaut && !isOnFeet) {
    const along = route.length > 1 ? vec.normalize(vec.subtract(route[1], anchor)) : outward;
    weighOn(
      context,
      step,
      line.body,
      anchor,
      vec.scale(along, Math.max(0, vec.dot(physics.gravity, outward))),
    );
  }

  const leg = { from: state.anchor, to: start, bends: state.bends };
  const bends = wraps.moveOn(line, leg, anchor, handAt(reached, preset), obstacles);
  const seenTick = context.ropes.presets[line.preset].collidesWithBodies ? viewTick : null;
  if (step.role === "host") wraps.tell(step.pawn, bends);

  const isSnagged = normals.length > 0 && distance > tether.maxLength + SNAGGED;
  const stalledTicks = isIgnored || isSnagged ? state.stalledTicks + 1 : 0;
  if (isStuck(context.net.log, step, tether.rope, stalledTicks, preset)) ride.end(step, "stuck");
  return { length, anchor, bends, seenTick, payingOut, isOnFeet, stalledTicks };
}

/** The acceleration that full movement input gives, in m/s². */
function effort(state: HangState, preset: SwingPreset, velocity: Vec3): number {
  if (state.isOnFeet) return WALK_ACCELERATION;
  return vec.length(velocity) < preset.pumpLimit ? preset.pump : 0;
}

/** The line's length after `metres` are reeled in. Slack is taken up at once. */
function reeled(length: number, distance: number, metres: number, tether: Tether): number {
  const wanted = metres > 0 ? Math.min(length, distance - metres) : length - metres;
  // A pawn that took hold nearer than the limit is not pushed out to it.
  const shortest = Math.min(length, tether.preset.minLength);
  return Math.min(Math.max(wanted, shortest), tether.maxLength);
}

/**
 * Hangs the pawn's weight on a dynamic body, as `pull` in m/s². The jerks of the line are left out: the pawn swings
 * about where its player saw the body, and a reaction that late would shake both.
 */
function weighOn(
  { bodies }: SwingContext,
  step: PawnStep,
  body: BodyId,
  point: Vec3,
  pull: Vec3,
): void {
  const info = bodies.get(body);
  if (!info || info.kinematic) return;

  step.pushBody(body, vec.scale(pull, Math.min(step.info.mass, info.mass) * step.seconds), point);
}
