// The stations that are built with joints.

import type { BodyId, JointOptions, RopeId, Shape, Vec3 } from "ropekit";
import { at } from "./ground.ts";
import { box, gap, type Kit, type Pieces } from "./pieces.ts";
import { DOOR, DRAWBRIDGE, GANTRIES, WINDLASS } from "./structures.ts";

/** Where each of the drawbridge's ropes turns over the gantry. */
export const DRAWBRIDGE_PULLEYS = [-1, 1].map((side) => {
  const { x, y, z } = GANTRIES.drawbridge.hook;
  return at(x, y - 0.3, z + side * DRAWBRIDGE.eye.z);
});

/** The pulleys on a rope's way. The far one goes by the near one, and so keeps out of the road. */
const routeOf = (index: number) => DRAWBRIDGE_PULLEYS.slice(index).reverse();

/** The length of one of those ropes that holds the deck at an angle above level. */
export function drawbridgeRope(index: number, angle: number): number {
  const { hinge, size, eye } = DRAWBRIDGE, { z } = DRAWBRIDGE_PULLEYS[index];
  const tied = onDeck(size.x / 2 + eye.x, eye.y - size.y / 2, angle);
  const points = [WINDLASS, ...routeOf(index), at(hinge.x + tied.x, hinge.y + tied.y, z)];
  return points.slice(1).reduce((sum, point, last) => sum + gap(points[last], point), 0);
}

/** From the hinge: a point that is so far along the deck, and so far above it. */
function onDeck(along: number, above: number, angle: number): Vec3 {
  const cos = Math.cos(angle), sin = Math.sin(angle);
  return at(along * cos - above * sin, along * sin + above * cos, 0);
}

/** It starts out raised. Its ropes hold it up, and its hinge's limit holds it level. */
export function drawbridge({ bodies, joints, ropes }: Kit): Pieces {
  const { hinge, size, eye, raised } = DRAWBRIDGE, middle = onDeck(size.x / 2, -size.y / 2, raised);
  const body = bodies.spawn({
    kind: "drawbridge",
    shape: { kind: "box", size },
    mass: 400,
    position: at(hinge.x + middle.x, hinge.y + middle.y, hinge.z),
    rotation: { x: 0, y: 0, z: Math.sin(raised / 2), w: Math.cos(raised / 2) },
  });
  const limits = { min: -raised, max: 0.1 };
  joints.spawn({ kind: "hinge", body, point: hinge, axis: at(0, 0, 1), limits });

  const lines = DRAWBRIDGE_PULLEYS.map((pulley, index) =>
    ropes.spawn({
      preset: "drawbridge",
      from: WINDLASS,
      through: routeOf(index),
      to: { body, point: { ...eye, z: pulley.z - hinge.z } },
      length: drawbridgeRope(index, raised),
    })
  );
  return { bodies: [body], ropes: lines };
}

/** It opens both ways, and a spring shuts it. */
export function door({ bodies, joints }: Kit): Pieces {
  const { centre, size } = DOOR;
  const body = bodies.spawn({
    kind: "door",
    shape: { kind: "box", size },
    mass: 20,
    position: centre,
  });
  joints.spawn({
    kind: "hinge",
    body,
    point: { ...centre, z: centre.z - size.z / 2 },
    axis: at(0, 1, 0),
    limits: { min: -1.6, max: 1.6 },
    spring: { stiffness: 40, damping: 20 },
  });
  return { bodies: [body], ropes: [] };
}

/** A straw dummy that faces west, and hangs by its hands. Its chest comes first, and can be carried. */
export function ragdoll({ bodies, carry, joints, ropes }: Kit): Pieces {
  const { hook, ground } = GANTRIES.ragdoll, parts: BodyId[] = [], lines: RopeId[] = [];
  const place = (up: number, across = 0) => at(hook.x, ground + 0.7 + up, hook.z + across);
  const capsule = (radius: number, height: number): Shape => ({ kind: "capsule", radius, height });

  function part(name: string, shape: Shape, mass: number, position: Vec3): BodyId {
    parts.push(bodies.spawn({ kind: `dummy-${name}`, shape, mass, position }));
    return parts.at(-1)!;
  }
  function join(body: BodyId, to: BodyId, point: Vec3, more: Partial<JointOptions>): void {
    joints.spawn({ kind: "ball", body, to, point, spring: { damping: 0.3 }, ...more });
  }

  const limits = { min: -0.5, max: 0.5 }, bend = { kind: "hinge", axis: at(0, 0, 1) } as const;
  // With straight knees, it would land on its feet and stay there.
  const knee = { stiffness: 2, damping: 0.5, rest: 1 };
  const chest = part("chest", box(0.24, 0.44, 0.4), 8, place(1.26));
  const hips = part("hips", box(0.22, 0.18, 0.36), 4, place(0.94));
  const head = part("head", { kind: "sphere", radius: 0.17 }, 2, place(1.67));
  join(hips, chest, place(1.04), { cone: 0.5, limits });
  join(head, chest, place(1.49), { cone: 0.6, limits });

  for (const side of [-1, 1]) {
    const across = 0.28 * side;
    const arm = part("arm", capsule(0.06, 0.32), 1, place(1.54, across));
    const hand = part("hand", capsule(0.055, 0.34), 1, place(1.86, across));
    join(arm, chest, place(1.42, across), { axis: at(0, 0, side), cone: 1.9 });
    join(hand, arm, place(1.69, across), { ...bend, limits: { min: -2.2, max: 0.1 } });
    lines.push(ropes.spawn({
      preset: "dummy",
      from: { ...hook, z: hook.z + across },
      to: { body: hand, point: at(0, 0.17, 0) },
      length: hook.y - place(2.03).y,
    }));

    const leg = part("leg", capsule(0.08, 0.44), 2, place(0.64, 0.1 * side));
    const foot = part("foot", capsule(0.07, 0.44), 1.5, place(0.22, 0.1 * side));
    join(leg, hips, place(0.84, 0.1 * side), { cone: 1.3, limits });
    join(foot, leg, place(0.43, 0.1 * side), {
      ...bend,
      limits: { min: 0, max: 2.2 },
      spring: knee,
    });
  }

  carry.enable(chest, "medium");
  return { bodies: parts, ropes: lines };
}
