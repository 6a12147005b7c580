// Dynamic bodies against pawns, which are no part of the engine's world.
//
// A contact has a normal n, from the body to the pawn, and no friction. An impulse j along it slows
// the body's point by j·w, where w is the engine's response there, and speeds the pawn by j·f/m. f
// is the part of n that the pawn is free to move along. So a closing speed c is turned into a
// parting speed e·c by
//
//   j = (1 + e)·c / (w + f·n/m)
//
// All this is in the present of whoever simulates them. A pawn's own step stops it at the bodies that its player saw.

import { type BodyId, clamp, vec, type Vec3 } from "../../common/mod.ts";
import { TICK_SECONDS, ticksIn } from "../../net/mod.ts";
import type { PawnEvents } from "../api.ts";
import { SKIN } from "../bridges/character/capsule.ts";
import { MAX_SPEED } from "../settings.ts";
import type { PawnState } from "../state.ts";
import { grown, shapeOf, slideShape } from "../step/geometry.ts";
import { lock } from "../step/locks.ts";
import { givesWay } from "../step/obstacles.ts";
import type { Step } from "../step/step.ts";
import { findMeeting, type Meeting, type PresentPawn } from "./meetings.ts";
import { velocityAt } from "./pushes.ts";
import type { Stops } from "./stops.ts";

/** In m: bodies further off than this are not looked at. */
const RANGE = { x: 4, y: 4, z: 4 };

/** In m: the gap at which a body is held, so that its rounded pose does not overlap the pawn. */
const MARGIN = 0.01;

/** In m/s: closing any slower is leaning, which does not bounce and is not told of. */
const BLOW_SPEED = 1;

/** A pawn's own. The larger of the pair's counts. */
const RESTITUTION = 0.2;

/** A blow that adds more than `speed` m/s to a standing pawn also adds this share of that upward. */
const THROW = { speed: 2, lift: 0.3 };

/** A ride that meets the same body again within this long is still pressing on it. */
const RAM_PAUSE = ticksIn(0.5);

/**
 * In seconds of its braking: the impulse that a pinned pawn bears beyond its steady limit. A resting
 * body is held up by uneven impulses, so one tick's says little of how hard it presses.
 */
const ENDURANCE = 0.1;

/** The last blow that a pawn took, and the last that its ride gave. */
export interface Blows {
  struck?: { body: BodyId; tick: number };
  rammed?: { body: BodyId; tick: number };
  /** In N·s: how far what pins it has lately outdone its braking. */
  strain?: number;
}

/** A pawn as the bodies are about to step. */
export interface Standing {
  /** Any count that rises by one with each step of the bodies. */
  readonly tick: number;
  /** Among the bodies as they now are. */
  readonly position: Vec3;
  /** The body that it stands on, or hopped from. */
  readonly ground: BodyId | null;
  readonly pressedBy: Step["pressedBy"];
  readonly blows: Blows;
  /** Those of the solver that is about to run, if there is one. */
  readonly stops: Stops | undefined;
  /** Who is told. A prediction tells nobody. */
  readonly news?: { struck(event: PawnEvents["struck"]): void; crushed(body: BodyId): void };
}

const isOnFeet = (mode: string) => mode === "walking" || mode === "crouching";

/** Whether `collideWithBodies` has anything to do for a pawn whose feet are here. */
export function mayCollide(state: PawnState, position: Vec3, { strain }: Blows): boolean {
  const { height, radius } = state.settings.character;
  return !!strain || state.physics.engine.hasBodyNear(position, RANGE.y + height / 2 + radius);
}

