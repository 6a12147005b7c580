// What a pawn may ask to do with a rope's end. The host and the pawn's owner share the checks.

import type { PawnReading, PawnStep } from "../../../bridge/mod.ts";
import { pose, type RopeId, vec, type Vec3 } from "../../../common/mod.ts";
import { field, type Request } from "../../../net/mod.ts";
import type { Ray } from "../../../request/mod.ts";
import type { RopeEnd } from "../../places.ts";
import { ENDS, placeOf } from "../../state.ts";
import type { TakeRopeReason, TieReason, UntieReason } from "../api.ts";
import type { HaulContext } from "../context.ts";
import { type Destination, type Ends, HOLDING_SOCKET } from "./ends.ts";
import type { Hands } from "./hands.ts";

/** In m: how far a knot stands off its surface, so that its rope starts in the open. */
const STAND_OFF = 0.03;

/** In m: how much too short a rope may be for its end to be brought to a hand, or to a knot. */
const ARM = 1.2, TUG = 0.25;

const TAKE_REASONS = [
  "invalid-target",
  "wrong-preset",
  "invalid-anchor",
  "already-held",
  "already-riding",
  "out-of-reach",
  "no-line-of-sight",
] as const;

type TakeRefusal = typeof TAKE_REASONS[number];
type Which = { readonly rope: RopeId; readonly end: RopeEnd };
type Nothing = Record<never, never>;

export class HandRequests {
  readonly take: Request<Which & { readonly at: number }, TakeRopeReason>;
  readonly untie: Request<Which, UntieReason>;
  readonly tie: Request<Nothing, TieReason>;
  readonly letGo: Request<Nothing, "no-pawn" | "not-holding">;

  readonly #context: HaulContext;
  readonly #hands: Hands;
  readonly #ends: Ends;

  constructor(context: HaulContext, hands: Hands, ends: Ends) {
    const { ropes, targets: { seam } } = this.#context = context, { hold } = hands;
    const which = { rope: field.id<RopeId>(), end: field.choice(["from", "to"]) };
    this.#hands = hands;
    this.#ends = ends;

    this.take = seam.verb("take-rope", {
      args: { ...which, at: field.number({ step: 2 ** -12, min: 0, max: 1 }) },
      reasons: TAKE_REASONS,
      check: (step, { rope, end, at }) =>
        this.takeRefusal(step, rope, end) ??
          (hands.leaderOn(rope, end) === undefined
            ? this.#reachRefusal(step, rope, end)
            : step.role === "replay"
            ? undefined
            : ropes.seam.reaches(step, rope, at)),
      effect: (step, { rope, end }) => hands.take(step, rope, end),
      candidates: (ray, pawn) =>
        ropes.seam.candidates(ray).map(({ rope, point }) => (
          { kind: "rope", id: rope, point, args: this.takeArguments(pawn, rope) }
        )),
    });

    this.untie = seam.verb("untie", {
      args: which,
      reasons: [...TAKE_REASONS, "not-usable"],
      check: (step, { rope, end }) =>
        this.#handsRefusal(step, rope) ?? this.#knotRefusal(step, rope, end) ??
          this.#reachRefusal(step, rope, end),
      effect: (step, { rope, end }) => hands.take(step, rope, end),
      candidates: (ray, pawn) =>
        ropes.seam.candidates(ray).map(({ rope, point }) => (
          { kind: "rope", id: rope, point, args: this.untieArguments(pawn, rope) }
        )),
    });

    this.tie = seam.verb("tie", {
      args: {},
      reasons: ["not-holding", "out-of-reach", "invalid-anchor"],
      check: (step) => {
        const knot = this.#aim(step);
        return typeof knot === "string" ? knot : undefined;
      },
      effect: (step) => {
        const knot = this.#aim(step);
        if (typeof knot !== "string") hands.tie(step, knot);
      },
      candidates: (ray, pawn) => this.#surfaces(ray, pawn),
    });

    this.letGo = seam.verb("drop-rope", {
      args: {},
      reasons: ["not-holding"],
      lettingGo: true,
      check: (step) => step.get(hold) ? undefined : "not-holding",
      effect: (step) => hold.end(step, "requested"),
      candidates(_, pawn) {
        const id = pawn.get(hold)?.rope, point = pawn.socket(HOLDING_SOCKET);
        return id === undefined ? [] : [{ kind: "rope", id, point, args: {}, fallback: true }];
      },
    });
  }

