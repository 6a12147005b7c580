import { type PawnReading, turned } from "../bridge/mod.ts";
import {
  type BodyId,
  clamp,
  lerp,
  type PawnId,
  type Pose,
  pose,
  type Quat,
  quat,
  vec,
  type Vec3,
} from "../common/mod.ts";
import type { Queries } from "../physics/mod.ts";
import type { Grasp } from "./api.ts";
import type { CarryState } from "./state.ts";
import { clearOfWalls, type Obstacles } from "./walls.ts";

/** How far a hand may go beyond where a rope lets the object follow, in metres, and still hold it. */
const ARM = 0.5;

const QUARTER_TURN = Math.PI / 2;

/** What a pawn holds, and by how many quarter turns the object is turned from the pawn's facing. */
export interface Hold {
  readonly body: BodyId;
  readonly quarters: number;
  /** Set for a hold by force, which leaves the body in the simulation. */
  readonly grasp: Grasp | null;
}

/** Where a holder is, in the simulation or on the screen. */
export interface HolderPose {
  readonly pawn: PawnId;
  readonly position: Vec3;
  readonly eye: Vec3;
  readonly yaw: number;
}

/** Works out where a held object is from where its holder is. Every machine uses the same rule. */
export class HoldPose {
  readonly stats = { wallChecks: 0, wallClamps: 0, wallCheckSeconds: 0 };

  readonly #state: CarryState;
  readonly #world: Queries;

  constructor(state: CarryState, world: Queries) {
    this.#state = state;
    this.#world = world;
  }

  /** The hold that turns an object least. */
  take(body: BodyId, rotation: Quat, yaw: number): Hold {
    const heading = 2 * Math.atan2(rotation.y, rotation.w);
    return { body, quarters: Math.round((heading - yaw) / QUARTER_TURN) & 3, grasp: null };
  }

  /** Where the object is: at the hand, as far as its ropes and the walls allow. */
  place(stance: HolderPose, hold: Hold): Pose {
    const { body } = hold, { position: feet, eye } = stance;
    const { position: wanted, rotation } = this.withinTethers(body, this.#atHand(stance, hold));
    const info = this.#state.bodies.get(body);
    if (!info) return { position: wanted, rotation };

    const began = performance.now();
    const inside = { ...feet, y: clamp(wanted.y, lerp(feet.y, eye.y, 0.5), eye.y) };
    const obstacles = this.obstaclesOf(body, rotation);
    const position = clearOfWalls(this.#world, obstacles, info.shape, inside, wanted);

    this.stats.wallChecks++;
    if (!vec.equal(position, wanted)) this.stats.wallClamps++;
    this.stats.wallCheckSeconds += (performance.now() - began) / 1000;
    return { position, rotation };
  }

  /** For drawing: how far the game has posed the object's socket from where it is declared. */
  posing({ pawn, position, yaw }: HolderPose, body: BodyId): Vec3 {
    const posed = this.#state.pawns.socket(pawn, this.#state.presetOf(body)?.socket ?? "");
    const declared = vec.add(position, turned(this.#socketOf(pawn, body), yaw));
    return vec.subtract(posed ?? declared, declared);
  }

  /** A point as an offset from the object's socket, for a holder that faces -Z. */
  offsetOf(stance: HolderPose, body: BodyId, point: Vec3): Vec3 {
    const fromHolder = turned(vec.subtract(point, stance.position), -stance.yaw);
    return vec.subtract(fromHolder, this.#socketOf(stance.pawn, body));
  }

  /** Whether a rope keeps the object further from the hand than an arm can make up for. */
  isOverstretched(stance: HolderPose, hold: Hold, slack = 0): boolean {
    const atHand = this.#atHand(stance, hold), allowed = this.withinTethers(hold.body, atHand);
    return vec.distance(atHand.position, allowed.position) > ARM + slack;
  }

  /** A pose, drawn back to within the length of each rope that the body is tied by. */
  withinTethers(body: BodyId, { position, rotation }: Pose): Pose {
    for (const { anchor, local, length } of this.#state.bodies.seam.tethers(body)) {
      const span = vec.subtract(pose.toWorld({ position, rotation }, local), anchor);
      position = vec.add(position, vec.subtract(vec.limit(span, length), span));
    }
    return { position, rotation };
  }

  /** The level, and the bodies that this one could not shove aside. */
  obstaclesOf(body: BodyId, rotation: Quat): Obstacles {
    const { bodies } = this.#state, { mask, mass } = bodies.get(body)!;
    const isFirm = (other: BodyId) => {
      const info = other === body ? undefined : bodies.get(other);
      return info !== undefined && (info.kinematic || info.mass >= mass);
    };
    return { mask, rotation, bodies: isFirm };
  }

  #atHand({ pawn, position, yaw }: HolderPose, { body, quarters }: Hold): Pose {
    const preset = this.#state.presetOf(body);
    const offset = vec.add(this.#socketOf(pawn, body), preset?.offset ?? vec.ZERO);
    const turn = preset?.rotation ?? quat.fromAxisAngle(vec.UP, quarters * QUARTER_TURN);
    return {
      position: vec.add(position, turned(offset, yaw)),
      rotation: quat.multiply(quat.fromAxisAngle(vec.UP, yaw), turn),
    };
  }

  #socketOf(pawn: PawnId, body: BodyId): Vec3 {
    const wanted = this.#state.presetOf(body)?.socket;
    const socket = this.#state.pawns.get(pawn)?.sockets.find(({ name }) => name === wanted);
    return socket?.offset ?? vec.ZERO;
  }
}

/** A pawn's stance in the simulation, where its footing is now and not where its player saw it. */
export function stanceOf(
  { bodies }: CarryState,
  { pawn, motion, eye }: PawnReading,
  yaw = motion.yaw,
): HolderPose {
  const ground = motion.footing && bodies.seam.present(motion.footing.body);
  const position = ground ? pose.toWorld(ground, motion.footing!.local) : motion.position;
  return { pawn, position, yaw, eye: vec.add(position, vec.subtract(eye, motion.position)) };
}
