// A rope in hand. One pawn has the end, which is tied to it for the while; others may help it.

import type { Activity, PawnStep } from "../../../bridge/mod.ts";
import { type PawnId, type RopeId, vec } from "../../../common/mod.ts";
import { field } from "../../../net/mod.ts";
import type { RopeEnd } from "../../places.ts";
import { ENDS, placeOf } from "../../state.ts";
import type { HaulEnding, RopeInHand } from "../api.ts";
import type { HaulContext } from "../context.ts";
import { type Destination, type Ends, HOLDING_SOCKET } from "./ends.ts";

/** In m: how much farther than its reach a helper may stray from the rope. */
const STRAY = 1;

/** What every peer knows of a pawn with a rope in hand. */
interface HoldRow {
  /** The rope that it took. It tells one hold from another, since a cut changes `rope`. */
  readonly taken: RopeId;
  readonly rope: RopeId;
  readonly end: RopeEnd;
  readonly helping: boolean;
}

type Ending = Exclude<HaulEnding, "owner-lost" | "undone">;

export class Hands {
  readonly hold: Activity<HoldRow, Ending>;

  readonly #context: HaulContext;
  readonly #ends: Ends;

  constructor(context: HaulContext, ends: Ends) {
    const { pawns, ropes } = this.#context = context, rope = field.id<RopeId>();
    this.#ends = ends;

    this.hold = pawns.seam.activity("rope in hand", {
      row: { taken: rope, rope, end: field.choice(["from", "to"]), helping: field.boolean() },
      reasons: ["requested", "tied", "taken-away", "rope-removed", "out-of-reach", "teleported"],
      same: (a, b) => a.taken === b.taken && a.end === b.end,
      laden: (row) => row !== null,
      cleanUp: (_, row, reason) => this.#handOn(row, reason),
    });

    pawns.seam.hook("teleported", (pawn) => this.#end(pawn, "teleported"));
    ropes.seam.hook("before-remove", (rope) => this.#endAll(rope, ENDS, "rope-removed"));
    ropes.seam.hook("before-untie", (rope, end) => {
      if (!ends.isRigging) this.#endAll(rope, [end], "taken-away");
    });
    ropes.seam.hook("after-cut", (parent, pieces) => {
      for (const [pawn, row] of this.#on(parent, ENDS)) {
        const rope = pieces[placeOf(row.end)];
        pawns.seam.edit(pawn, (step) => this.hold.amend(step, { ...row, rope }));
      }
    });
    ropes.seam.grips((moment) => this.#predictedGrips(moment));
  }

  /** The pawn that has an end. */
  leaderOn(rope: RopeId, end: RopeEnd): PawnId | undefined {
    return this.#on(rope, [end]).find(([, row]) => !row.helping)?.[0];
  }

  helpersOn(rope: RopeId, end: RopeEnd): PawnId[] {
    return this.#on(rope, [end]).filter(([, row]) => row.helping).map(([pawn]) => pawn);
  }

  describe(pawn: PawnId, { rope, end, helping }: HoldRow): RopeInHand {
    return { pawn, rope, end, helping, coiled: this.#ends.at(rope, end).coil };
  }

  take(step: PawnStep, rope: RopeId, end: RopeEnd): void {
    const { pawn } = step, helping = (this.leaderOn(rope, end) ?? pawn) !== pawn;
    this.hold.begin(step, { taken: rope, rope, end, helping });
    if (step.role === "host" && !helping) this.#ends.pass(rope, end, { kind: "pawn", pawn });
  }

  tie(step: PawnStep, knot: Destination): void {
    const { rope, end } = step.get(this.hold)!;
    this.hold.end(step, "tied");
    if (step.role !== "host") return;

    this.#endAll(rope, [end], "tied");
    this.#ends.pass(rope, end, knot);
  }

  /** On the host: ends the help of those whom the rope has left behind. */
  tick(): void {
    const { pawns, ropes } = this.#context;
    for (const [pawn, { rope, helping }] of this.hold.entries()) {
      if (!helping) continue;
      const hand = pawns.seam.read(pawn)!.socket(HOLDING_SOCKET);
      const filter = {
        within: (ropes.seam.presetOf(rope)?.reach ?? 0) + STRAY,
        only: (other: RopeId) => other === rope,
      };
      if (!ropes.nearestToPoint(hand, filter)) this.#end(pawn, "out-of-reach");
    }
  }

  /** On the host: gives an end that its pawn has let go of to a helper, or else drops it. */
  #handOn({ rope, end, helping }: HoldRow, reason: HaulEnding): void {
    if (helping || reason === "tied" || reason === "taken-away" || reason === "rope-removed") {
      return;
    }

    const [heir] = this.helpersOn(rope, end);
    if (heir === undefined) return this.#ends.free(rope, end);
    this.#context.pawns.seam.edit(heir, (step) => {
      this.hold.amend(step, { ...step.get(this.hold)!, helping: false });
    });
    this.#ends.pass(rope, end, { kind: "pawn", pawn: heir });
  }

  /** Brings a free end to this player's hand without waiting for the host to tie it there. */
  *#predictedGrips(moment: "tick" | "drawn") {
    const { net, pawns, ropes } = this.#context, { own } = pawns;
    const row = net.isHost || own === null ? undefined : this.hold.current(own);
    if (own === null || !row || ropes.get(row.rope)?.[row.end].kind !== "free") return;

    const hand = pawns.socket(own, HOLDING_SOCKET), here = ropes.seam.tautPath(row.rope)?.[row.end];
    if (!hand || !here) return;
    const stride = moment === "tick" ? 0.25 : 0.1;
    const position = vec.add(here, vec.limit(vec.subtract(hand, here), stride));
    yield { rope: row.rope, at: placeOf(row.end), position, predicted: true };
  }

  #on(rope: RopeId, ends: readonly RopeEnd[]): [PawnId, HoldRow][] {
    return this.hold.entries().filter(([, row]) => row.rope === rope && ends.includes(row.end));
  }

  #endAll(rope: RopeId, ends: readonly RopeEnd[], reason: Ending): void {
    for (const [pawn] of this.#on(rope, ends)) this.#end(pawn, reason);
  }

  #end(pawn: PawnId, reason: Ending): void {
    this.#context.pawns.seam.edit(pawn, (step) => this.hold.end(step, reason));
  }
}
