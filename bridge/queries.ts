import { type BodyId, type PawnId, quat, vec, type Vec3 } from "../common/mod.ts";
import type { Collider, Queries, Touch } from "../physics/mod.ts";
import type { PawnQueries } from "./pawn.ts";
import { shapeOf } from "./step/geometry.ts";
import type { PawnState } from "./state.ts";

export interface PlacedPawn {
  readonly pawn: PawnId;
  readonly position: Vec3;
  readonly mode: string;
}

/** A world of these pawns alone. In it, a `body` is a pawn's place in the list. */
export function pawnsAmong(
  { rows, settings, physics }: PawnState,
  pawns: readonly PlacedPawn[],
): Queries {
  return physics.engine.among(pawns.map(({ pawn, position, mode }, index): Collider => {
    const { shape, rise } = shapeOf(rows.get(pawn)!, settings.character, mode);
    return {
      body: index as BodyId,
      static: null,
      shape,
      position: vec.addScaled(position, vec.UP, rise),
      rotation: quat.IDENTITY,
      friction: 0,
      layer: 1,
    };
  }));
}

/** Queries against these pawns, which are no part of the physics world. */
export function pawnQueries(state: PawnState, pawns: readonly PlacedPawn[]): PawnQueries {
  const world = pawnsAmong(state, pawns);

  function named<Found extends Touch>({ body, static: _, ...found }: Found) {
    return { ...found, pawn: pawns[body!].pawn };
  }

  return {
    raycast(from, to) {
      const hit = world.raycast(from, to);
      return hit && named(hit);
    },
    sweep(shape, from, to, options) {
      const hit = world.sweep(shape, from, to, options);
      return hit && named(hit);
    },
    overlaps: (shape, position, options) => world.overlaps(shape, position, options).map(named),
  };
}
