import type { Pawns } from "../../bridge/mod.ts";
import type { Net } from "../../net/mod.ts";
import type { Bodies, Collider, PhysicsWorld } from "../../physics/mod.ts";
import type { Occupant } from "./api.ts";
import { MAX_STAYS, type TriggerState } from "./state.ts";

/** On the host: keeps the table of stays true to where things are. */
export function watchTriggers(
  net: Net,
  { rows, stays }: TriggerState,
  { pawns, bodies, physics }: { pawns: Pawns; bodies: Bodies; physics: PhysicsWorld },
): void {
  function findOccupants(): Map<string, Occupant> {
    const found = new Map<string, Occupant>();
    const note = (occupant: Occupant) => found.set(keyOf(occupant), occupant);
    const crowd = pawns.queries(), carried = physics.engine.among(suspendedBodies(bodies));

    for (const [trigger, { shape, position, rotation, kind, mask, ...notices }] of rows) {
      if (notices.pawns) {
        for (const { pawn } of crowd.overlaps(shape, position, { rotation })) {
          note({ trigger, kind, pawn, body: null });
        }
      }
      for (const world of notices.bodies ? [physics, carried] : []) {
        for (
          const { body } of world.overlaps(shape, position, { rotation, mask, statics: false })
        ) {
          note({ trigger, kind, pawn: null, body });
        }
      }
    }
    return found;
  }

  function leave(isOver: (stay: Occupant) => boolean): void {
    for (const [id, stay] of stays) if (isOver(stay)) stays.remove(id);
  }

  net.step("finish", {
    host() {
      if (rows.size === 0) return;
      const found = findOccupants();
      leave((stay) => !found.delete(keyOf(stay)));
      for (const occupant of found.values()) if (stays.size < MAX_STAYS) stays.add(occupant);
    },
  });

  // So that `left` is heard before `removed`.
  pawns.seam.hook("before-remove", (pawn) => leave((stay) => stay.pawn === pawn));
  bodies.seam.hook("before-remove", (body) => leave((stay) => stay.body === body));
}

/** Those that are out of the simulation, as a carried one is. */
function suspendedBodies(bodies: Bodies): Collider[] {
  return [...bodies.ids()].flatMap((body) => {
    const { suspended, shape, friction, layer } = bodies.get(body)!;
    const pose = suspended && bodies.seam.present(body);
    return pose ? [{ ...pose, body, static: null, shape, friction, layer }] : [];
  });
}

function keyOf({ trigger, pawn, body }: Occupant): string {
  return `${trigger} ${pawn} ${body}`;
}
