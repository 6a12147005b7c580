// The character's rules for one tick. The step is pure, and uses only arithmetic that all engines
// round alike, so the host and a replay on the owner's machine agree to the last bit.

import { type BodyId, vec, type Vec3 } from "../../../common/mod.ts";
import type { Hit, Queries } from "../../../physics/mod.ts";
import { Capsule } from "./capsule.ts";
import { escape, fits } from "./escape.ts";
import { fly } from "./fly.ts";
import { findGround, type Ground } from "./ground.ts";
import { level, upright } from "./planes.ts";
import type { CharacterSettings } from "./settings.ts";
import { slide } from "./slide.ts";
import { type Move, walk } from "./walk.ts";

/** All that the character remembers between ticks. */
export interface CharacterState {
  /** Of the feet. */
  position: Vec3;
  /** In m/s, relative to the body that it stands on. On the ground it is level. */
  velocity: Vec3;
  grounded: boolean;
  crouched: boolean;
  /** Ticks left in which it may still jump, after walking off an edge. */
  coyoteTicks: number;
  /** Ticks left in which an early press of jump still counts. */
  jumpBufferTicks: number;
}

/** What its controller asks for on one tick. */
export interface CharacterInput {
  /** The way to go, in the world's frame, no longer than 1. */
  move: { x: number; z: number };
  /** Whether jump was pressed on this tick. */
  jump: boolean;
  sprint: boolean;
  crouch: boolean;
  /** Scales top speed and acceleration. */
  speedFactor: number;
}

/** A body that the character walked into. */
export interface CharacterPush {
  body: BodyId;
  point: Vec3;
  /** Level, unit length, and into the body. */
  direction: Vec3;
  /** How fast the character would go along `direction` if the body gave way, in m/s. */
  speed: number;
}

/** What one tick led to. */
export interface CharacterResult {
  state: CharacterState;
  /** The body that it stands on. Null in the air and on level geometry. */
  ground: BodyId | null;
  /** At most one for each body. */
  pushes: CharacterPush[];
}

/** An upward push faster than this, in m/s, takes it off the ground. */
const LIFT_OFF_SPEED = 0.05;
/** Ground further down than this as a tick begins, in metres, has been lost. */
const FOOTING_REACH = 0.05;
/** A standing character is left where it is while its ground is this near, in metres. */
const STANDING_SLACK = 0.004;

/** Advances a character by `seconds`. `gravity` is the downward pull, in m/s², such as 9.81. */
export function stepCharacter(
  state: CharacterState,
  input: CharacterInput,
  world: Queries,
  settings: CharacterSettings,
  seconds: number,
  gravity: number,
): CharacterResult {
  const crouched = input.crouch ||
    (state.crouched && !fits(new Capsule(world, settings, false), state.position));
  const capsule = new Capsule(world, settings, crouched);
  const feet = escape(capsule, state.position);
  const footing = findFooting(capsule, feet, state);

  const pace = crouched
    ? settings.crouchSpeed
    : input.sprint
    ? settings.sprintSpeed
    : settings.walkSpeed;
  const wish = vec.scale(
    vec.limit(vec.of(input.move.x, 0, input.move.z), 1),
    pace * input.speedFactor,
  );
  const velocity = footing
    ? run(level(state.velocity), wish, input.speedFactor, settings, seconds)
    : state.velocity;

  const wasLaunched = state.velocity.y > LIFT_OFF_SPEED;
  const mayJump = footing !== null || state.coyoteTicks > 0 || (state.grounded && !wasLaunched);
  const jumps = (input.jump || state.jumpBufferTicks > 0) && mayJump && settings.jumpHeight > 0;

  let move: Move;
  if (footing && !jumps) {
    move = vec.length(velocity) > 0
      ? walk(capsule, footing, velocity, seconds)
      : stand(feet, footing);
  } else {
    const jumpSpeed = Math.sqrt(2 * Math.abs(gravity) * settings.jumpHeight);
    const launch = jumps
      ? vec.of(velocity.x, Math.max(velocity.y, jumpSpeed), velocity.z)
      : velocity;
    const steering = footing
      ? vec.ZERO
      : steer(level(velocity), wish, settings.airAcceleration * input.speedFactor * seconds);
    move = fly(capsule, feet, launch, steering, seconds, gravity);
  }

  const grounded = move.ground !== null;
  const walkedOff = state.grounded && !wasLaunched;
  const coyoteTicks = walkedOff ? Math.round(settings.coyoteTime / seconds) : state.coyoteTicks - 1;
  const bufferTicks = input.jump
    ? Math.round(settings.jumpBufferTime / seconds)
    : state.jumpBufferTicks - 1;

  return {
    state: {
      position: vec.copy(move.position),
      // Adding zero turns -0 into 0.
      velocity: vec.add(move.velocity, vec.ZERO),
      grounded,
      crouched,
      coyoteTicks: grounded || jumps ? 0 : Math.max(coyoteTicks, 0),
      jumpBufferTicks: jumps ? 0 : Math.max(bufferTicks, 0),
    },
    ground: move.ground?.hit.body ?? null,
    pushes: pushesOn(move.obstacles, move.ground, velocity, wish),
  };
}

