// Mirrors what ropes collide with into the solver: the level, and bodies and pawns for as long as
// some rope's preset opts in.

import type { Pawns } from "../../bridge/mod.ts";
import {
  type BodyId,
  type Id,
  type PawnId,
  type Pose,
  pose,
  quat,
  rule,
  vec,
} from "../../common/mod.ts";
import { type Net, TICK_RATE } from "../../net/mod.ts";
import type { Bodies, PhysicsWorld, StaticShape } from "../../physics/mod.ts";
import type { RopePreset } from "../settings.ts";
import type { ColliderHandle, RopeWorld } from "../solver/mod.ts";
import { LONGEST_GLIDE } from "../state.ts";

/** The solver's 32 layers: the level's 15, then the bodies' 15, then one for pawns. */
const BODY_SHIFT = 15, PAWN_LAYER = 1 << 30;

/** In m, and as one less the cosine of half a turn. Less is jitter, which should wake no rope. */
const LEAST_MOVE = 0.0005, LEAST_TURN = 1e-7;

const PAWN_FRICTION = 0.3;

interface Solid {
  readonly shape: StaticShape;
  readonly layer: number;
  readonly friction: number;
}

interface Mirrored {
  /** One for each part of a compound, with its pose in the whole. */
  readonly parts: readonly { readonly handle: ColliderHandle; readonly local: Pose }[];
  pose: Pose;
}

/** The solver's mask for a preset. */
export function maskOf(
  { collisionMask, collidesWithBodies, collidesWithPawns }: RopePreset,
): number {
  return collisionMask | (collidesWithBodies ? collisionMask << BODY_SHIFT : 0) |
    (collidesWithPawns ? PAWN_LAYER : 0);
}

/** The solver's group for the colliders of a body or a pawn. A room's ids are unique across kinds. */
export function groupOf(id: Id): number {
  return 1 + id % 0x7fffffff;
}

export class Colliders {
  readonly #net: Net;
  readonly #world: RopeWorld;
  readonly #physics: PhysicsWorld;
  readonly #bodies: Bodies;
  readonly #pawns: Pawns;

  readonly #level = new Map<Id, Mirrored>();
  readonly #mirroredBodies = new Map<Id, Mirrored>();
  readonly #mirroredPawns = new Map<Id, Mirrored>();
  /** The bodies to look at, each until a tick. The others lie still. */
  readonly #stirred = new Map<BodyId, number>();
  /** The layers of bodies that some rope meets. */
  #bodyLayers = 0;
  #levelVersion = -1;

