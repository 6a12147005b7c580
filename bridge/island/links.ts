// The ropes of an island. The host tells of each as the length constraint that it is solving, so a
// client needs no path and no particles to predict what hangs from it.

import { type BodyId, type PawnId, pose, vec, type Vec3 } from "../../common/mod.ts";
import { field, type FieldsOf, TICK_SECONDS } from "../../net/mod.ts";
import {
  type Drive,
  LengthConstraint,
  type LengthDefinition,
  type SolverIsland,
} from "../../physics/mod.ts";
import type { PawnStep } from "../seam.ts";
import { MAX_SPEED } from "../settings.ts";
import type { PawnState } from "../state.ts";

/** The most ropes in one island, and the most nodes on one of them. */
export const MOST_LINKS = 16, MOST_NODES = 16;

interface LinkNode {
  /** A member, or `null` for anything else. */
  readonly body: BodyId | null;
  /** In the member's frame, or in the world. The player's own hand is from its pawn's position. */
  readonly point: Vec3;
  readonly velocity: Vec3;
  readonly friction: number;
}

export interface Link {
  readonly nodes: readonly LinkNode[];
  /** In metres, and how fast a winch shortens it, in m/s. */
  readonly length: number;
  readonly winding: number;
  readonly compliance: number;
  readonly damping: number;
  readonly drag: number;
  readonly maxForce: number | null;
  readonly drive: Drive | null;
  /** Whether its first node is the player's own hand. */
  readonly isInHand: boolean;
}

export function linkFields(): FieldsOf<Link> {
  const amount = field.float();
  return {
    nodes: field.list(
      field.object({
        body: field.nullable(field.id<BodyId>()),
        point: field.vector({ step: 1 / 1024 }),
        velocity: field.vector({ step: 1 / 256, limit: MAX_SPEED }),
        friction: amount,
      }),
      MOST_NODES,
    ),
    length: field.number({ step: 1 / 4096, min: 0 }),
    winding: field.number({ step: 1 / 256 }),
    compliance: amount,
    damping: amount,
    drag: amount,
    maxForce: field.nullable(amount),
    drive: field.nullable(field.object({ speed: amount, force: amount })),
    isInHand: field.boolean(),
  };
}

export function ropesOf({ constraints }: SolverIsland): LengthConstraint[] {
  return constraints.filter((constraint) => constraint instanceof LengthConstraint);
}

/** On the host: a constraint, for the player of a pawn that stands at `position`. */
export function linkOf(constraint: LengthConstraint, pawn: PawnId, position: Vec3): Link {
  const { length, compliance, damping, drag, maxForce, drive, hands } = constraint.definition;
  const isInHand = hands?.pawn === pawn;
  const nodes = constraint.nodes.map(({ load, definition, position: place, velocity }, index) => ({
    body: load?.id ?? null,
    point: load
      ? definition.point
      : isInHand && index === 0
      ? vec.subtract(place, position)
      : place,
    velocity: load ? vec.ZERO : vec.within(velocity, MAX_SPEED),
    friction: definition.friction ?? 0,
  }));

  return {
    nodes,
    length: Math.max(0, isInHand ? length - hands.give : length + constraint.overreach),
    winding: constraint.winding,
    compliance,
    damping,
    drag,
    maxForce: maxForce === Infinity ? null : maxForce,
    drive: drive ?? null,
    isInHand,
  };
}

/** On a client: a link's constraint for one frame, and the link after that frame. */
export function advanceLink(
  state: PawnState,
  step: PawnStep,
  link: Link,
): { definition: LengthDefinition; next: Link } {
  const length = Math.max(0, link.length - link.winding * TICK_SECONDS);
  const definition = {
    ...link,
    length,
    maxForce: link.maxForce ?? Infinity,
    drive: link.drive ?? undefined,
  };
  const nodes = link.nodes.map((node) => ({
    ...node,
    point: vec.addScaled(node.point, node.velocity, TICK_SECONDS),
  }));
  if (!link.isInHand) return { definition, next: { ...link, nodes, length } };

  const { bodies, forecastHaul } = state, [first, ...others] = link.nodes;
  const held = [{ ...first, point: vec.add(step.motion.position, first.point) }, ...others];
  const places = held.map(({ body, point }) => {
    const frame = body === null ? undefined : bodies.seam.present(body);
    return frame ? pose.toWorld(frame, point) : point;
  });
  const span = places.slice(1).reduce((sum, place, i) => sum + vec.distance(place, places[i]), 0);

  // The host ran the reported frame on the report's tick, and will run each later one a tick later.
  const report = state.reports.sample(step.pawn)!;
  const hostTick = report.tick + step.frame! - report.value.frame;

  const { drive, taken } = forecastHaul!(step, {
    inward: vec.normalize(vec.subtract(places[1], places[0])),
    slack: length - span,
    load: bodies.get(others.findLast(({ body }) => body !== null)!.body!)?.mass ?? 0,
    lag: (hostTick - step.viewTick) * TICK_SECONDS,
    drive: link.drive!,
  });
  // A step back is given by the arms. It is the drive that brings the load after it.
  return {
    definition: { ...definition, nodes: held, length: Math.max(length, span), drive },
    next: { ...link, nodes, length: Math.max(0, length - taken) },
  };
}
