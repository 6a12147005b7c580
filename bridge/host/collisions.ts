// On the host: dynamic bodies against pawns, which are no part of the engine's world.
//
// A contact has a normal n, from the body to the pawn, and no friction. An impulse j along it slows
// the body's point by j·w, where w is the engine's response there, and speeds the pawn by j·f/m. f
// is the part of n that the pawn is free to move along. So a closing speed c is turned into a
// parting speed e·c by
//
//   j = (1 + e)·c / (w + f·n/m)
//
// All this is in the host's present. What a pawn does to a body by moving is in its own step.

import { type BodyId, clamp, type PawnId, pose, quat, vec, type Vec3 } from "../../common/mod.ts";
import { TICK_SECONDS } from "../../net/mod.ts";
import { type Engine, stillness } from "../../physics/mod.ts";
import { SKIN } from "../bridges/character/capsule.ts";
import { level, upright } from "../bridges/character/planes.ts";
import type { PawnState } from "../state.ts";
import { WALKABLE } from "../step/footing.ts";
import { grown, shapeOf, slideShape } from "../step/geometry.ts";
import { lock } from "../step/locks.ts";
import { givesWay } from "../step/obstacles.ts";
import type { PawnHost } from "./host.ts";
import { noteLoad, pawnLoadsOn } from "./loads.ts";

/** In m: how far off a body's travel is looked at, and how far off its turning. */
const RANGE = vec.of(4, 4, 4), REACH = 0.1;

/** In m: the gap at which a body is held, so that its rounded pose does not overlap the pawn. */
const MARGIN = 0.01;

/** In m/s: closing any slower is leaning, which does not bounce and is not told of. */
const BLOW_SPEED = 1;

/** The least `y` of a normal by which a light body counts as ground. */
const UNDERFOOT = 0.95;

/** A pawn's own. The larger of the pair's counts. */
const RESTITUTION = 0.2;

/** A blow that adds more than `speed` m/s to a standing pawn also adds this share of that upward. */
const THROW = { speed: 2, lift: 0.3 };

/** In m/s²: the most that a push speeds a body up by, so that the level can hold a light one back. */
const MAX_PUSH_ACCELERATION = 60;

/** A pawn's push on a body, which waits for the bodies' step. */
export interface Push {
  readonly body: BodyId;
  /** From the body's origin, along the world's axes. */
  readonly arm: Vec3;
  /** Unit length. */
  readonly direction: Vec3;
  /** In m/s: that point is pushed no faster. */
  readonly speed: number;
  /** In N·s: the most that a steady push gives. `null` for a pawn that has flown into the body. */
  readonly most: number | null;
}

