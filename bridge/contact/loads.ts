import type { BodyId } from "../../common/mod.ts";
import type { Bodies } from "../../physics/mod.ts";

const rooms = /* @__PURE__ */ new WeakMap<Bodies, Map<BodyId, number>>();

/**
 * On the host: the bodies that pawns stand on or push in this tick, and the m/s that this would add
 * to each if nothing held it. It is for `contacts()`, which also runs in rooms without pawns.
 */
export function pawnLoadsOn(bodies: Bodies): Map<BodyId, number> {
  if (!rooms.has(bodies)) rooms.set(bodies, new Map());
  return rooms.get(bodies)!;
}

export function noteLoad(bodies: Bodies, body: BodyId, impulse: number): void {
  const loads = pawnLoadsOn(bodies);
  loads.set(body, (loads.get(body) ?? 0) + impulse / bodies.get(body)!.mass);
}
