// A pawn with a locked axis lives in a plane, or on a line. It meets the world's section there.

import { vec, type Vec3 } from "../../common/mod.ts";
import type { Queries } from "../../physics/mod.ts";
import type { PawnInfo } from "../pawn.ts";

/** A surface whose normal has less than this along the free axes lies beside the pawn's way. */
const BESIDE = 0.1;

/** `vector`, with each locked coordinate taken from `held`. */
export function lock({ locked }: PawnInfo, vector: Vec3, held: Vec3 = vec.ZERO): Vec3 {
  if (locked.position.length === 0) return vector;
  for (const axis of locked.position) vector = { ...vector, [axis]: held[axis] };
  return vector;
}

/** The world with its normals laid along the free axes, so that no slide leads off them. */
export function sectionOf(world: Queries, info: PawnInfo): Queries {
  if (info.locked.position.length === 0) return world;

  const laid = <Found extends { normal: Vec3 } | null>(found: Found): Found =>
    found && { ...found, normal: vec.normalize(lock(info, found.normal)) };

  return {
    raycast: (...query) => laid(world.raycast(...query)),
    sweep: (...query) => laid(world.sweep(...query)),
    overlaps: (...query) =>
      world.overlaps(...query).flatMap((overlap) => {
        const share = vec.length(lock(info, overlap.normal));
        return share < BESIDE ? [] : { ...laid(overlap), depth: overlap.depth / share };
      }),
  };
}
