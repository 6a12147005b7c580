// Hanging from a swing rope. The host and the pawn's owner share it.

import { type BodyId, clamp, type PawnId, type RopeId, vec, type Vec3 } from "../../common/mod.ts";
import type { PawnReading, PawnStep, Ride } from "../../bridge/mod.ts";
import { field } from "../../net/mod.ts";
import { fixedBend } from "../path/bend.ts";
import { lengthOfRoute } from "../path/polyline.ts";
import type { RopeEnd } from "../places.ts";
import { attachRiders, canBear, handAt, riderRefusal } from "../riding/mod.ts";
import type { Swing, SwingPreset, TakeHoldReason } from "./api.ts";
import type { SwingContext } from "./context.ts";
import {
  hang,
  type HangEnding,
  hangFields,
  type HangState,
  startHanging,
  type Tether,
} from "./hanging.ts";
import { MOST_WRAPS } from "./wraps.ts";

/** Metres that a pawn climbs before every peer is told. They need it only while the rope is slack. */
const CLIMB_STEP = 0.25;

/** What every peer knows of a pawn on a rope. */
interface HoldRow {
  /** The rope that it took hold of. It tells one hold from another, since a cut changes `rope`. */
  readonly taken: RopeId;
  readonly rope: RopeId;
  readonly preset: string;
  /** The end that it hangs from. */
  readonly end: RopeEnd;
  /** Metres from that end to its hand, to within a `CLIMB_STEP`. */
  readonly length: number;
}

/** The ride on a swing rope: its rules, and what it does about cuts. */
export class RopeHold {
  readonly ride: Ride<HoldRow, HangState, HangEnding>;

  readonly #context: SwingContext;

  constructor(context: SwingContext) {
    const { pawns, ropes, presets } = this.#context = context;

    this.ride = pawns.seam.ride("swing", {
      row: {
        taken: field.id<RopeId>(),
        rope: field.id<RopeId>(),
        preset: field.choice([...presets.keys(), ""]),
        end: field.choice(["from", "to"]),
        length: field.number({ step: 1 / 64, min: 0, max: 1000 }),
      },
      state: hangFields(),
      reasons: ["requested", "stuck", "rope-cut", "anchor-lost"],
      same: (a, b) => a.taken === b.taken,
      busiesHands: (row) => row !== null && !this.presetOf(row).freeHands,
      step: (step, row, state) => this.#advance(step, row, state),
      cleanUp: (step) => context.wraps.tell(step.pawn, []),
    });

    attachRiders(context, this.ride, {
      ropeOf: (_, row) => row.rope,
      grip: (pawn, row, position, tick) => this.#grip(pawn, row, position, tick),
      survivesUntie: (row, end) => end !== row.end,
      survivesCut: (pawn, row, at) =>
        shareFrom(row.end, at) * ropes.get(row.rope)!.length >= this.#lengthOf(pawn, row),
    });
    ropes.seam.hook("after-cut", (parent, pieces) => {
      for (const [pawn, row] of this.ride.entries()) {
        if (row.rope !== parent) continue;
        const rope = pieces[row.end === "from" ? 0 : 1];
        pawns.seam.edit(pawn, (step) => this.ride.amend(step, { ...row, rope }));
      }
    });
  }

  presetOf(row: HoldRow): SwingPreset {
    return this.#context.presets.get(row.preset)!;
  }

  /** The place on this peer's copy of a rope that is nearest to a pawn's hand, or 0 if there is none. */
  nearestPlace(pawn: PawnReading | undefined, rope: RopeId): number {
    const { ropes, presets } = this.#context, preset = presets.get(ropes.get(rope)?.preset ?? "");
    if (!pawn || !preset) return 0;

    const only = (other: RopeId) => other === rope;
    return ropes.nearestToPoint(handAt(pawn.motion.position, preset), { only })?.at ?? 0;
  }

