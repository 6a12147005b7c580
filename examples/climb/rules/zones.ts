// Triggers, each made from a marker and known by that marker's name.

import type { Occupant, Triggers } from "ropekit";
import type { Object3D } from "../../shared/scene/three.ts";

/** A marker is on the ground, and its scale is the size of the box that stands on it. */
export function spawnZone(triggers: Triggers, { name, position, scale }: Object3D): void {
  triggers.spawn({
    kind: name,
    shape: { kind: "box", size: scale },
    position: { x: position.x, y: position.y + scale.y / 2, z: position.z },
  });
}

export function occupantsOf(triggers: Triggers, { name }: Object3D): Occupant[] {
  const zone = [...triggers.ids()].find((trigger) => triggers.get(trigger)?.kind === name);
  return zone === undefined ? [] : triggers.occupants(zone) ?? [];
}
