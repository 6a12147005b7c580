import { type BodyId, type PawnId, pose, vec, type Vec3 } from "../../common/mod.ts";
import { ticksIn } from "../../net/mod.ts";
import type { PawnInfo } from "../pawn.ts";
import type { PawnMotion } from "../seam.ts";
import type { PawnState } from "../state.ts";
import { type Crush, pressedPlace } from "../step/crush.ts";
import type { Mount } from "../step/footing.ts";
import { lock } from "../step/locks.ts";
import { placeOn } from "../step/solid.ts";

/** A pawn that has been in the air this long is taken to have left its lift for good. */
const LONGEST_HOP = ticksIn(1.5);

/** The share of a change of lead that is still hidden a tick later. */
const FADE = 0.8;

/** Less than this, in metres, is below what a pose is rounded to. */
const NEGLIGIBLE = 0.001;

/** Most pawns have no lead, and need no new vector for it. */
function shifted(point: Vec3, by: Vec3): Vec3 {
  return by === vec.ZERO ? point : vec.add(point, by);
}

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
  #mount: Mount | null = null;
  #generation: number | undefined;
  #groundedAt = -Infinity;
  #tick = 0;

  /** The pawn has itself been carried this far, so a lead that is kept must not count it again. */
  spend(carried: Vec3): void {
    if (carried !== vec.ZERO) this.#lead = vec.subtract(this.#lead, carried);
  }

  /** The body that it stands on, or hopped from. */
  get ground(): BodyId | null {
    return this.#mount && "body" in this.#mount ? this.#mount.body : null;
  }

  /** The pawn that it stands on, or hopped from. */
  get carrier(): PawnId | null {
    return this.#mount && "pawn" in this.#mount ? this.#mount.pawn : null;
  }

  /** Where the pawn is among the bodies as they now are. */
  present(state: PawnState, { position, footing }: PawnMotion): Vec3 {
    const { bodies } = state;
    const ground = footing && !bodies.get(footing.body)?.suspended &&
      bodies.seam.present(footing.body);
    return ground ? pose.toWorld(ground, footing.local) : shifted(position, this.#lead);
  }

  /** Where to show the pawn on this tick. */
  shown(state: PawnState, info: PawnInfo, motion: PawnMotion, crush: Crush | null): Vec3 {
    const { net: { tick }, bodies } = state, { ground, carrier } = this;
    const standing = crush ?? motion.footing ?? motion.carrier;
    const isHop = motion.mode === "falling" && tick - this.#groundedAt < LONGEST_HOP;
    this.#mount = standing ?? (isHop ? this.#mount : null);
    // A body that has been picked up or removed carries nobody.
    if (this.ground !== null && bodies.get(this.ground)?.suspended !== false) this.#mount = null;
    const presser = crush && bodies.seam.present(crush.body);
    const lead = lock(
      info,
      presser
        ? vec.subtract(pressedPlace(state, info, crush, presser), motion.position)
        : this.#leadOn(state, motion, standing !== null),
    );

    const isSame = ground === this.ground && carrier === this.carrier;
    const generation = this.ground === null ? undefined : bodies.seam.generation(this.ground);
    this.hasJumped = isSame && generation !== this.#generation;
    this.#generation = generation;

    const isLanding = standing && !crush && tick - this.#groundedAt > 1;
    if (!isSame || isLanding) this.#hidden = vec.add(this.#hidden, vec.subtract(this.#lead, lead));
    if (tick !== this.#tick) {
      this.#hidden = vec.length(this.#hidden) > NEGLIGIBLE
        ? vec.scale(this.#hidden, FADE)
        : vec.ZERO;
    }

    if (standing) this.#groundedAt = crush ? -Infinity : tick;
    this.#lead = lead;
    this.#tick = tick;
    return shifted(motion.position, shifted(lead, this.#hidden));
  }

  #leadOn(state: PawnState, motion: PawnMotion, isStanding: boolean): Vec3 {
    const mount = this.#mount;
    const ground = this.ground !== null && state.bodies.seam.present(this.ground);
    const now = mount &&
      (ground ? pose.toWorld(ground, mount.local) : placeOn(state, mount, state.net.tick));
    if (!now) return vec.ZERO;

    const seen = isStanding ? motion.position : placeOn(state, mount, this.viewTick)!;
    const lead = vec.subtract(now, seen);
    if ("pawn" in mount) {
      // A pawn that has been teleported takes nobody along.
      const then = state.poses.sample(mount.pawn, this.viewTick)?.generation;
      return then === state.poses.sample(mount.pawn, state.net.tick)?.generation ? lead : vec.ZERO;
    }
    // A plank that kicks as the pawn leaves it must not shake the pawn in the air.
    return isStanding || state.bodies.get(mount.body)!.kinematic ? lead : this.#lead;
  }
}