/** Where the feet get to by sliding from `position` toward `target`, with no steps or gravity. */
export function moveCapsule(
  position: Vec3,
  target: Vec3,
  world: Queries,
  settings: CharacterSettings,
  crouched: boolean,
): Vec3 {
  const moved = slide(
    new Capsule(world, settings, crouched),
    position,
    vec.subtract(target, position),
  );
  return vec.copy(moved.hits.length === 0 ? target : moved.position);
}

/** The ground as the tick begins. Since the last one, it or the character may have been moved. */
function findFooting(capsule: Capsule, feet: Vec3, state: CharacterState): Ground | null {
  if (!state.grounded || state.velocity.y > LIFT_OFF_SPEED) return null;
  const highestTop = feet.y + capsule.settings.stepHeight;
  const ground = findGround(capsule, feet, { reach: FOOTING_REACH, heading: vec.ZERO, highestTop });

  // Support that takes a slide to reach is near enough as it is. Sliding would undo the last move.
  const isBelow = ground?.position.x === feet.x && ground.position.z === feet.z;
  return ground && !isBelow ? { ...ground, position: feet } : ground;
}

function stand(feet: Vec3, ground: Ground): Move {
  const position = vec.distance(feet, ground.position) < STANDING_SLACK ? feet : ground.position;
  return { position, velocity: vec.ZERO, ground, obstacles: [] };
}

/** The velocity after a tick on the ground. */
function run(
  velocity: Vec3,
  wish: Vec3,
  speedFactor: number,
  settings: CharacterSettings,
  seconds: number,
): Vec3 {
  // Braking is not scaled: a load that stops a character must not leave it skating.
  const isBraking = vec.length(velocity) > vec.length(wish) + 0.01 || vec.length(wish) === 0;
  const change = (isBraking ? settings.braking : settings.acceleration * speedFactor) * seconds;
  const missing = vec.subtract(wish, velocity);
  return vec.length(missing) <= change ? wish : vec.add(velocity, vec.limit(missing, change));
}

/** A tick's change of velocity in the air. It can turn or brake a fast flight, but not add to it. */
function steer(velocity: Vec3, wish: Vec3, change: number): Vec3 {
  const topSpeed = Math.max(vec.length(velocity), vec.length(wish));
  const steered = vec.limit(vec.addScaled(velocity, vec.normalize(wish), change), topSpeed);
  return vec.subtract(steered, velocity);
}

function pushesOn(
  obstacles: Hit[],
  ground: Ground | null,
  velocity: Vec3,
  wish: Vec3,
): CharacterPush[] {
  const pushes: CharacterPush[] = [];
  for (const { body, point, normal } of obstacles) {
    // Pushing the body that bears it would drive that body along for nothing.
    if (body === null || body === ground?.hit.body || pushes.some((push) => push.body === body)) {
      continue;
    }

    const direction = vec.subtract(vec.ZERO, upright(normal));
    const speed = Math.max(vec.dot(velocity, direction), vec.dot(wish, direction));
    if (speed > 0) pushes.push({ body, point, direction, speed });
  }
  return pushes;
}
