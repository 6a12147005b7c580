// Which bodies a pawn's weight goes down through.

import { type BodyId, type PawnId, pose, quat, vec } from "../../common/mod.ts";
import { partsOf, roomSolver } from "../../physics/mod.ts";
import type { PawnStep } from "../seam.ts";
import type { PawnState } from "../state.ts";
import { isMoving } from "../step/obstacles.ts";
import { ropesOf } from "./links.ts";

/** In metres: a body rests on what it would overlap if it sank this far. */
const SINK = 0.04;

/** The least upward part of a normal that bears weight. Bodies that stand side by side bear none. */
const BEARING = 0.3;

/** These bodies, and all that they rest on, down to the level or to a kinematic body. */
export function supportsOf({ bodies, physics }: PawnState, grounds: BodyId[]): Set<BodyId> {
  const found = new Set(grounds);

  for (const body of found) {
    const info = bodies.get(body), at = bodies.seam.present(body);
    if (!info || !at || info.kinematic || info.suspended) continue;

    for (const part of partsOf(info.shape)) {
      const sunk = vec.addScaled(pose.toWorld(at, part.position), vec.UP, -SINK);
      const beneath = physics.overlaps(part.shape, sunk, {
        rotation: quat.multiply(at.rotation, part.rotation),
        mask: info.mask,
        statics: false,
        bodies: (other) => !found.has(other),
      });
      for (const { body, normal } of beneath) if (normal.y > BEARING) found.add(body!);
    }
  }
  return found;
}

/** Whether a pawn's player sees it stand on a kinematic body that moves. */
export function isOnLift(state: PawnState, { motion: { footing }, viewTick }: PawnStep): boolean {
  return !!footing && !!state.bodies.get(footing.body)?.kinematic &&
    isMoving(state, footing.body, viewTick);
}

/** A body that a rope ties straight to a pawn that is off its feet. */
export interface Sling {
  readonly body: BodyId;
  /** Whether the pawn hangs from it. */
  readonly bears: boolean;
}

/** On the host. */
export function slingsOf({ net, physics, bodies }: PawnState): Map<PawnId, Sling> {
  const slings = new Map<PawnId, Sling>();
  for (const rope of roomSolver(net, physics, bodies).current.islands.flatMap(ropesOf)) {
    const { definition: { hands }, nodes: [hand, next], tension } = rope;
    if (!hands?.isAloft || !next.load || slings.get(hands.pawn)?.bears) continue;
    const bears = tension > 0 && next.position.y > hand.position.y;
    slings.set(hands.pawn, { body: next.load.id, bears });
  }
  return slings;
}