/** Solves one pawn's contacts with the bodies that this peer simulates. */
export function collideWithBodies(state: PawnState, step: Step, standing: Standing): void {
  const { bodies, physics, settings: { character } } = state, { engine } = physics;
  const { tick, pressedBy, blows, stops, news } = standing;
  /** In N·s: what each heavy body that pins the pawn gives it in this tick. */
  const pressures = new Map<BodyId, number>();
  collide();
  judgeCrush();

  function press(body: BodyId, impulse: number): void {
    if (impulse <= 0 || givesWay(state, step.info, body)) return;
    pressures.set(body, (pressures.get(body) ?? 0) + impulse);
  }

  function judgeCrush(): void {
    const limit = character.braking * step.info.mass, most = limit * ENDURANCE;
    const [body, impulse = 0] = [...pressures].sort((a, b) => b[1] - a[1])[0] ?? [];
    const strain = (blows.strain ?? 0) + impulse - limit * TICK_SECONDS;
    blows.strain = clamp(strain, 0, most);
    if (body !== undefined && strain > most) news?.crushed(body);
  }

  function collide(): void {
    const { info, motion: { footing, mode } } = step;
    if (info.bridge === null) return;

    const { shape, rise } = shapeOf(info, character, mode);
    const centre = vec.addScaled(standing.position, vec.UP, rise);
    const crush = step.get(state.crush), caughtBy = crush?.body;
    const rams = step.riding !== null || !!info.shape;
    const near = engine.collidersIn(vec.subtract(centre, RANGE), vec.add(centre, RANGE), {
      statics: false,
      bodies: (body) =>
        bodies.seam.isSimulated(body) &&
        (rams || engine.isAwake(body) || !!stops?.has(step.pawn, body)),
    });

    for (const collider of near) {
      const body = collider.body!, isGround = body === footing?.body || body === standing.ground;
      if ((isGround && body !== caughtBy) || step.passesThrough(body)) continue;

      const ground = footing && bodies.get(footing.body)
        ? velocityAt(engine, footing.body, centre)
        : vec.ZERO;
      const present = { shape, centre, velocity: vec.add(step.motion.velocity, ground) };
      // A player can also walk into the way of a body that has, by now, gone by.
      const meeting = findMeeting(state, present, body, givesWay(state, info, body)) ??
        (pressedBy?.body === body &&
          { point: vec.add(collider.position, pressedBy.arm), normal: pressedBy.normal, gap: 0 });
      if (!meeting) continue;

      const { point, normal } = meeting;
      const approach = vec.dot(vec.subtract(velocityAt(engine, body, point), ground), normal);
      if (rams && approach < BLOW_SPEED) ram(body, meeting);

      const isCaught = body === caughtBy, isClosing = approach > 0 || isCaught;
      const isDriven = stops?.isDriven(body);
      if (!isClosing && !isDriven) continue;

      // Friction pins a pawn that is pressed on a surface at under 45°.
      const way = wayOf(present, body, normal, Math.max(3 * MARGIN, approach * TICK_SECONDS));
      const isPinned = isCaught || vec.dot(way, normal) < 0.5;
      if (isClosing) resolve(body, meeting, approach, isPinned ? null : way);
      if (isDriven && (isPinned || withstands(body, meeting, approach))) {
        // A stop has no limit to its force, so it drives back only what is in the pawn's place.
        // That of a caught pawn is where it was caught.
        const { gap } = meeting;
        const room = isCaught
          ? gap - MARGIN - vec.dot(vec.subtract(standing.position, crush!.at), normal)
          : gap - clamp(gap, 0, MARGIN);
        press(body, stops!.set(step.pawn, body, { ...meeting, gap: room }, ground) * TICK_SECONDS);
      }
    }
  }

  /** A light body never displaces a pawn that stands on the level, so it must stop there. */
  function withstands(body: BodyId, { gap }: Meeting, approach: number): boolean {
    const { pawn, info, motion: { mode, footing } } = step;
    if (footing || !isOnFeet(mode) || !givesWay(state, info, body)) return false;
    return stops!.has(pawn, body) ? gap < 2 * MARGIN : gap < 0 && approach > 0;
  }

  /** A rider or a drone gives a body its share of their momentum. Its own step then stops it. */
  function ram(body: BodyId, { point, normal, gap }: Meeting): void {
    const { info, motion } = step, { rammed } = blows;
    const closing = vec.dot(vec.subtract(velocityAt(engine, body, point), motion.velocity), normal);
    if (closing < BLOW_SPEED || closing * TICK_SECONDS < gap) return;

    blows.rammed = { body, tick: tick };
    if (rammed?.body === body && tick - rammed.tick < RAM_PAUSE) return;
    const response = engine.responseAt(body, point, normal) + 1 / info.mass;
    bodies.seam.impel(body, vec.scale(normal, -closing / response), point);
  }

  /** The part of a move along `normal` that is open to a pawn, for each metre of it. */
  function wayOf(present: PresentPawn, body: BodyId, normal: Vec3, far: number): Vec3 {
    const { shape, centre } = present, { info, motion: { footing } } = step;
    const slid = slideShape(physics, grown(shape, -SKIN), centre, vec.scale(normal, far), {
      bodies: (id) =>
        id !== body && !step.passesThrough(id) &&
        (id === footing?.body || !givesWay(state, info, id)),
    });
    return vec.scale(vec.subtract(slid, centre), 1 / far);
  }

  /** `approach` is the body's own speed toward the pawn, in m/s. A pinned pawn has no `way`. */
  function resolve(
    body: BodyId,
    { point, normal, gap }: Meeting,
    approach: number,
    way: Vec3 | null,
  ): void {
    const { pawn, info, motion: { position, velocity, mode, footing } } = step;
    const isLight = givesWay(state, info, body);
    const isCaught = step.get(state.crush)?.body === body;
    const isStanding = isOnFeet(mode);

    // A ride that took no notice of the last tick's blow holds a pawn as firmly as a wall.
    const isAgain = blows.struck?.body === body && blows.struck.tick >= tick - 1;
    const isHeld = way === null || (isAgain && step.riding !== null);
    const free = isHeld ? vec.ZERO : lock(info, way);

    // Its velocity moves it only on its next step, which for a remote player may be late.
    const intrusion = approach * TICK_SECONDS - gap - 2 * MARGIN;
    if (intrusion > 0 && !isLight && !isHeld && !footing) {
      step.follow(vec.addScaled(position, free, intrusion), velocity);
    }

    // Its own speed toward the body counts in a blow. Otherwise it is a stride, and only pushes.
    const away = isHeld ? 0 : vec.dot(velocity, normal);
    const isStride = approach < BLOW_SPEED || (isLight && isStanding);
    const closing = approach - (isStride ? Math.max(away, 0) : away);
    // Within the margin, a body is sent back out, but with little more than it came in with.
    const allowed = Math.max(
      (gap - MARGIN) / TICK_SECONDS,
      isCaught ? -BLOW_SPEED : -clamp(3 * closing, 0, BLOW_SPEED / 3),
    );
    const response = engine.responseAt(body, point, normal) + vec.dot(free, normal) / info.mass;
    if (closing <= allowed || response <= 0) return;

    const isBlow = closing > BLOW_SPEED;
    const restitution = Math.max(RESTITUTION, bodies.get(body)!.restitution);
    const impulse = (isBlow ? closing * (1 + restitution) : closing - allowed) / response;
    bodies.seam.impel(body, vec.scale(normal, -impulse), point);

    // What its feet would take back within a tick does not move it, and needs no correction.
    let added = vec.limit(vec.scale(free, impulse / info.mass), MAX_SPEED / 2);
    const speed = vec.length(added), grip = character.braking * TICK_SECONDS;
    if (isStanding && speed <= grip) added = vec.ZERO;
    else if (isStanding && speed > THROW.speed) added.y += THROW.lift * speed;
    step.move({ velocity: vec.add(velocity, added) });

    if (isBlow) blows.struck = { body, tick: tick };
    if (isBlow && !isAgain) news?.struck({ pawn, body, point, impulse, velocity: added });
    if (way === null) press(body, impulse);
  }
}
