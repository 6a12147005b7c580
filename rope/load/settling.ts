import { type BodyId, vec } from "../../common/mod.ts";
import type { Engine, Motion } from "../../physics/mod.ts";
import type { Island } from "./island.ts";
import { type BodyLookup, isStill } from "./tied-body.ts";

/** In seconds: longer than any visible swing lingers at its turning point. */
const STILL_BEFORE_SLEEP = 0.75;

/**
 * Puts settled islands to sleep. The engine never would, since each pull wakes them. Whatever lies on
 * an island must sleep with it, or would wake it again at once.
 */
export function sleepSettled(islands: readonly Island[], engine: Engine, lookup: BodyLookup): void {
  const settled = islands.filter(isSettled);
  if (settled.length === 0) return;

  const touching = findTouching(engine, lookup);
  const islandOf = new Map<BodyId, Island>();
  for (const island of islands) for (const { id } of island.bodies) islandOf.set(id, island);

  const motion: Motion = { linear: vec.of(), angular: vec.of() };
  const maySleep = (id: BodyId) => {
    const island = islandOf.get(id);
    return !engine.isAwake(id) ||
      (!island || isSettled(island)) && isStill(engine.motion(id, motion));
  };

  for (const island of settled) {
    const group = new Set([island.bodies[0].id]);
    for (const id of group) {
      for (const other of touching.get(id) ?? []) group.add(other);
      for (const other of islandOf.get(id)?.bodies ?? []) group.add(other.id);
    }
    if (![...group].every(maySleep)) continue;

    for (const id of group) {
      engine.setAwake(id, false);
      for (const body of islandOf.get(id)?.bodies ?? []) body.stillFor = 0;
    }
  }
}

function isSettled(island: Island): boolean {
  return island.bodies.every((body) => body.stillFor >= STILL_BEFORE_SLEEP);
}

/** For each dynamic body, the others that it pressed on in the last step. */
function findTouching(engine: Engine, lookup: BodyLookup): Map<BodyId, BodyId[]> {
  const touching = new Map<BodyId, BodyId[]>();
  const note = (one: BodyId, other: BodyId) => {
    if (!touching.get(one)?.push(other)) touching.set(one, [other]);
  };

  for (const { subject, body } of engine.impacts(0)) {
    if (body === null || lookup(body)?.mode !== "dynamic") continue;
    note(subject, body);
    note(body, subject);
  }
  return touching;
}
