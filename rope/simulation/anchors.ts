// Where anchors are. There are three answers: the one that all peers share, the one that this peer
// simulates with, and the one that it draws.

import type { Pawns } from "../../bridge/mod.ts";
import { type BodyId, type Pose, pose, type RopeId, vec, type Vec3 } from "../../common/mod.ts";
import type { Bodies } from "../../physics/mod.ts";
import type { Anchor, RopeEnd } from "../places.ts";
import { anchorOf, type KnotId, type Stop } from "../path/stops.ts";
import type { RopeState, TiedEnd } from "../state.ts";

export class Anchors {
  readonly #state: RopeState;
  readonly #bodies: Bodies;
  readonly #pawns: Pawns;
  /** The knots that this peer moves, which is all on the host and none elsewhere. */
  readonly #knots: ReadonlyMap<KnotId, { position: Vec3 }>;

  constructor(
    state: RopeState,
    bodies: Bodies,
    pawns: Pawns,
    knots: ReadonlyMap<KnotId, { position: Vec3 }>,
  ) {
    this.#knots = knots;
    this.#state = state;
    this.#bodies = bodies;
    this.#pawns = pawns;
  }

  /** Tells of each body or knot that moves, changes or goes. */
  watchBodies(notice: (body: BodyId, tick: number) => void): void {
    this.#bodies.seam.watch(notice);
    this.#state.knotPlaces.watch(notice);
  }

  /** On a recent tick, rounded as every peer has it. */
  shared(rope: RopeId, end: RopeEnd, anchor: TiedEnd, tick: number): Vec3 | undefined {
    switch (anchor.kind) {
      case "free":
        return undefined;
      case "world":
        return anchor.point;
      case "body":
        return within(this.#bodies.seam.poseAt(anchor.body, tick), anchor.point);
      case "pawn":
        return this.#pawns.seam.positionAt(anchor.pawn, tick, anchor.socket);
      case "moving":
        return this.#state.movingEnds[end].at(rope, tick);
      case "rope":
        return this.#state.knotPlaces.at(anchor.knot, tick);
    }
  }

  /** As this tick leaves it on this peer. */
  simulated(rope: RopeId, end: RopeEnd, anchor: TiedEnd): Vec3 | undefined {
    if (anchor.kind !== "moving") return this.locate(anchor);
    return this.#state.movingEnds[end].at(rope, this.#state.now);
  }

  /** The same, for an anchor that says where it is without a rope: any but a moving point. */
  locate(anchor: TiedEnd): Vec3 | undefined {
    if (anchor.kind === "world") return anchor.point;
    if (anchor.kind === "body") return within(this.#bodies.seam.present(anchor.body), anchor.point);
    if (anchor.kind === "rope") return this.#knot(anchor.knot);
    if (anchor.kind !== "pawn") return undefined;

    const { seam } = this.#pawns, { pawn, socket } = anchor;
    const reading = seam.read(pawn);
    if (reading) return reading.socket(socket);

    const seen = seam.positionAt(pawn, this.#state.now, socket);
    return seen && vec.add(seen, seam.shiftOf(pawn));
  }

  stop(stop: Stop): Vec3 | undefined {
    return stop.kind === "knot" ? this.#knot(stop.knot) : this.locate(anchorOf(stop));
  }

  drawn(rope: RopeId, end: RopeEnd, anchor: TiedEnd): Vec3 | undefined {
    switch (anchor.kind) {
      case "free":
        return undefined;
      case "world":
        return anchor.point;
      case "body":
        return within(this.#bodies.pose(anchor.body), anchor.point);
      case "pawn":
        return this.#pawns.socket(anchor.pawn, anchor.socket);
      case "moving":
        return this.#state.movingEnds[end].drawn(rope);
      case "rope":
        return this.#state.knotPlaces.drawn(anchor.knot);
    }
  }

  /** Where a point that this peer simulates with a body or a knot is drawn. */
  drawnWith(mover: BodyId, point: Vec3): Vec3 {
    const { knotPlaces } = this.#state, now = this.#bodies.seam.present(mover);
    return now
      ? within(this.#bodies.pose(mover), pose.toLocal(now, point)) ?? point
      : knotPlaces.drawn(mover) ?? point;
  }

  /** Whether it is a body that is out of the simulation, and is wherever a feature puts it. */
  isCarried(anchor: Anchor): boolean {
    return anchor.kind === "body" && this.#bodies.get(anchor.body)?.suspended === true;
  }

  /** Whether this client has it ahead of the host: its pawn, one drawn ahead, or a body that it moves. */
  isPredicted(anchor: Anchor): boolean {
    if (anchor.kind === "body") {
      return !this.#state.net.isHost && this.#bodies.seam.isSimulated(anchor.body);
    }
    if (anchor.kind !== "pawn") return false;
    return anchor.pawn === this.#pawns.own || vec.length(this.#pawns.seam.shiftOf(anchor.pawn)) > 0;
  }

  #knot(knot: KnotId): Vec3 | undefined {
    return this.#knots.get(knot)?.position ?? this.#state.knotPlaces.at(knot, this.#state.now);
  }
}

function within(frame: Pose | undefined, point: Vec3): Vec3 | undefined {
  return frame && pose.toWorld(frame, point);
}
