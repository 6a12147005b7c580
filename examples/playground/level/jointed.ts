// The stations that are built with joints.

import type { BodyId, JointOptions, Shape, Vec3 } from "ropekit";
import { at } from "./ground.ts";
import { box, type Kit, type Pieces } from "./pieces.ts";
import { DOOR, DRAWBRIDGE, GANTRIES, WINDLASS } from "./structures.ts";

/** Where each of the drawbridge's ropes turns over the gantry. */
export const DRAWBRIDGE_PULLEYS = [-1, 1].map((side) => {
  const { x, y, z } = GANTRIES.drawbridge.hook;
  return at(x, y - 0.3, z + side * DRAWBRIDGE.eye.z);
});

/** The length of one of those ropes that holds the deck at an angle above level. */
export function drawbridgeRope(index: number, angle: number): number {
  const pulley = DRAWBRIDGE_PULLEYS[index], { hinge, size, eye } = DRAWBRIDGE;
  const tied = onDeck(size.x / 2 + eye.x, eye.y - size.y / 2, angle);
  return Math.hypot(pulley.x - WINDLASS.x, pulley.y - WINDLASS.y, pulley.z - WINDLASS.z) +
    Math.hypot(hinge.x + tied.x - pulley.x, hinge.y + tied.y - pulley.y);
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
      through: [pulley],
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

/** A straw dummy that faces west, and hangs by its hat. Its chest comes first, and can be carried. */
export function ragdoll({ bodies, carry, joints, ropes }: Kit): Pieces {
  const { hook, ground } = GANTRIES.ragdoll, parts: BodyId[] = [];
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
    const arm = part("arm", capsule(0.06, 0.32), 1, place(1.3, 0.28 * side));
    const hand = part("hand", capsule(0.055, 0.34), 1, place(0.98, 0.28 * side));
    join(arm, chest, place(1.42, 0.28 * side), { axis: at(0, -1, side), cone: 1.6 });
    join(hand, arm, place(1.15, 0.28 * side), { ...bend, limits: { min: -2.2, max: 0.1 } });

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
  const to = { body: head, point: at(0, 0.3, 0) }, length = hook.y - place(1.97).y;
  return { bodies: parts, ropes: [ropes.spawn({ preset: "dummy", from: hook, to, length })] };
}
