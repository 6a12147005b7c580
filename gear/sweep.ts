import type { PawnStep } from "../bridge/mod.ts";
import { type BodyId, type Id, quat, vec, type Vec3 } from "../common/mod.ts";
import { TICK_SECONDS } from "../net/mod.ts";
import type { TargetSeam } from "../request/mod.ts";
import type { Ropes } from "../rope/mod.ts";
import type { Struck } from "./api.ts";
import { type Blade, bladePath, weaponOf } from "./blade.ts";
import type { Hitbox, Move } from "./graph.ts";
import { BLADE_RADIUS } from "./settings.ts";
import { ALL_GROUPS, type GearState, MAX_STRUCK, type Viewpoint } from "./state.ts";

/** In metres between poses, so that the thinnest hitbox leaves no gap for a thin thing. */
const SPACING = 2 * BLADE_RADIUS;

/** A capsule stands along Y, and a blade lies along Z. */
const LYING = { x: Math.SQRT1_2, y: 0, z: 0, w: Math.SQRT1_2 };

/** Finds what a blade passes through. It runs in the pawn's step: on the host and the owner only. */
export class Sweeper {
  readonly #state: GearState;
  readonly #ropes: Ropes;
  readonly #targets: TargetSeam;

  constructor(state: GearState, ropes: Ropes, targets: TargetSeam) {
    this.#state = state;
    this.#ropes = ropes;
    this.#targets = targets;
  }

  /** Sweeps a hitbox through the move's present tick, in which the pawn went between two viewpoints. */
  sweep(step: PawnStep, move: Move, hitbox: Hitbox, from: Viewpoint, to: Viewpoint): void {
    const state = this.#state, { maxJump, bodiesShield } = state.catalogue.settings;
    if (maxJump > 0 && vec.distance(from.eye, to.eye) > maxJump) return;

    const progress = step.get(state.progress);
    const struck = new Map<Id, number>(progress.struck.map(({ id, groups }) => [id, groups]));
    const { rest, length } = weaponOf(state.active(step.get(state.loadout)), move.graph);
    const reach = hitbox.reach ?? length;
    const path = bladePath(
      hitbox,
      { rest, length: reach },
      { ...from, at: progress.elapsed * TICK_SECONDS },
      { ...to, at: (progress.elapsed + 1) * TICK_SECONDS },
      SPACING,
    ).map((blade) => stretchOf(blade, hitbox));

    const group = 1 << hitbox.group;
    function mayStrike(id: Id, point: Vec3): boolean {
      const isFresh = struck.has(id) ? !(struck.get(id)! & group) : struck.size < MAX_STRUCK;
      return isFresh && !isShielded(step, point, bodiesShield && ((body) => body !== id));
    }
    function strike(target: Struck, point: Vec3): void {
      struck.set(target.id, (struck.get(target.id) ?? 0) | group);
      const index = move.hitboxes.indexOf(hitbox);
      state.hit.fire(step, { move: move.index, hitbox: index, target, point });
    }

    const span = reach * (hitbox.end - hitbox.start);
    for (const [target, point] of this.#touches(step, path, span, hitbox.radius)) {
      if (mayStrike(target.id, point)) strike(target, point);
    }

    // Ropes are not rewound, so a replay has none to sweep.
    for (let pose = 1; hitbox.cuts && step.role !== "replay" && pose < path.length; pose++) {
      const [from, to] = [path[pose - 1], path[pose]].map(endsOf);
      for (const { rope, at, point } of this.#ropes.seam.crossings({ from, to })) {
        if (!mayStrike(rope, point) || this.#ropes.seam.cutFor(step, rope, at)) continue;
        strike({ kind: "rope", id: rope }, point);
        // The blade is still between the fresh ends, and no hitbox must shave them.
        for (const id of [rope, ...this.#ropes.cutOf(rope)?.pieces ?? []]) {
          struck.set(id, ALL_GROUPS);
        }
      }
    }

    const kept = [...struck].slice(0, MAX_STRUCK).map(([id, groups]) => ({ id, groups }));
    step.set(state.progress, { ...progress, struck: kept });
  }

  /** Bodies and other pawns count as being where this one's player saw them. */
  *#touches(
    step: PawnStep,
    path: Blade[],
    length: number,
    radius: number,
  ): Iterable<[Struck, Vec3]> {
    const shape = { kind: "capsule", radius, height: length + 2 * radius } as const;
    const tick = this.#targets.seenTick(step);
    const others = this.#state.pawns.seam.queriesAt(tick, (pawn) => pawn !== step.pawn);

    for (const blade of path) {
      const centre = vec.lerp(blade.position, blade.tip, 0.5);
      const rotation = quat.multiply(blade.rotation, LYING);

      const bodies = step.world.overlaps(shape, centre, { statics: false, rotation });
      for (const { body, point } of bodies) yield [{ kind: "body", id: body! }, point];
      for (const { pawn, point } of others.overlaps(shape, centre, { rotation })) {
        yield [{ kind: "pawn", id: pawn }, point];
      }
    }
  }
}

/** Nothing stops a blade, so what it finds beyond a wall, or one of these bodies, must be left alone. */
function isShielded(
  { world, eye }: PawnStep,
  point: Vec3,
  bodies: false | ((body: BodyId) => boolean),
): boolean {
  const shield = world.raycast(eye, point, { bodies });
  // A hit this near is the surface that the target lies on.
  return shield !== null && vec.distance(shield.point, point) > BLADE_RADIUS;
}

/** The part of a blade that a hitbox covers. */
function stretchOf({ position, tip, rotation }: Blade, { start, end }: Hitbox): Blade {
  return { position: vec.lerp(position, tip, start), tip: vec.lerp(position, tip, end), rotation };
}

function endsOf({ position, tip }: Blade): [Vec3, Vec3] {
  return [position, tip];
}
