// On the host: what becomes of joints when their bodies are put somewhere else. It is decided as the
// next tick starts, so a game may place several parts of one thing, in any order.

import type { BodyId, Pose } from "../../../common/mod.ts";
import type { Bodies } from "../../bodies/api.ts";
import type { JointId } from "../api.ts";
import { compose, within } from "../geometry.ts";
import { across, type JointState } from "../state.ts";

export class Teleports {
  /** Where each body was before host code last touched it. */
  readonly #touched = new Map<BodyId, Pose>();
  /** Where each body that has jumped was before that. */
  readonly #origins = new Map<BodyId, Pose>();

  /** `poseOf` says where a body's joints have it. */
  constructor(
    private readonly state: JointState,
    private readonly bodies: Bodies,
    private readonly poseOf: (body: BodyId) => Pose,
  ) {
    bodies.seam.hook("before-move", (body) => {
      if (state.on(body).size > 0) this.#touched.set(body, poseOf(body));
    });
    bodies.seam.hook("teleported", (body) => {
      const origin = this.#touched.get(body);
      if (origin) this.note(body, origin);
    });
  }

  note(body: BodyId, origin: Pose): void {
    if (!this.#origins.has(body)) this.#origins.set(body, origin);
  }

  /** Brings along what hangs on the bodies that jumped, and returns every joint that was moved. */
  settle(): JointId[] {
    if (this.#touched.size === 0 && this.#origins.size === 0) return [];

    // The bodies that are brought along join the map, with nothing left to bring.
    for (const [body, origin] of [...this.#origins]) {
      for (const joint of this.state.on(body)) {
        const first = across(this.state.rows.get(joint)!, body);
        for (const part of this.#loosePartsFrom(first)) this.#bring(part, origin, body);
      }
    }
    const moved = [...this.#origins.keys()].flatMap((body) => [...this.state.on(body)]);
    this.clear();
    return [...new Set(moved)];
  }

  clear(): void {
    this.#touched.clear();
    this.#origins.clear();
  }

  /** The bodies that have not jumped and are joined to `first`, unless something holds them still. */
  #loosePartsFrom(first: BodyId | null): BodyId[] {
    const found = new Set([first]), parts: BodyId[] = [];
    for (const body of found) {
      if (body === null) return [];
      if (this.#origins.has(body)) continue;
      const { kinematic, suspended } = this.bodies.get(body)!;
      if (kinematic || suspended) return [];

      parts.push(body);
      for (const joint of this.state.on(body)) found.add(across(this.state.rows.get(joint)!, body));
    }
    return parts;
  }

  #bring(part: BodyId, origin: Pose, leader: BodyId): void {
    this.bodies.teleport(part, compose(this.poseOf(leader), within(origin, this.poseOf(part))));
  }
}
