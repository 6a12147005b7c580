import { type BodyId, pose, vec, type Vec3 } from "../common/mod.ts";
import { ticksIn } from "../net/mod.ts";
import type { Bodies } from "../physics/mod.ts";
import type { PawnMotion } from "./seam.ts";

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
  #lead: Vec3 = vec.ZERO;
  /** What hides the last change of footing. */
  #hidden: Vec3 = vec.ZERO;
  #body: BodyId | null = null;
  #groundedAt = -Infinity;
  #tick = 0;

  /** Where to show the pawn on this tick. */
  shown({ position, footing, mode }: PawnMotion, bodies: Bodies, tick: number): Vec3 {
    const ground = footing && bodies.seam.present(footing.body);
    const isHop = mode === "falling" && tick - this.#groundedAt < LONGEST_HOP;
    const body = ground ? footing.body : isHop ? this.#body : null;
    const lead = ground
      ? vec.subtract(pose.toWorld(ground, footing.local), position)
      : body === null
      ? vec.ZERO
      : this.#lead;

    const isLanding = ground && tick - this.#groundedAt > 1;
    if (body !== this.#body || isLanding) {
      this.#hidden = vec.add(this.#hidden, vec.subtract(this.#lead, lead));
    }
    if (tick !== this.#tick) {
      this.#hidden = vec.length(this.#hidden) > NEGLIGIBLE
        ? vec.scale(this.#hidden, FADE)
        : vec.ZERO;
    }

    if (ground) this.#groundedAt = tick;
    this.#lead = lead;
    this.#body = body;
    this.#tick = tick;
    return vec.add(position, vec.add(lead, this.#hidden));
  }
}
