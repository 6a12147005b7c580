import { pose, vec, type Vec3 } from "../../common/mod.ts";
import { ticksIn } from "../../net/mod.ts";
import type { Bodies } from "../../physics/mod.ts";
import type { PawnMotion } from "../seam.ts";

/** A pawn that has been in the air this long is taken to have left its lift for good. */
const LONGEST_HOP = ticksIn(1.5);

/** The share of a change of lead that is still hidden a tick later. */
const FADE = 0.8;

/** Less than this, in metres, is below what a pose is rounded to. */
const NEGLIGIBLE = 0.001;

/**
 * On the host: how far one pawn is shown ahead of its own position. A player stands on a lift where
 * it saw the lift, a round trip ago, while everyone else must see it on the lift as it is now. The
 * lead is kept through a hop, or the pawn would be seen to drop through the lift as it jumped.
 */
export class Lead {
  /** The tick that the pawn's last step saw. */
  viewTick = 0;
  /** Whether the place last shown is a jump, because its footing was teleported. */
  hasJumped = false;

  #lead: Vec3 = vec.ZERO;
  /** What hides the last change of footing. */
  #hidden: Vec3 = vec.ZERO;
  /** What it stands on, or hopped from. */
  #footing: PawnMotion["footing"] = null;
  #generation: number | undefined;
  #groundedAt = -Infinity;
  #tick = 0;

  /** The pawn has itself been carried this far, so a lead that is kept must not count it again. */
  spend(carried: Vec3): void {
    this.#lead = vec.subtract(this.#lead, carried);
  }

  /** Where to show the pawn on this tick. */
  shown(motion: PawnMotion, bodies: Bodies, tick: number): Vec3 {
    const isHop = motion.mode === "falling" && tick - this.#groundedAt < LONGEST_HOP;
    const last = motion.footing ?? (isHop ? this.#footing : null);
    // A body that has been picked up or removed carries nobody.
    const footing = last && bodies.get(last.body)?.suspended === false ? last : null;
    const lead = this.#leadOn(footing, motion, bodies);

    const generation = footing ? bodies.seam.generation(footing.body) : undefined;
    this.hasJumped = footing?.body === this.#footing?.body && generation !== this.#generation;
    this.#generation = generation;

    const isLanding = motion.footing && tick - this.#groundedAt > 1;
    if (footing?.body !== this.#footing?.body || isLanding) {
      this.#hidden = vec.add(this.#hidden, vec.subtract(this.#lead, lead));
    }
    if (tick !== this.#tick) {
      this.#hidden = vec.length(this.#hidden) > NEGLIGIBLE
        ? vec.scale(this.#hidden, FADE)
        : vec.ZERO;
    }

    if (motion.footing) this.#groundedAt = tick;
    this.#lead = lead;
    this.#footing = footing;
    this.#tick = tick;
    return vec.add(motion.position, vec.add(lead, this.#hidden));
  }

  #leadOn(footing: PawnMotion["footing"], motion: PawnMotion, bodies: Bodies): Vec3 {
    const now = footing && bodies.seam.present(footing.body);
    if (!now) return vec.ZERO;

    const place = pose.toWorld(now, footing.local);
    if (motion.footing) return vec.subtract(place, motion.position);

    // A plank that kicks as the pawn leaves it must not shake the pawn in the air.
    const seen = bodies.get(footing.body)!.kinematic &&
      bodies.seam.poseAt(footing.body, this.viewTick);
    return seen ? vec.subtract(place, pose.toWorld(seen, footing.local)) : this.#lead;
  }
}
