import type { PawnStep } from "../bridge/mod.ts";
import { type Id, quat, vec, type Vec3 } from "../common/mod.ts";
import { TICK_SECONDS } from "../net/mod.ts";
import type { TargetSeam } from "../request/mod.ts";
import type { Ropes } from "../rope/mod.ts";
import type { Struck } from "./api.ts";
import { type Blade, bladePath, weaponOf } from "./blade.ts";
import type { Move } from "./graph.ts";
import { type GearState, MAX_STRUCK, type Viewpoint } from "./state.ts";

/** In metres. Poses are two of these apart, so that they leave no gap for a thin thing. */
const BLADE_RADIUS = 0.05;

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

  /** Sweeps the move's present tick, during which the pawn went from one viewpoint to the other. */
  sweep(step: PawnStep, move: Move, from: Viewpoint, to: Viewpoint): void {
    const state = this.#state, { maxJump } = state.catalogue.settings;
    if (maxJump > 0 && vec.distance(from.eye, to.eye) > maxJump) return;

    const progress = step.get(state.progress), struck = new Set<Id>(progress.struck);
    const weapon = weaponOf(state.active(step.get(state.loadout)), move.graph);
    const path = bladePath(
      move,
      weapon,
      { ...from, at: progress.elapsed * TICK_SECONDS },
      { ...to, at: (progress.elapsed + 1) * TICK_SECONDS },
      2 * BLADE_RADIUS,
    );

    const mayStrike = (id: Id, point: Vec3) =>
      !struck.has(id) && struck.size < MAX_STRUCK && !isBehindWall(step, point);
    function strike(target: Struck, point: Vec3): void {
      struck.add(target.id);
      state.hit.fire(step, { move: move.index, target, point });
    }

    for (const [target, point] of this.#touches(step, path, weapon.length)) {
      if (mayStrike(target.id, point)) strike(target, point);
    }

    // Ropes are not rewound, so a replay has none to sweep.
    for (let pose = 1; step.role !== "replay" && pose < path.length; pose++) {
      const [from, to] = [path[pose - 1], path[pose]].map(endsOf);
      for (const { rope, at, point } of this.#ropes.seam.crossings({ from, to })) {
        if (!mayStrike(rope, point) || this.#ropes.seam.cutFor(step, rope, at)) continue;
        strike({ kind: "rope", id: rope }, point);
        // The blade is still between the fresh ends, and must not shave them.
        for (const piece of this.#ropes.cutOf(rope)?.pieces ?? []) struck.add(piece);
      }
    }
    step.set(state.progress, { ...progress, struck: [...struck].slice(0, MAX_STRUCK) });
  }

  /** Bodies and other pawns count as being where this one's player saw them. */
  *#touches(step: PawnStep, path: Blade[], length: number): Iterable<[Struck, Vec3]> {
    const height = length + 2 * BLADE_RADIUS;
    const shape = { kind: "capsule", radius: BLADE_RADIUS, height } as const;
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

/** A blade is not stopped by the level, so what it finds beyond a wall must be left alone. */
function isBehindWall({ world, eye }: PawnStep, point: Vec3): boolean {
  const wall = world.raycast(eye, point, { bodies: false });
  // A hit this near is the surface that the target lies on.
  return wall !== null && vec.distance(wall.point, point) > BLADE_RADIUS;
}

function endsOf({ position, tip }: Blade): [Vec3, Vec3] {
  return [position, tip];
}