  /** Why a pawn cannot take an end, or help with it. Reach and sight are not looked at. */
  takeRefusal(step: PawnStep, rope: RopeId, end: RopeEnd): TakeRefusal | undefined {
    return this.#handsRefusal(step, rope) ??
      (this.#isTakeable(rope, end) ? undefined : "invalid-anchor");
  }

  takeArguments(pawn: PawnReading | undefined, rope: RopeId, end?: RopeEnd) {
    const only = (other: RopeId) => other === rope, { ropes } = this.#context;
    const at = pawn && ropes.nearestToPoint(pawn.socket(HOLDING_SOCKET), { only })?.at;
    end ??= this.#nearest(pawn, rope, (end) => this.#isTakeable(rope, end));
    return { rope, end, at: at ?? 0 };
  }

  untieArguments(pawn: PawnReading | undefined, rope: RopeId, end?: RopeEnd): Which {
    return { rope, end: end ?? this.#nearest(pawn, rope, (end) => this.#isKnot(rope, end)) };
  }

  #handsRefusal(step: PawnStep, rope: RopeId): TakeRefusal | undefined {
    const info = this.#context.ropes.get(rope);
    if (!info) return "invalid-target";
    if (info.mode !== "plain") return "wrong-preset";
    if (step.isLaden) return "already-held";
    if (step.handsBusy) return "already-riding";
  }

  #knotRefusal(step: PawnStep, rope: RopeId, end: RopeEnd) {
    const { net, ropes, settings: { mayUntie } } = this.#context;
    if (step.role === "replay") return undefined;
    if (!this.#isKnot(rope, end)) return "invalid-anchor";

    const { tiedByPawn } = this.#ends.at(rope, end);
    const knot = { pawn: step.pawn, rope, info: ropes.get(rope)!, end, tiedByPawn };
    const isAllowed = typeof mayUntie === "function"
      ? net.log.guard("hauling().mayUntie", () => mayUntie(knot))
      : mayUntie === true || (mayUntie === "own-knots" && tiedByPawn);
    return isAllowed ? undefined : "not-usable";
  }

  #reachRefusal(step: PawnStep, rope: RopeId, end: RopeEnd): TakeRefusal | undefined {
    // By the time of a replay, the pawn's own hand has taken the end away from where it was.
    if (step.role === "replay") return undefined;
    return this.#context.ropes.seam.reaches(step, rope, placeOf(end)) ??
      (this.#spans(step, { rope, end }, step.socket(HOLDING_SOCKET), ARM)
        ? undefined
        : "out-of-reach");
  }

  /** The knot that the pawn would tie where it looks, with bodies as its player saw them. */
  #aim(step: PawnStep): Destination | Exclude<TieReason, "no-pawn"> {
    const { bodies, ropes, targets } = this.#context, row = step.get(this.#hands.hold);
    const preset = row && ropes.seam.presetOf(row.rope);
    if (!row || !preset || row.helping) return "not-holding";

    const reach = preset.reach + targets.seam.slack(step);
    const hit = step.world.raycast(step.eye, vec.addScaled(step.eye, step.direction, reach));
    if (!hit) return "out-of-reach";

    const point = vec.addScaled(hit.point, hit.normal, STAND_OFF), { body } = hit;
    if (step.role !== "replay" && !this.#spans(step, row, point, TUG)) return "out-of-reach";
    if (body === null) return { kind: "world", point };

    const frame = bodies.seam.poseAt(body, step.viewTick);
    return frame ? { kind: "body", body, point: pose.toLocal(frame, point) } : "invalid-anchor";
  }

  #surfaces({ origin, direction }: Ray, pawn: PawnReading) {
    const { physics, ropes } = this.#context, rope = pawn.get(this.#hands.hold)?.rope;
    const reach = rope === undefined ? undefined : ropes.seam.presetOf(rope)?.reach;
    const hit = reach && physics.raycast(origin, vec.addScaled(origin, direction, reach));
    if (!hit || rope === undefined) return [];

    const thing = hit.body === null ? { kind: "rope", id: rope } : { kind: "body", id: hit.body };
    return [{ ...thing, point: hit.point, args: {} }];
  }

  /** Whether there is rope enough for an end to be brought to a point. */
  #spans(step: PawnStep, { rope, end }: Which, point: Vec3, allowance: number): boolean {
    const tolerance = this.#context.targets.seam.slack(step);
    return this.#ends.shortfall(rope, end, point) <= allowance + tolerance;
  }

  #isTakeable(rope: RopeId, end: RopeEnd): boolean {
    return this.#context.ropes.get(rope)?.[end]?.kind === "free" ||
      this.#hands.leaderOn(rope, end) !== undefined;
  }

  #isKnot(rope: RopeId, end: RopeEnd): boolean {
    const kind = this.#context.ropes.get(rope)?.[end].kind;
    return kind === "world" || kind === "body";
  }

  /** The nearer to a pawn of the ends that suit, or if neither does, any. */
  #nearest(pawn: PawnReading | undefined, rope: RopeId, suits: (end: RopeEnd) => boolean): RopeEnd {
    const path = this.#context.ropes.seam.tautPath(rope), suited = ENDS.filter(suits);
    if (suited.length < 2 || !path || !pawn) return suited[0] ?? "to";

    const { position } = pawn.motion;
    return vec.distance(path.from, position) < vec.distance(path.to, position) ? "from" : "to";
  }
}