  constructor(net: Net, world: RopeWorld, physics: PhysicsWorld, bodies: Bodies, pawns: Pawns) {
    this.#net = net;
    this.#world = world;
    this.#physics = physics;
    this.#bodies = bodies;
    this.#pawns = pawns;

    bodies.seam.watch((body, tick) => this.#bodyLayers !== 0 && this.#stir(body, tick));
    net.hook("resync", () => this.#bodyLayers !== 0 && this.#stirAll());
  }

  mirrorLevel(): void {
    const { engine } = this.#physics;
    if (engine.staticsVersion === this.#levelVersion) return;
    this.#levelVersion = engine.staticsVersion;

    const far = vec.scale(vec.of(1, 1, 1), 2 * rule.WORLD_LIMIT), present = new Set<Id>();
    for (const piece of engine.collidersIn(vec.scale(far, -1), far, { bodies: false })) {
      const id = piece.static!;
      present.add(id);
      if (!this.#level.has(id)) this.#level.set(id, this.#add(piece, piece));
    }
    this.#keepOnly(this.#level, present);
  }

  /** `wanted` is all that the ropes' masks have between them. */
  mirrorMovers(wanted: number): void {
    const bodyLayers = (wanted & ~PAWN_LAYER) >> BODY_SHIFT;
    if (bodyLayers !== this.#bodyLayers) this.#stirAll();
    this.#bodyLayers = bodyLayers;

    if (this.#stirred.size > 0) this.#mirrorBodies();
    if (wanted & PAWN_LAYER || this.#mirroredPawns.size > 0) {
      this.#mirrorPawns(wanted & PAWN_LAYER ? this.#pawns.ids() : []);
    }
  }

  clear(): void {
    for (const mirrored of [this.#level, this.#mirroredBodies, this.#mirroredPawns]) {
      this.#keepOnly(mirrored, new Set());
    }
  }

  #stir(body: BodyId, tick: number): void {
    this.#stirred.set(body, Math.max(this.#stirred.get(body) ?? 0, tick + 1));
  }

  #stirAll(): void {
    for (const body of this.#bodies.ids()) this.#stir(body, this.#net.tick + TICK_RATE);
  }

  #mirrorBodies(): void {
    const bodies = this.#bodies, mirrored = this.#mirroredBodies;

    for (const [body, until] of this.#stirred) {
      if (this.#net.tick > until) this.#stirred.delete(body);

      const info = bodies.get(body);
      const at = info && !info.suspended && this.#bodyLayers & info.layer &&
        bodies.seam.present(body);
      if (at) this.#follow(mirrored, body, { ...info, layer: info.layer << BODY_SHIFT }, at);
      else this.#remove(mirrored, body);
    }
  }

  #mirrorPawns(ids: Iterable<PawnId>): void {
    const pawns = this.#pawns, mirrored = this.#mirroredPawns, present = new Set<Id>();

    for (const pawn of ids) {
      const feet = pawns.seam.read(pawn)?.motion.position ??
        pawns.seam.positionAt(pawn, this.#net.tick);
      if (!feet) continue;

      const { shape, rise } = pawns.seam.shapeOf(pawns.get(pawn)!);
      const at = { position: vec.addScaled(feet, vec.UP, rise), rotation: quat.IDENTITY };
      present.add(pawn);
      this.#follow(mirrored, pawn, { shape, friction: PAWN_FRICTION, layer: PAWN_LAYER }, at);
    }
    this.#keepOnly(mirrored, present);
  }

  #follow(mirrored: Map<Id, Mirrored>, id: Id, solid: Solid, at: Pose): void {
    const known = mirrored.get(id);
    const travel = known ? vec.distance(known.pose.position, at.position) : Infinity;
    if (!known || travel > LONGEST_GLIDE) {
      this.#remove(mirrored, id);
      mirrored.set(id, this.#add(solid, at, groupOf(id)));
      return;
    }

    const turn = 1 - Math.abs(quat.dot(known.pose.rotation, at.rotation));
    if (travel < LEAST_MOVE && turn < LEAST_TURN) return;
    known.pose = at;
    for (const { handle, local } of known.parts) {
      const { position, rotation } = compose(at, local);
      this.#world.moveCollider(handle, position, rotation);
    }
  }

  #add({ shape: whole, layer, friction }: Solid, at: Pose, group = 0): Mirrored {
    const children = whole.kind === "compound"
      ? whole.children
      : [{ shape: whole, ...pose.identity() }];

    const parts = children.flatMap(({ shape, position = vec.ZERO, rotation = quat.IDENTITY }) => {
      const local = { position, rotation };
      // The solver refuses a few shapes that the physics takes, such as a flat hull.
      const handle = this.#net.log.guard(
        "Making a collider for ropes",
        () => this.#world.addCollider({ shape, layer, friction, group, ...compose(at, local) }),
      );
      return handle === undefined ? [] : [{ handle, local }];
    });
    return { parts, pose: at };
  }

  #remove(mirrored: Map<Id, Mirrored>, id: Id): void {
    for (const { handle } of mirrored.get(id)?.parts ?? []) this.#world.removeCollider(handle);
    mirrored.delete(id);
  }

  #keepOnly(mirrored: Map<Id, Mirrored>, present: ReadonlySet<Id>): void {
    for (const id of mirrored.keys()) if (!present.has(id)) this.#remove(mirrored, id);
  }
}

function compose(outer: Pose, inner: Pose): Pose {
  return {
    position: pose.toWorld(outer, inner.position),
    rotation: quat.multiply(outer.rotation, inner.rotation),
  };
}
