// A pawn's cut: one check and one effect, for the host and for the pawn's owner.
//
// The pawn's last few cuts are a part of its state, so they are predicted, and undone by a refusal,
// like the rest of it. The owner draws a gap at each that still lies inside a rope. Once the host's
// cut is shown, that place is the end of a piece, and the gap goes in the same frame.

import type { Part, Pawns, PawnStep } from "../../bridge/mod.ts";
import { clamp, type RopeId } from "../../common/mod.ts";
import { field, type Request } from "../../net/mod.ts";
import type { Targets } from "../../request/mod.ts";
import type { CutReason } from "../places.ts";
import { readShare } from "../editing/arguments.ts";
import type { Cutter } from "./cutter.ts";
import type { Queries } from "../simulation/queries.ts";
import type { Simulation } from "../simulation/simulation.ts";
import type { Place, RopeState } from "../state.ts";

/** How many of a pawn's cuts can be drawn ahead of the host's word. */
const REMEMBERED = 8;

export class CutRequest {
  readonly request: Request<Place, CutReason>;

  readonly #state: RopeState;
  readonly #simulation: Simulation;
  readonly #cutter: Cutter;
  readonly #pawns: Pawns;
  readonly #recent: Part<readonly Place[]>;

  constructor(
    state: RopeState,
    simulation: Simulation,
    queries: Queries,
    cutter: Cutter,
    pawns: Pawns,
    targets: Targets,
  ) {
    this.#state = state;
    this.#simulation = simulation;
    this.#cutter = cutter;
    this.#pawns = pawns;

    const args = { rope: field.id<RopeId>(), at: field.number({ step: 1e-5, min: 0, max: 1 }) };
    this.#recent = pawns.seam.part("cuts", field.list(field.object(args), REMEMBERED));
    this.request = targets.seam.verb("cut", {
      args,
      reasons: [
        "invalid-target",
        "not-cuttable",
        "already-cut",
        "out-of-reach",
        "no-line-of-sight",
      ],
      destructive: true,
      check: (step, { rope, at }) =>
        this.#refusal(step, rope, at) ?? queries.reaches(step, rope, at),
      effect: (step, { rope, at }) => this.#apply(step, rope, at),
      candidates: (ray) =>
        queries.candidates(ray).map(({ rope, at, point }) => ({
          kind: "rope",
          id: rope,
          point,
          args: { rope, at },
        })),
    });
  }

  cutFor(step: PawnStep, rope: RopeId, at: number): CutReason | undefined {
    const refusal = this.#refusal(step, rope, readShare(at, "ropes.seam.cutFor(at)"));
    if (!refusal) this.#apply(step, rope, at);
    return refusal;
  }

  /** The places on a rope at which this player's cuts are not yet shown, in order along it. */
  pendingOn(rope: RopeId): number[] {
    const own = this.#state.net.isHost ? null : this.#pawns.own;
    const recent = own === null ? undefined : this.#pawns.seam.read(own)?.get(this.#recent);
    return recent?.length ? this.#pendingAmong(recent, rope).sort((a, b) => a - b) : [];
  }

  #pendingAmong(recent: readonly Place[], rope: RopeId): number[] {
    return recent.flatMap((asked) => {
      const place = this.#state.trace(asked.rope, asked.at);
      return place?.rope !== rope || this.#isAtOldCut(asked, place) ? [] : [this.#inward(place)];
    });
  }

  #refusal(step: PawnStep, rope: RopeId, at: number): Exclude<CutReason, "no-pawn"> | undefined {
    const state = this.#state, place = state.trace(rope, at);
    if (!place) return state.cuts.has(rope) ? "already-cut" : "invalid-target";
    if (!state.presetOf(place.rope)!.cuttable) return "not-cuttable";
    if (this.#isAtOldCut({ rope, at }, place)) return "already-cut";
    if (state.isTooShortToCut(place.rope) || state.isFull) return "not-cuttable";
    if (step.role === "host") return undefined;

    const margin = this.#marginOf(place.rope), own = this.#inward(place);
    const pending = this.#pendingAmong(step.get(this.#recent), place.rope);
    if (pending.some((other) => Math.abs(other - own) < margin)) return "already-cut";
  }

  #apply(step: PawnStep, rope: RopeId, at: number): void {
    // Kept as it will be made, or it would stay inside a piece, and open again as that is paid out.
    const place = this.#state.trace(rope, at)!;
    const made = { rope, at: place.rope === rope ? this.#inward(place) : at };
    step.set(this.#recent, [...step.get(this.#recent), made].slice(-REMEMBERED));
    if (step.role !== "host") return;

    this.#cutter.cut(this.#simulation.strands.get(place.rope)!, place.at, step.pawn, false);
  }

  /** Whether a place on a rope that has since been cut leaves no room for a piece of its own. */
  #isAtOldCut(asked: Place, now: Place): boolean {
    if (asked.rope === now.rope) return false;
    const margin = this.#marginOf(now.rope) * 1.01;
    return now.at < margin || now.at > 1 - margin;
  }

  /** The nearest place that leaves both pieces long enough. */
  #inward({ rope, at }: Place): number {
    const margin = Math.min(this.#marginOf(rope), 0.5);
    return clamp(at, margin, 1 - margin);
  }

  /** The shortest piece, as a share of a rope's length. */
  #marginOf(rope: RopeId): number {
    return this.#state.presetOf(rope)!.minLength / this.#state.lengthOf(rope);
  }
}
