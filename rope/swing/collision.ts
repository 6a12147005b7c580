import { vec, type Vec3 } from "../../common/mod.ts";
import type { Pawns, PawnStep } from "../../bridge/mod.ts";
import { ARRIVED } from "../riding/mod.ts";
import { without } from "../riding/pendulum.ts";

/** How far past where a bridge stopped to feel for what stopped it, in metres. Bridges keep a skin. */
const FEELER = 0.05;

/** What kept a pawn from where it was sent. */
export interface Collision {
  /** Of the surfaces that it met. */
  readonly normals: readonly Vec3[];
  /** Whether its bridge left it behind with nothing in its way. */
  readonly isIgnored: boolean;
}

/** Sends a pawn to `target` through its bridge. If that stops at a surface, it is slid along it. */
export function collide(pawns: Pawns, step: PawnStep, target: Vec3, velocity: Vec3): Collision {
  const start = step.motion.position, reached = step.follow(target, velocity);
  const missed = vec.subtract(target, reached);
  if (vec.length(missed) <= ARRIVED) return { normals: [], isIgnored: false };

  const { shape, rise } = pawns.seam.shapeOf(step.info), onward = vec.normalize(missed);
  const centre = vec.addScaled(reached, vec.UP, rise);
  const hit = step.world.sweep(shape, centre, vec.addScaled(centre, onward, FEELER));
  if (!hit && vec.equal(start, reached)) return { normals: [], isIgnored: true };

  const normal = hit?.normal ?? vec.scale(onward, -1);
  const slid = vec.add(reached, without(missed, vec.scale(normal, -1)));
  const rebuff = vec.subtract(step.follow(slid, velocity), slid);
  const isCornered = vec.length(rebuff) > ARRIVED;
  return { normals: isCornered ? [normal, vec.normalize(rebuff)] : [normal], isIgnored: false };
}
