// The doors. Each swings both ways, and stays where it is pushed.

import type { Bodies, Joints } from "ropekit";
import { quat, vec } from "ropekit/extend";
import { at, DOOR_HEIGHT, FRONT_DOOR, KITCHEN_DOOR } from "./plan.ts";

/** In m: a leaf is this clear of its frame, so that it does not rub. */
const CLEARANCE = 0.06;

const THICKNESS = 0.07;

/** Each leaf's hinge, and the turn that has it run from there along its own +x. */
const LEAVES = [
  ...[-1, 1].map((side) => ({
    hinge: vec.add(FRONT_DOOR.centre, at(side * (FRONT_DOOR.width / 2 - CLEARANCE), 0, 0)),
    yaw: side < 0 ? 0 : Math.PI,
    width: FRONT_DOOR.width / 2 - 1.5 * CLEARANCE,
  })),
  {
    hinge: vec.add(KITCHEN_DOOR.centre, at(0, 0, KITCHEN_DOOR.width / 2 - CLEARANCE)),
    yaw: Math.PI / 2,
    width: KITCHEN_DOOR.width - 2 * CLEARANCE,
  },
];

export function hangDoors({ bodies, joints }: { bodies: Bodies; joints: Joints }): void {
  for (const { hinge, yaw, width } of LEAVES) {
    const rotation = quat.fromAxisAngle(vec.UP, yaw);
    const body = bodies.spawn({
      kind: "door",
      shape: { kind: "box", size: at(width, DOOR_HEIGHT - 2 * CLEARANCE, THICKNESS) },
      mass: 12,
      friction: 0.1,
      position: vec.add(hinge, quat.rotate(rotation, at(width / 2, DOOR_HEIGHT / 2, 0))),
      rotation,
    });
    joints.spawn({
      kind: "hinge",
      body,
      point: { ...hinge, y: DOOR_HEIGHT / 2 },
      axis: vec.UP,
      limits: { min: -1.55, max: 1.55 },
      spring: { damping: 6 },
    });
  }
}
