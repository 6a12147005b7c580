// How riders and their ropes act on each other: the rope follows the hand, and a rope that goes
// takes its rides with it.

import type { PawnId, RopeId, Vec3 } from "../../common/mod.ts";
import type { Activity, Pawns, PawnStep } from "../../bridge/mod.ts";
import type { Net } from "../../net/mod.ts";
import type { Ropes } from "../api.ts";
import type { RopeEnd } from "../places.ts";
import type { Grip } from "../seam.ts";
import { NO_GRIPS } from "../simulation/grips.ts";

/** The features that a ride on a rope builds on. */
export interface RideContext {
  /** The first argument of the feature's `setup`. */
  readonly net: Net;
  /** From its second argument, which has it if the feature needs `ropes()`. */
  readonly pawns: Pawns;
  /** Likewise. */
  readonly ropes: Ropes;
}

/** The endings that a rope causes. A ride must list both among its reasons. */
type RopeEnding = "rope-cut" | "anchor-lost";

/** A ride or another activity, as far as its rope needs to know it. */
type Riding<Row> =
  & Pick<Activity<Row, string>, "name" | "field" | "entries">
  & { on(name: "began", listener: () => void): unknown }
  & { end(step: PawnStep, reason: RopeEnding): void };

/** How one kind of ride holds its rope. */
export interface Attachment<Row> {
  /** The rope that a rider is on, or `null` while it has none. */
  ropeOf(pawn: PawnId, row: Row): RopeId | null;
  /** Where the rope is held by a pawn at `position`, with anchors as they were on `tick`. */
  grip(
    pawn: PawnId,
    row: Row,
    position: Vec3,
    tick: number,
  ):
    | Pick<Grip, "at" | "position"> & {
      /** @internal The places that the rope is led by on its way there. */
      readonly via?: readonly Pick<Grip, "at" | "position">[];
    }
    | undefined;
  /** Whether it outlasts a cut at this share of the rope. Default: no. */
  survivesCut?(pawn: PawnId, row: Row, at: number): boolean;
  /** Whether it outlasts the loss of this anchor. Default: no. */
  survivesUntie?(row: Row, end: RopeEnd): boolean;
}

/** Gives each rider a grip on every peer, and on the host ends the rides of a rope that fails. */
export function attachRiders<Row>(
  { net, pawns, ropes }: RideContext,
  ride: Riding<Row>,
  attachment: Attachment<Row>,
): void {
  function drop(rope: RopeId, reason: RopeEnding, survives?: (pawn: PawnId, row: Row) => unknown) {
    for (const [pawn, row] of ride.entries()) {
      if (attachment.ropeOf(pawn, row) !== rope || survives?.(pawn, row)) continue;
      pawns.seam.edit(pawn, (step) => ride.end(step, reason));
    }
  }

  const { survivesCut, survivesUntie } = attachment;
  ropes.seam.hook("before-remove", (rope) => drop(rope, "anchor-lost"));
  ropes.seam.hook("before-untie", (rope, end) => {
    drop(rope, "anchor-lost", (_, row) => survivesUntie?.(row, end));
  });
  ropes.seam.hook("before-cut", (rope, at) => {
    drop(rope, "rope-cut", (pawn, row) => survivesCut?.(pawn, row, at));
  });
  ride.on("began", () => ropes.seam.countRide());

  ropes.seam.grips((moment) => {
    const riders = ride.entries();
    return riders.length > 0 ? gripsOf(riders, moment) : NO_GRIPS;
  });

  function* gripsOf(riders: [PawnId, Row][], moment: "tick" | "drawn"): Iterable<Grip> {
    for (const [pawn, row] of riders) {
      const rope = attachment.ropeOf(pawn, row), state = pawns.seam.read(pawn);
      // An owner is already falling when it has yet to hear why, and must not drag the rope down.
      if (rope === null || !pawns.get(pawn)?.bridge || state?.get(ride) === null) continue;

      const position = moment === "drawn"
        ? pawns.view(pawn)?.position
        : state?.motion.position ?? pawns.seam.positionAt(pawn, net.tick);
      const tick = moment === "drawn" ? net.drawTick : net.tick;
      const grip = position && attachment.grip(pawn, row, position, tick);
      for (const { at, position } of grip ? [...grip.via ?? [], grip] : []) {
        yield { rope, at, position, predicted: state !== undefined && !net.isHost };
      }
    }
  }
}
