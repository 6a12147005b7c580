import { clamp, vec, type Vec3 } from "../../../common/mod.ts";
import type { ConvexShape, Hit, Overlap, Queries } from "../../../physics/mod.ts";
import type { CharacterSettings } from "./settings.ts";

/**
 * The gap that the capsule keeps from what it meets, in metres. It is far more than a position is
 * rounded by, so the capsule glides over the seams of a mesh without touching their edges.
 */
export const SKIN = 0.002;

/** The character's shape in a world. Every position here is that of the feet. */
export class Capsule {
  readonly world: Queries;
  readonly settings: CharacterSettings;
  readonly height: number;
  /** The least `y` of a normal that it can stand on. */
  readonly minGroundNormal: number;

  readonly #shape: ConvexShape;

  constructor(world: Queries, settings: CharacterSettings, crouched: boolean) {
    const { radius, crouchHeight } = settings;
    const standing = Math.max(settings.height, 2 * radius);
    this.world = world;
    this.settings = settings;
    this.height = crouched ? clamp(crouchHeight, 2 * radius, standing) : standing;
    // The allowance lets in a slope built at exactly the limit.
    this.minGroundNormal = cosine(settings.slopeLimit) - 0.001;
    this.#shape = { kind: "capsule", radius: radius - SKIN, height: this.height - 2 * SKIN };
  }

  canStandOn(normal: Vec3): boolean {
    return normal.y >= this.minGroundNormal;
  }

  centre(feet: Vec3): Vec3 {
    return vec.of(feet.x, feet.y + this.height / 2, feet.z);
  }

  sweep(feet: Vec3, travel: Vec3): Hit | null {
    const centre = this.centre(feet);
    return this.world.sweep(this.#shape, centre, vec.add(centre, travel));
  }

  overlaps(feet: Vec3): Overlap[] {
    return this.world.overlaps(this.#shape, this.centre(feet));
  }
}

/** The share of `travel` that leaves a skin's gap before a hit. Never backwards, which would jitter. */
export function safeFraction(hit: Hit, travel: Vec3): number {
  const closing = -vec.dot(travel, hit.normal);
  return closing > 0 ? Math.max(0, hit.fraction - SKIN / closing) : 0;
}

/** By its series, good to 1e-7 up to 80 degrees. Engines do not round `Math.cos` alike. */
function cosine(degrees: number): number {
  const angle = degrees * Math.PI / 180;
  let sum = 1;
  for (let n = 12; n > 0; n -= 2) sum = 1 - sum * angle * angle / (n * (n - 1));
  return sum;
}