export function collideWithBodies(state: PawnState, host: PawnHost): void {
  const { bodies, net, physics, settings: { character } } = state, { engine } = physics;
  let isDue = false;

  // Not in `start`, where contacts note how bodies were moving of their own accord.
  bodies.seam.substep({
    start: () => void (isDue = true),
    before() {
      if (!isDue) return;
      isDue = false;
      pawnLoadsOn(bodies).clear();
      state.pushes.splice(0).forEach(push);
      for (const pawn of host.holders.keys()) collide(pawn);
    },
  });
  net.step("finish", { host: () => void (state.pushes.length = 0) });

  function isSimulated(body: BodyId): boolean {
    const info = bodies.get(body);
    return !!info && !info.kinematic && !info.suspended;
  }

  function push({ body, arm, direction, speed, most }: Push): void {
    if (!isSimulated(body)) return;

    const { position } = bodies.seam.present(body)!, point = vec.add(position, arm);
    const speedAt = (place: Vec3) => vec.dot(velocityAt(engine, body, place), direction);
    const wanted = speed - Math.max(speedAt(point), speedAt(position));
    const response = responseAt(body, point, direction);
    if (wanted <= 0 || response <= 0) return;

    const impulse = most === null
      ? wanted / response
      : Math.min(most, Math.min(wanted, MAX_PUSH_ACCELERATION * TICK_SECONDS) / response);
    bodies.applyImpulse(body, vec.scale(direction, impulse), point);
    if (most !== null) noteLoad(bodies, body, impulse);
  }

  function responseAt(body: BodyId, point: Vec3, direction: Vec3): number {
    const at = engine.pose(body, pose.identity()), inverse = engine.inverseInertia(body, vec.of());
    const { x, y, z } = vec.cross(pose.toLocal(at, point), quat.rotateBack(at.rotation, direction));
    return 1 / bodies.get(body)!.mass + x * x * inverse.x + y * y * inverse.y + z * z * inverse.z;
  }

  function collide(pawn: PawnId): void {
    const holder = host.holders.get(pawn)!, { lead } = holder, info = state.rows.get(pawn)!;
    if (info.bridge === null) return;

    const motion = state.motionOf(holder.parts), { footing, mode } = motion;
    const { shape, rise } = shapeOf(info, character, mode);
    const centre = vec.addScaled(lead.present(state, motion), vec.UP, rise);
    const near = engine.collidersIn(vec.subtract(centre, RANGE), vec.add(centre, RANGE), {
      statics: false,
      bodies: (body) => isSimulated(body) && engine.isAwake(body) && body !== footing?.body,
    });
    if (near.length === 0) return;

    const step = host.read(pawn)!, isStanding = mode === "walking" || mode === "crouching";
    const ground = footing && bodies.get(footing.body)
      ? velocityAt(engine, footing.body, centre)
      : vec.ZERO;

    for (const { body, position } of near as (typeof near[0] & { body: BodyId })[]) {
      const isCaught = step.get(state.crush)?.body === body;
      if ((body === lead.ground && !isCaught) || step.passesThrough(body)) continue;

      const { velocity } = step.motion,
        only = { statics: false, bodies: (id: BodyId) => id === body };
      const relative = vec.subtract(vec.add(velocity, ground), velocityAt(engine, body, position));
      const travel = vec.scale(relative, TICK_SECONDS);
      const swept = physics.sweep(shape, centre, vec.add(centre, travel), only);
      const touch = swept?.fraction
        ? swept
        : physics.overlaps(grown(shape, REACH), centre, only)[0];
      if (!touch) continue;

      let gap = "depth" in touch
        ? REACH - touch.depth
        : -touch.fraction * vec.dot(travel, touch.normal);
      const isLight = givesWay(state, info, body);
      // It was spawned there, as a shot is, or the pawn's player has yet to see it arrive.
      if (isLight && gap < -character.radius / 2) continue;

      // What comes up from below is ground, and the pawn's own step lands on it. But a light thing
      // meets upright legs, or a ball would roll in under the round foot.
      let { normal, point } = touch;
      if (normal.y >= (isLight ? UNDERFOOT : WALKABLE)) continue;
      if (isLight && normal.y > 0) {
        gap /= vec.length(level(normal));
        normal = upright(normal);
        point = { ...point, y: position.y };
      } else if (Math.abs(normal.y) < 0.05) {
        // A flat side meets the capsule along a line, and not only at the point that was found.
        const half = Math.max(0, rise - character.radius);
        point = { ...point, y: clamp(position.y, centre.y - half, centre.y + half) };
      }

      const approach = vec.dot(vec.subtract(velocityAt(engine, body, point), ground), normal);
      if (approach <= 0 && !isCaught) continue;
      if (gap > 0 && physics.raycast(point, vec.addScaled(point, normal, gap), { bodies: false })) {
        continue;
      }

      // A pawn that could follow only by sliding more than it yields is pinned. So is one whose ride
      // took no notice of the last tick's blow.
      const probe = Math.max(3 * MARGIN, approach * TICK_SECONDS);
      const slid = slideShape(physics, grown(shape, -SKIN), centre, vec.scale(normal, probe), {
        bodies: (id) =>
          id !== body && !step.passesThrough(id) &&
          (id === footing?.body || !givesWay(state, info, id)),
      });
      const way = vec.scale(vec.subtract(slid, centre), 1 / probe);
      const isPinned = isCaught || vec.dot(way, normal) < 0.5;
      const isAgain = holder.struck?.body === body && holder.struck.tick >= net.tick - 1;
      const isHeld = isPinned || (isAgain && step.riding !== null);
      const free = isHeld ? vec.ZERO : lock(info, way);

      // Its own speed toward the body counts in a blow. Otherwise it is a stride, and only pushes.
      const away = isHeld ? 0 : vec.dot(velocity, normal);
      const isStride = approach < BLOW_SPEED || (isLight && isStanding);
      const closing = approach - (isStride ? Math.max(away, 0) : away);
      // Within the margin, a body is sent back out, but with little more than it came in with.
      const allowed = Math.max(
        (gap - MARGIN) / TICK_SECONDS,
        isCaught ? -BLOW_SPEED : -Math.min(3 * Math.max(closing, 0), BLOW_SPEED / 3),
      );

      // Its velocity moves it only on its next step, which for a remote player may be late.
      const intrusion = approach * TICK_SECONDS - gap - 2 * MARGIN;
      if (intrusion > 0 && !isLight && !isHeld && !footing) {
        step.follow(vec.addScaled(step.motion.position, free, intrusion), velocity);
      }
      if (closing <= allowed) continue;

      const isBlow = closing > BLOW_SPEED;
      const change = isBlow
        ? closing * (1 + Math.max(RESTITUTION, bodies.get(body)!.restitution))
        : closing - allowed;
      const response = responseAt(body, point, normal) + vec.dot(free, normal) / info.mass;
      if (response <= 0) continue;

      const impulse = change / response, grip = character.braking * TICK_SECONDS;
      bodies.applyImpulse(
        body,
        vec.limit(vec.scale(normal, -impulse), 999 * bodies.get(body)!.mass),
        point,
      );

      // What its feet would take back within a tick does not move it, and needs no correction.
      let added = vec.scale(free, impulse / info.mass);
      const speed = vec.length(added);
      if (isStanding && speed <= grip) added = vec.ZERO;
      else if (isStanding && speed > THROW.speed) added.y += THROW.lift * speed;
      step.move({ velocity: vec.add(velocity, added) });

      if (isPinned && !isLight && impulse > grip * info.mass) host.noteCrush(pawn, body);
      if (!isBlow) continue;
      holder.struck = { body, tick: net.tick };
      if (!isAgain) {
        state.struck.emit({ pawn, body, point, impulse, velocity: vec.within(added, 999) });
      }
    }
  }
}

function velocityAt(engine: Engine, body: BodyId, point: Vec3): Vec3 {
  const { linear, angular } = engine.motion(body, stillness());
  const arm = vec.subtract(point, engine.pose(body, pose.identity()).position);
  return vec.add(linear, vec.cross(angular, arm));
}
