// Getting on and off. The host and the rider's own machine share it.

import type { BodyId, RopeId } from "../common/mod.ts";
import type { PawnReading, PawnStep } from "../bridge/mod.ts";
import type { Targets } from "../request/mod.ts";
import { canBear, exitVelocity, type RideContext, riderRefusal } from "../rope/mod.ts";
import type { DismountReason, MountReason, ZiplineDirection } from "./api.ts";
import type { Line } from "./line.ts";
import { directionOf, type Lines, type ZiplineRideKind } from "./state.ts";
import { isCrowded, neighbours } from "./traffic.ts";
import { locate, velocityAt } from "./travel.ts";

/** A mount that the rules allow. */
export interface Boarding {
  readonly rope: RopeId;
  readonly line: Line;
  readonly place: number;
  readonly direction: ZiplineDirection;
}

type Refusal<Reason> = Exclude<Reason, "no-pawn">;

/** The rules of mounting and dismounting, and their effects. */
export class Mounting {
  readonly #context: RideContext & { readonly targets: Targets };
  readonly #lines: Lines;
  readonly #ride: ZiplineRideKind;

  constructor(context: RideContext & { targets: Targets }, lines: Lines, ride: ZiplineRideKind) {
    this.#context = context;
    this.#lines = lines;
    this.#ride = ride;
  }

  /** The place on a rope's hang line that is nearest to a pawn, or 0 if there is no such line. */
  nearestPlace(pawn: PawnReading | undefined, rope: RopeId): number {
    const line = this.#lines.at(rope, this.#context.net.tick);
    return pawn && line?.isRideable ? line.withinMargins(line.nearest(pawn.motion.position)) : 0;
  }

  /** How a pawn would mount at a place, or why it cannot. Reach and sight are not looked at. */
  plan(
    step: PawnStep,
    rope: RopeId,
    at: number,
    wanted?: ZiplineDirection,
  ): Boarding | Refusal<MountReason> {
    const { ropes, pawns } = this.#context, info = ropes.get(rope);
    if (!info) return "invalid-target";
    if (!this.#lines.presetOf(rope) || this.#lines.isPiece(rope)) return "wrong-preset";
    if (!canBear(info.from, step.pawn) || !canBear(info.to, step.pawn)) return "invalid-anchor";

    const line = this.#lines.at(rope, step.viewTick);
    if (!line?.isRideable) return "wrong-preset";

    const place = line.withinMargins(at), others = neighbours(pawns, this.#ride, step, rope, line);
    const refusal = riderRefusal(step, line.preset);
    if (refusal) return refusal;
    if (isCrowded(line, place, others)) return "already-riding";

    const direction = others.length > 0
      ? directionOf(others[0].row)
      : wanted ?? line.directionFrom(place, step.direction);
    if ((line.exit(direction) - place) * direction < line.margin) return "out-of-reach";
    return { rope, line, place, direction };
  }

  /** Why a player's request to mount at a place is refused. */
  refusal(step: PawnStep, rope: RopeId, at: number): Refusal<MountReason> | undefined {
    const boarding = this.plan(step, rope, at);
    if (typeof boarding === "string") return boarding;

    const { ropes, targets: { seam } } = this.#context, { line, place } = boarding;
    const { reach } = ropes.seam.presetOf(rope)!, { from, to } = ropes.get(rope)!;
    if (seam.reaches(step, line.hangAt(place), reach) === "out-of-reach") return "out-of-reach";

    // Sight is of the cable. Over a platform, the hang line may well run under the floor.
    const posts = [from, to].flatMap((end): BodyId[] => end.kind === "body" ? [end.body] : []);
    return seam.reaches(step, line.cableAt(place), Infinity, posts);
  }

  mount(step: PawnStep, { rope, line, place, direction }: Boarding): void {
    const row = { rope, forward: direction > 0, mountPoint: place, mountTick: step.viewTick };
    // It starts level with where it stands, so that easing never adds to its speed along the cable.
    const start = locate(line, step.motion.position);
    this.#ride.begin(step, row, { ...start, isFresh: true, stalledTicks: 0 });
  }

  dismountRefusal(step: PawnStep): Refusal<DismountReason> | undefined {
    const row = step.get(this.#ride);
    if (!row) return "not-riding";
    if (this.#lines.presetOf(row.rope)?.leaveEarly === false) return "wrong-preset";
  }

  dismount(step: PawnStep): void {
    const ride = this.#ride, row = step.get(ride), state = step.get(ride.state);
    const line = row && this.#lines.at(row.rope, step.viewTick);
    if (!line || !state) return ride.end(step, "requested");

    const velocity = state.isFresh
      ? velocityAt(line, state.place, directionOf(row))
      : step.motion.velocity;
    ride.end(step, "requested", exitVelocity(velocity, line.preset));
  }
}