  /** Why a pawn cannot take hold of a rope. Reach and sight are not looked at. */
  refusal(step: PawnStep, rope: RopeId): Exclude<TakeHoldReason, "no-pawn"> | undefined {
    const { ropes, presets } = this.#context, info = ropes.get(rope);
    if (!info) return "invalid-target";
    if (info.mode !== "swing") return "wrong-preset";
    if (!this.#top(step, rope)) return "invalid-anchor";
    return riderRefusal(step, presets.get(info.preset)!);
  }

  take(step: PawnStep, rope: RopeId, at: number): void {
    const { ropes, presets } = this.#context, { preset, length: whole } = ropes.get(rope)!;
    const { end, anchor } = this.#top(step, rope)!;

    const held = shareFrom(end, at) * whole,
      hand = handAt(step.motion.position, presets.get(preset)!);
    const above = this.#stopsAbove(rope, end, anchor, held);

    // A pawn that reaches out for the rope is not jerked in: its hand slides down instead.
    const length = Math.min(Math.max(held, lengthOfRoute([anchor, ...above, hand])), whole);
    const state = startHanging(anchor, length, above.map(fixedBend));
    this.ride.begin(step, { taken: rope, rope, preset, end, length }, state);
  }

  describe(pawn: PawnId, row: HoldRow): Swing | undefined {
    const { net, pawns, ropes } = this.#context, { rope, preset, end } = row;
    const view = pawns.view(pawn), anchor = ropes.seam.anchorAt(rope, end, net.drawTick);
    if (!view || !anchor) return undefined;

    const hand = handAt(view.position, this.presetOf(row));
    return {
      pawn,
      kind: "rope",
      preset,
      rope,
      body: this.#bodyOf(row),
      anchor: vec.copy(anchor),
      hand,
    };
  }

  #tether(step: PawnStep, row: HoldRow, state: HangState): Tether {
    const { seam } = this.#context.ropes, { rope, end } = row, preset = this.presetOf(row);
    return {
      preset,
      rope,
      line: { preset: row.preset, body: this.#bodyOf(row) },
      maxLength: seam.lengthAt(rope, step.viewTick) ?? state.length,
      reelSpeed: preset.climbSpeed,
      anchorAt: (tick) => seam.anchorAt(rope, end, tick),
    };
  }

  #advance(step: PawnStep, row: HoldRow, state: HangState): HangState {
    const next = hang(this.#context, this.ride, step, this.#tether(step, row, state), state);
    const { length } = next;
    if (Math.abs(length - row.length) >= CLIMB_STEP) this.ride.amend(step, { ...row, length });
    return next;
  }

  /** The end that a rope hangs from: the higher, if both are tied. */
  #top(step: PawnStep, rope: RopeId): { end: RopeEnd; anchor: Vec3 } | undefined {
    const { ropes } = this.#context, info = ropes.get(rope)!;
    const tied = (["from", "to"] as const).flatMap((end) => {
      const anchor = ropes.seam.anchorAt(rope, end, step.viewTick);
      return anchor && canBear(info[end], step.pawn) ? [{ end, anchor }] : [];
    });
    return tied.sort((a, b) => b.anchor.y - a.anchor.y)[0];
  }

  /** The fixed pulleys and pins that a rope passes in its first metres from an end. */
  #stopsAbove(rope: RopeId, end: RopeEnd, anchor: Vec3, metres: number): Vec3[] {
    const stops = this.#context.ropes.seam.stopsOf(rope);
    const points = (end === "from" ? stops : stops.toReversed())
      .flatMap((stop) => stop.kind !== "knot" && stop.body === null ? [stop.point] : []);
    return points.slice(0, MOST_WRAPS)
      .filter((_, index) => lengthOfRoute([anchor, ...points.slice(0, index + 1)]) < metres);
  }

  #grip(pawn: PawnId, row: HoldRow, position: Vec3, tick: number) {
    const { ropes } = this.#context, anchor = ropes.seam.anchorAt(row.rope, row.end, tick);
    if (!anchor) return undefined;

    const { pawns, wraps } = this.#context, hand = handAt(position, this.presetOf(row));
    const bends = pawns.seam.read(pawn)?.get(this.ride.state)?.bends ?? wraps.told(pawn);
    const line = { preset: row.preset, body: this.#bodyOf(row) };
    const traced = wraps.trace(line, { from: anchor, to: hand, bends }, tick);

    const placeAt = (metres: number) =>
      shareFrom(row.end, clamp(metres / ropes.get(row.rope)!.length, 0, 1));
    return {
      at: placeAt(Math.max(traced.metres, this.#lengthOf(pawn, row))),
      position: hand,
      via: traced.bends.map(({ metres, position }) => ({ at: placeAt(metres), position })),
    };
  }

  /** The metres of rope above a pawn's hand, or on a peer that only watches, the least they can be. */
  #lengthOf(pawn: PawnId, row: HoldRow): number {
    const state = this.#context.pawns.seam.read(pawn)?.get(this.ride.state);
    return state?.length ?? row.length - CLIMB_STEP;
  }

  #bodyOf({ rope, end }: HoldRow): BodyId | null {
    const tie = this.#context.ropes.get(rope)?.[end];
    return tie?.kind === "body" ? tie.body : null;
  }
}

/** Turns a share of a rope counted from `from` into one counted from `end`, or back. */
function shareFrom(end: RopeEnd, at: number): number {
  return end === "from" ? at : 1 - at;
}
