// Where anchors are. There are three answers: the one that all peers share, the one that this peer
// simulates with, and the one that it draws.

import type { Pawns } from "../../bridge/mod.ts";
import { type BodyId, type Pose, pose, type RopeId, type Vec3 } from "../../common/mod.ts";
import type { Bodies } from "../../physics/mod.ts";
import type { Anchor } from "../api.ts";
import type { RopeEnd } from "../places.ts";
import type { RopeState } from "../state.ts";

export class Anchors {
  readonly #state: RopeState;
  readonly #bodies: Bodies;
  readonly #pawns: Pawns;

  constructor(state: RopeState, bodies: Bodies, pawns: Pawns) {
    this.#state = state;
    this.#bodies = bodies;
    this.#pawns = pawns;
  }

  /** Tells of each body that moves, changes or goes. */
  watchBodies(notice: (body: BodyId, tick: number) => void): void {
    this.#bodies.seam.watch(notice);
  }

  /** On a recent tick, rounded as every peer has it. */
  shared(rope: RopeId, end: RopeEnd, anchor: Anchor, tick: number): Vec3 | undefined {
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
    }
  }

  /** As this tick leaves it on this peer. */
  simulated(rope: RopeId, end: RopeEnd, anchor: Anchor): Vec3 | undefined {
    if (anchor.kind !== "moving") return this.locate(anchor);
    return this.#state.movingEnds[end].at(rope, this.#state.now);
  }

  /** The same, for an anchor that says where it is without a rope: any but a moving point. */
  locate(anchor: Anchor): Vec3 | undefined {
    if (anchor.kind === "world") return anchor.point;
    if (anchor.kind === "body") {
      const bodies = this.#bodies, { body, point } = anchor;
      return within(this.isCarried(anchor) ? bodies.pose(body) : bodies.seam.present(body), point);
    }
    if (anchor.kind !== "pawn") return undefined;

    const { seam } = this.#pawns, { pawn, socket } = anchor;
    return seam.read(pawn)?.socket(socket) ?? seam.positionAt(pawn, this.#state.now, socket);
  }

  drawn(rope: RopeId, end: RopeEnd, anchor: Anchor): Vec3 | undefined {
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
    }
  }

  /** Whether it is a body that is out of the simulation, and is wherever a feature draws it. */
  isCarried(anchor: Anchor): boolean {
    return anchor.kind === "body" && this.#bodies.get(anchor.body)?.suspended === true;
  }

  /** Whether it is this player's own pawn. */
  isOwn(anchor: Anchor): boolean {
    return anchor.kind === "pawn" && anchor.pawn === this.#pawns.own;
  }
}

function within(frame: Pose | undefined, point: Vec3): Vec3 | undefined {
  return frame && pose.toWorld(frame, point);
}
