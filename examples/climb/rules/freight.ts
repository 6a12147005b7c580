// The crate: hoisted over a beam, sent down the cargo line, and set down at the depot.

import type { BodyId, RopeId } from "ropekit";
import type { Hoist } from "./course.ts";
import type { Kit } from "./kit.ts";
import { occupantsOf, spawnZone } from "./zones.ts";

/** In m. */
export const CRATE_SIZE = 1;

/** In kg. A climber pulls with 900 N, so one can hold it, and it takes two to lift it. */
const CRATE_MASS = 105;

/** In m: the hoist rope passes this far from the beam's axis as it is laid. */
const OVER_BEAM = 0.3;

export interface Freight {
  readonly stage: "waiting" | "hoisting" | "crossing" | "arrived" | "delivered";
  readonly crate: BodyId;
  /** The rope over the beam, until the crate is on the line. */
  readonly rope: RopeId | undefined;
}

/** How far the crate has come, on any peer. All of it is read from the kit's own state. */
export function freightOf({ bodies, hauling, levels, ropes, triggers }: Kit): Freight | undefined {
  const hoist = levels.content?.hoist, [crate] = bodies.ids();
  if (!hoist || crate === undefined) return undefined;

  const rope = [...ropes.ids()].find((rope) => ropes.get(rope)?.preset === "hoist");
  const isAtDepot = occupantsOf(triggers, hoist.depot).some(({ body }) => body === crate);
  if (hauling.cargoOf(crate)) return { stage: isAtDepot ? "arrived" : "crossing", crate, rope };
  if (isAtDepot) return { stage: "delivered", crate, rope };

  const isHeld = rope !== undefined && hauling.holders(rope).length > 0;
  return { stage: isHeld ? "hoisting" : "waiting", crate, rope };
}

/** On the host, as a level begins. */
export function rigLine({ ropes, triggers }: Kit, { line, depot }: Hoist): void {
  ropes.spawn({ preset: "zipline", ...line });
  spawnZone(triggers, depot);
}

/** On the host, each tick. A crate that was dropped or lost is rigged again, so no team is stuck. */
export function tendFreight(kit: Kit, hoist: Hoist): void {
  const { bodies, ropes } = kit, freight = freightOf(kit);
  if (!freight) return rigCrate(kit, hoist);

  const { stage, crate, rope } = freight;
  if (stage === "crossing" && rope !== undefined) ropes.remove(rope);

  const isMadeFast = rope !== undefined && ropes.get(rope)?.to.kind === "world";
  if (stage === "waiting" && !isMadeFast && bodies.isResting(crate)) rigCrate(kit, hoist);
}

function rigCrate({ bodies, ropes }: Kit, { crate, beam, cleat }: Hoist): void {
  for (const rope of [...ropes.ids()]) if (ropes.get(rope)?.preset === "hoist") ropes.remove(rope);
  for (const body of [...bodies.ids()]) bodies.remove(body);

  const body = bodies.spawn({
    kind: "crate",
    shape: { kind: "box", size: { x: CRATE_SIZE, y: CRATE_SIZE, z: CRATE_SIZE } },
    mass: CRATE_MASS,
    position: crate,
  });

  ropes.spawn({
    preset: "hoist",
    from: { body, point: { x: 0, y: CRATE_SIZE / 2, z: 0 } },
    via: [-1, 1].map((side) => ({
      x: beam.x,
      y: beam.y + OVER_BEAM,
      z: beam.z + side * OVER_BEAM,
    })),
    to: cleat,
  });
}
