import { type Pose, pose, vec, type Vec3 } from "../../common/mod.ts";
import { Convex } from "../collision/convex.ts";
import type { Scene } from "../collision/scene.ts";
import { SkinnedPart } from "../collision/skinned_part.ts";
import { masked } from "../motion.ts";
import type { Shape } from "../shapes/shape.ts";
import type { Hit, QueryFilter } from "../world.ts";

/** In metres: a step that could take a body deeper than this into the level is swept. */
const MOST_SINKING = 0.03;

/** The radius of the ball at a part's heart, as a share of its thickness. */
const HEART = 0.2;

/** How many surfaces a body may be slid along in one step. At the last it stops. */
const MOST_SLIDES = 3;

interface Probe {
  readonly part: SkinnedPart;
  /** It stays where it was last found clear, and is swept on from there. */
  readonly heart: Convex;
}

/**
 * Keeps a body from passing through things, whatever the engine does, by taking back the part of a
 * step that went into them. There are two lines of defence:
 *
 * - A long step is swept with each part's core. The body keeps its velocity, and is left a skin deep
 *   in what it hit, so the next step makes an ordinary impact of it.
 * - The ball at each part's heart never enters the level, however slowly the body is pressed or
 *   turned into it. So a mesh, which has no inside, always pushes the body back the way it came.
 */
export class TunnelGuard {
  /** How far the body can go in one step and still be pushed back out of another body, in metres. */
  readonly safeTravel: number;

  readonly #probes: Probe[];
  readonly #freedom: Vec3;
  /** Where the last step found its centre of mass. */
  readonly #departure = vec.of();

  /** The shape's origin is the centre of mass. `freedom` is 0 on the axes that it cannot move along. */
  constructor(shape: Shape, freedom: Vec3) {
    const parts = SkinnedPart.of(shape);
    this.safeTravel = Math.min(...parts.map(({ thickness }) => thickness)) / 4;
    this.#freedom = freedom;
    this.#probes = parts.map((part) => ({
      part,
      heart: new Convex().setShape({ kind: "sphere", radius: HEART * part.thickness }),
    }));
  }

  /** The body has been put here. */
  restart(centre: Pose): void {
    vec.copy(centre.position, this.#departure);
    for (const { part, heart } of this.#probes) part.middleAt(centre, heart.position);
  }

  /** Whether a step to here could have taken it through another body. */
  isFast({ position }: Pose): boolean {
    return vec.distance(position, this.#departure) > this.safeTravel;
  }

  /** Accepts a step to here if it is too short to need `correct`, and says whether it was. */
  letsPass(centre: Pose): boolean {
    if (this.#isLong(centre)) return false;
    for (const probe of this.#probes) if (hasStrayed(probe, centre)) return false;
    vec.copy(centre.position, this.#departure);
    return true;
  }

  /**
   * Moves `centre` back out of what the last step took it through, and says whether it did. `bodies`
   * are those that can be swept against. `stop` is given the normal of each surface that a heart met,
   * which the engine has failed to hold.
   */
  correct(
    scene: Scene,
    centre: Pose,
    filter: Required<Pick<QueryFilter, "mask" | "bodies">>,
    stop: (normal: Vec3) => void,
  ): boolean {
    const wasSwept = this.#sweep(scene, centre, filter);
    const wasHeld = this.#holdHearts(scene, centre, filter, stop);
    vec.copy(centre.position, this.#departure);
    return wasSwept || wasHeld;
  }

  #isLong({ position }: Pose): boolean {
    return vec.distance(position, this.#departure) > Math.min(this.safeTravel, MOST_SINKING);
  }

  #sweep(scene: Scene, centre: Pose, filter: QueryFilter): boolean {
    if (!this.#isLong(centre)) return false;

    const from = pose.copy({ position: this.#departure, rotation: centre.rotation });
    const back = this.#slide(vec.subtract(centre.position, from.position), (gone, travel) => {
      from.position = vec.add(this.#departure, gone);
      let first: Hit | null = null;
      // The turn may have put a core in a surface from the start. That one is left to the heart.
      for (const { part } of this.#probes) {
        const hit = scene.cast(part.place(from).core, travel, filter, true);
        if (hit && hit.fraction < (first?.fraction ?? 1)) first = hit;
      }
      return first;
    });
    if (back) vec.copy(vec.add(centre.position, back), centre.position);
    return back !== null;
  }

  #holdHearts(
    scene: Scene,
    centre: Pose,
    filter: QueryFilter,
    stop: (normal: Vec3) => void,
  ): boolean {
    let wasHeld = false;
    for (const probe of this.#probes) {
      if (!hasStrayed(probe, centre)) continue;

      const { part: { middle }, heart } = probe;
      const start = vec.copy(heart.position), way = vec.subtract(middle, start);
      const back = this.#slide(way, (gone, travel) => {
        vec.copy(vec.add(start, gone), heart.position);
        const hit = scene.cast(heart, travel, filter, false);
        if (hit?.body === null) stop(hit.normal);
        return hit;
      });
      vec.copy(vec.add(middle, back ?? vec.ZERO), heart.position);
      if (back) vec.copy(vec.add(centre.position, back), centre.position);
      wasHeld ||= back !== null;
    }
    return wasHeld;
  }

  /** Goes along `way`, sliding on what `cast` meets. Gives where it ends, less `way`, if it met any. */
  #slide(way: Vec3, cast: (gone: Vec3, travel: Vec3) => Hit | null): Vec3 | null {
    let gone = vec.ZERO, travel = way;
    for (let slides = 0; slides <= MOST_SLIDES; slides++) {
      const hit = cast(gone, travel);
      if (!hit && slides === 0) return null;

      gone = vec.addScaled(gone, travel, hit?.fraction ?? 1);
      if (!hit) break;
      travel = alongSurface(vec.scale(travel, 1 - hit.fraction), hit.normal, this.#freedom);
    }
    return masked(vec.subtract(gone, way), this.#freedom);
  }
}

/**
 * Moves a part's middle to where `centre` has it, and says whether its heart must follow. A heart
 * that was clear can move by its radius before its middle reaches anything.
 */
function hasStrayed({ part, heart }: Probe, centre: Pose): boolean {
  return vec.distance(part.middleAt(centre, part.middle), heart.position) >= heart.radius / 2;
}

/** A move or a velocity, less what of it goes into a surface. */
export function alongSurface(vector: Vec3, normal: Vec3, freedom: Vec3): Vec3 {
  // A little more than all of it, so that rounding does not leave it grazing the surface.
  const out = vec.normalize(masked(normal, freedom));
  return vec.addScaled(vector, out, -1.001 * Math.min(0, vec.dot(vector, out)));
}
