// How far a jointed body can be taken by whoever has it out of the simulation.

import { type BodyId, pose, vec, type Vec3 } from "../../common/mod.ts";
import type { Bodies, Tether } from "../bodies/api.ts";
import type { JointInfo } from "./api.ts";
import { across, type JointState } from "./state.ts";

/** The way from the body that is asked about to another, if every joint on it were straightened. */
interface Reach {
  /** Where it leaves the first body, and where it enters the other, each in that body's frame. */
  readonly local: Vec3;
  readonly entry: Vec3;
  /** In metres. */
  readonly length: number;
}

/** Returns the list of a body's tethers, for `bodies.seam.tetherWith`. */
export function listTethers(state: JointState, bodies: Bodies): (body: BodyId) => Tether[] {
  /** Set while the other parts are asked for their own tethers, which are their ropes. */
  let isAskingOthers = false;

  function tethersOf(start: BodyId): Tether[] {
    const tethers: Tether[] = [], reaches = new Map<BodyId, Reach | null>([[start, null]]);

    for (const [body, reach] of reaches) {
      const onTo = (point: Vec3) => reach ? reach.length + vec.distance(reach.entry, point) : 0;
      if (reach) {
        for (const { anchor, local, length } of bodies.seam.tethers(body)) {
          tethers.push({ anchor, local: reach.local, length: onTo(local) + length });
        }
      }

      for (const joint of state.on(body)) {
        const row = state.rows.get(joint)!, other = across(row, body);
        const [near, far] = body === row.body
          ? [row.bodyFrame.position, row.toFrame.position]
          : [row.toFrame.position, row.bodyFrame.position];
        const local = reach?.local ?? near, length = onTo(near) + playOf(row);
        if (length === Infinity) continue;

        const info = other === null ? undefined : bodies.get(other);
        if (other === null) tethers.push({ anchor: far, local, length });
        else if (info?.kinematic) {
          const at = bodies.seam.present(other);
          if (at) tethers.push({ anchor: pose.toWorld(at, far), local, length });
        } else if (info && !info.suspended && !reaches.has(other)) {
          reaches.set(other, { local, entry: far, length });
        }
      }
    }
    return tethers;
  }

  return (body) => {
    if (isAskingOthers || state.on(body).size === 0) return [];
    isAskingOthers = true;
    try {
      return tethersOf(body);
    } finally {
      isAskingOthers = false;
    }
  };
}

/** In metres: how far apart a joint's two points can be. */
function playOf({ kind, limits }: JointInfo): number {
  if (kind !== "slider") return 0;
  return limits ? Math.max(-limits.min, limits.max) : Infinity;
}
