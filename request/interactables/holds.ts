import type { Activity, Part, Pawns, PawnStep } from "../../bridge/mod.ts";
import { type BodyId, clamp, type PawnId, vec, type Vec3 } from "../../common/mod.ts";
import { field, ticksIn } from "../../net/mod.ts";
import type { Bodies } from "../../physics/mod.ts";
import type { ReachReason, TargetSeam } from "../api.ts";
import type { HoldEnding, InteractableId } from "./api.ts";
import type { InteractableRow, InteractableState } from "./state.ts";

/**
 * A hold is counted in its user's input frames, so that both sides end it on the same one. The host
 * keeps that count within this many ticks of its own clock.
 */
const CLOCK_LEEWAY = ticksIn(0.25);

/** The rounding of a pawn's velocity, in m/s. A pawn at exactly the limit must not seem faster. */
const SPEED_ROUNDING = 1 / 1024;

type Ending = Exclude<HoldEnding, "owner-lost" | "undone">;

/** Who is holding which interactable, and one tick of a hold. The host and the user share both. */
export class TimedUses {
  readonly activity: Activity<{ interactable: InteractableId }, Ending>;

  readonly #state: InteractableState;
  readonly #bodies: Bodies;
  readonly #pawns: Pawns;
  readonly #targets: TargetSeam;
  /** Ticks held, and ticks in a row spent over the speed limit. */
  readonly #progress: Part<{ held: number; speeding: number }>;

  constructor(state: InteractableState, bodies: Bodies, pawns: Pawns, targets: TargetSeam) {
    this.#state = state;
    this.#bodies = bodies;
    this.#pawns = pawns;
    this.#targets = targets;

    const ticks = field.integer({ min: 0 });
    this.#progress = pawns.seam.part("use gauge", field.object({ held: ticks, speeding: ticks }));
    this.activity = pawns.seam.activity("use", {
      row: { interactable: field.id<InteractableId>() },
      reasons: [
        "completed",
        "released",
        "out-of-reach",
        "no-line-of-sight",
        "moved",
        "disabled",
        "removed",
      ],
      exclusive: true,
      step: (step, hold) => hold && this.#step(step, hold.interactable),
      cleanUp(step, { interactable }, reason) {
        if (reason === "completed") state.complete(interactable, step.pawn);
        else if (state.presetOf(state.rows.get(interactable)!).cooldownOnCancel) {
          state.startCooldown(interactable);
        }
      },
    });
  }

  /** Who holds it as this peer shows it. The host's word on another pawn beats a prediction. */
  userOf(interactable: InteractableId): PawnId | null {
    const users = this.activity.entries()
      .filter(([, hold]) => hold.interactable === interactable)
      .map(([pawn]) => pawn);
    return users.find((pawn) => pawn !== this.#pawns.own) ?? users[0] ?? null;
  }

  /** How far a pawn's hold has come: by its own count where this peer has that, else by the clock. */
  gaugeOf(pawn: PawnId, row: InteractableRow): number {
    const state = this.#state, held = this.#pawns.seam.read(pawn)?.get(this.#progress).held;
    const ticks = held ?? state.net.tick - row.engagedAt + 1;
    return clamp(ticks / ticksIn(state.presetOf(row).holdTime), 0, 1);
  }

  begin(step: PawnStep, interactable: InteractableId): void {
    const { rows, net } = this.#state;
    step.set(this.#progress, { held: 0, speeding: 0 });
    this.activity.begin(step, { interactable });
    if (step.role === "host") rows.update(interactable, { engagedAt: net.tick });
  }

  /** Why a pawn cannot get at it, by one of the two rules of reach. */
  checkAccess(
    step: PawnStep,
    row: InteractableRow,
    by: "reaches" | "stillReaches",
  ): ReachReason | undefined {
    const { seam } = this.#bodies, { reach, radius } = this.#state.presetOf(row);
    const locate = (body: BodyId) =>
      this.#bodies.get(body)?.suspended
        ? seam.present(body)
        : seam.poseAt(body, this.#targets.seenTick(step));

    const surface = surfaceToward(this.#state.placeOf(row, locate), radius, step.eye);
    return this.#targets[by](step, surface, reach, row.body === null ? [] : [row.body]);
  }

  #step(step: PawnStep, interactable: InteractableId): void {
    const state = this.#state, row = state.rows.get(interactable);
    if (!row) return;

    const { holdTime, speedGrace } = state.presetOf(row), before = step.get(this.#progress);
    const speeding = this.#isSpeeding(step, interactable) ? before.speeding + 1 : 0;
    const byClock = state.net.tick - row.engagedAt + 1;
    const held = step.role === "host"
      ? clamp(before.held + 1, byClock - CLOCK_LEEWAY, byClock + CLOCK_LEEWAY)
      : before.held + 1;
    step.set(this.#progress, { held, speeding });

    const ending = this.checkAccess(step, row, "stillReaches") ??
      (speeding > ticksIn(speedGrace) ? "moved" : undefined) ??
      (held >= ticksIn(holdTime) ? "completed" : undefined);
    if (ending) this.activity.end(step, ending);
  }

  #isSpeeding(step: PawnStep, interactable: InteractableId): boolean {
    const state = this.#state, { log } = state.net, row = state.rows.get(interactable)!;
    const { speedLimit, behaviour: name } = state.presetOf(row), behaviour = state.behaviourOf(row);
    if (speedLimit === null) return false;
    // A pawn's velocity is relative to what it stands on.
    if (!behaviour.speed) return vec.length(step.motion.velocity) > speedLimit + SPEED_ROUNDING;

    const use = state.useOf(interactable, step.pawn);
    const speed = log.guard(`The behaviour "${name}"`, () => behaviour.speed!(use)) ?? NaN;
    if (Number.isFinite(speed)) return speed > speedLimit;

    log.warn(`speed ${name}`, `The behaviour "${name}" gave a speed that is not finite.`);
    return false;
  }
}

/** The point of a ball that is nearest to `viewer`. */
export function surfaceToward(centre: Vec3, radius: number, viewer: Vec3): Vec3 {
  return vec.add(centre, vec.limit(vec.subtract(viewer, centre), radius));
}
