// On the host: the one way that a rope becomes two, for a request, a call or a tear.

import {
  clamp,
  type PawnId,
  readOptions,
  type RopeId,
  RopekitError,
  rule,
} from "../../common/mod.ts";
import { readShare } from "../editing/arguments.ts";
import type { Commands } from "../editing/commands.ts";
import { SHORTEST_ROPE } from "../settings.ts";
import { ENDS, knotsOf, SPARE_CUTS } from "../state.ts";
import type { Strand } from "../simulation/strand.ts";
import type { HostParts } from "../editing/cleanup.ts";

type Pieces = readonly [RopeId, RopeId];

export class Cutter {
  readonly #parts: HostParts;
  readonly #commands: Commands;

  constructor(parts: HostParts, commands: Commands) {
    this.#parts = parts;
    this.#commands = commands;
  }

  /** The host's direct call. */
  call(rope: RopeId, place: unknown): Pieces {
    const { state, pawns } = this.#parts;
    const strand = this.#commands.require("ropes.host.cut", rope, "ropes.cut()");
    const rules = { at: readShare, by: rule.nullable(rule.id<PawnId>()) };
    const { at, by } = readOptions("ropes.host.cut", rules, place);

    if (by !== null && !pawns.get(by)) {
      throw new RopekitError("stale-id", `ropes.host.cut.by: there is no pawn ${by}.`);
    }
    if (this.#commands.beingCut.has(rope)) {
      throw new RopekitError("wrong-state", `ropes.host.cut: rope ${rope} is being cut already.`);
    }
    if (state.isTooShortToCut(rope)) {
      const message = `ropes.host.cut: rope ${rope} is ${state.lengthOf(rope)} m long, ` +
        `and each piece needs its preset's minLength of ${strand.preset.minLength} m.`;
      throw new RopekitError("wrong-state", message);
    }
    if (state.isFull) {
      const message = `There are ${state.mostPieces} ropes and pieces already, twice maxRopes.`;
      throw new RopekitError("limit", message);
    }
    return this.cut(strand, at, by, false);
  }

  /** Tears the ropes that the last tick strained too far. */
  tear(): void {
    const { state, simulation, tearing } = this.#parts;
    for (const strand of simulation.busy) {
      const at = tearing.judge(strand);
      if (at === undefined) continue;

      if (!state.isTooShortToCut(strand.id) && !state.isFull) this.cut(strand, at, null, true);
      else this.#commands.untie(strand.id, strand.row.to.kind === "free" ? "from" : "to", "torn");
    }
  }

  cut(parent: Strand, wanted: number, by: PawnId | null, torn: boolean): Pieces {
    const { state, simulation, publisher, tearing } = this.#parts, { net, rows } = state;
    const { hooks, beingCut, rigging } = this.#commands, rope = parent.id;
    const margin = Math.min(parent.preset.minLength / state.lengthOf(rope), 0.5);
    const at = Math.round(clamp(wanted, margin, 1 - margin) * 1e6) / 1e6;

    beingCut.set(rope, false);
    for (const hook of hooks["before-cut"]) net.log.guard("A hook on ropes", () => hook(rope, at));
    const isUnwanted = beingCut.get(rope);
    beingCut.delete(rope);

    const pieces: Pieces = [net.newId(), net.newId()], length = state.lengthOf(rope);
    const layout = rigging.layoutOf(parent), knots = knotsOf(parent.row);
    const cut = { first: pieces[0], second: pieces[1], at };
    state.wasCut.emit({ rope, ...cut, point: parent.pointAt(at), by, torn });
    // The mirror of this table splits the strand, here as on every client.
    state.cuts.set(rope, cut);

    ENDS.forEach((end, side) => {
      const piece = simulation.strands.get(pieces[side])!;
      rows.set(piece.id, state.withLifetime(piece.row));
      state.lengths.rest(piece.id, Math.max(SHORTEST_ROPE, length * (side ? 1 - at : at)));
      if (piece.row[end].kind === "moving") {
        state.movingEnds[end].rest(piece.id, state.movingEnds[end].sample(rope)!.value);
      }
      rigging.handOn(piece, layout, side ? at : 0, side ? 1 : at);
      // A piece keeps the stretch or the kink that tore its parent, and needs time to lose it.
      tearing.spare(piece);
      publisher.place(piece);
    });
    rows.remove(rope);
    rigging.loosen(knots);
    this.#forgetOldCuts();

    for (const hook of hooks["after-cut"]) {
      net.log.guard("A hook on ropes", () => hook(rope, pieces, at));
    }
    for (const piece of pieces) if (isUnwanted && rows.has(piece)) this.#commands.remove(piece);
    return pieces;
  }

  #forgetOldCuts(): void {
    const { cuts, rows, mostCuts } = this.#parts.state;
    if (cuts.size <= SPARE_CUTS) return;

    // Newest first, so that a cut's pieces are judged before it is.
    const leading = new Set<RopeId>(),
      leads = (piece: RopeId) => rows.has(piece) || leading.has(piece);
    [...cuts].reverse().forEach(([rope, { first, second }], age) => {
      if (age < mostCuts && (leads(first) || leads(second))) leading.add(rope);
      else if (age >= SPARE_CUTS) cuts.remove(rope);
    });
  }
}
