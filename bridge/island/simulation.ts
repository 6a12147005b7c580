// On a client: steps its island with each of its frames, as the host will step its whole world.

import type { BodyId } from "../../common/mod.ts";
import { TICK_SECONDS } from "../../net/mod.ts";
import { engineOf } from "../../physics/mod.ts";
import { type Blows, collideWithBodies } from "../host/collisions.ts";
import { pawnLoadsOn } from "../host/loads.ts";
import { applyPush } from "../host/pushes.ts";
import { leanOn } from "../host/weight.ts";
import type { Part } from "../seam.ts";
import type { PawnState } from "../state.ts";
import type { Step } from "../step/step.ts";
import { applyPulls, carriedOn, solveSprings, type Spring } from "./springs.ts";
import { type Island, readMember } from "./state.ts";

export class IslandSimulation {
  /** The members that this client has in its tables, and so can simulate. */
  bodies: BodyId[] = [];
  steps = 0;
  /** As the frame that is under way has set it. */
  spring: Spring | undefined;

  /** The island that the engine holds, unrounded. */
  #loaded: Island | undefined;
  #blows: Blows = {};
  #footing: Step["motion"]["footing"] = null;

  constructor(private readonly state: PawnState, private readonly part: Part<Island>) {
    state.net.hook("resync", () => {
      this.#loaded = undefined;
      this.bodies = [];
    });
  }

  /** Puts the engine's bodies as an island has them, unless they are so already. */
  load(island: Island): void {
    const { bodies: { seam }, physics } = this.state, engine = engineOf(physics);
    const before = this.bodies;
    if (before.length + island.members.length === 0) return;

    const bodies = this.bodies = seam.simulate(island.members.map(({ body }) => body));
    const isSame = bodies.length === before.length && bodies.every((body, i) => body === before[i]);
    if (island === this.#loaded && isSame) return;

    const members = island.members.filter(({ body }) => bodies.includes(body));
    for (const member of members) {
      engine.place(member.body, member);
      engine.setMotion(member.body, member);
    }
    // Only once all are placed, since placing one body wakes its neighbours.
    for (const { body, isAwake } of members) if (!isAwake) engine.setAwake(body, false);
    this.#loaded = island;
    this.#blows = {};
  }

  /** Once the pawn has taken its step. */
  step(step: Step): void {
    const { state, part, bodies } = this, engine = engineOf(state.physics);
    const island = step.get(part), own = this.spring, pushes = state.pushes.splice(0);
    this.spring = undefined;
    if (bodies.length === 0) return;

    const springs = island.springs.map(carriedOn), { position, footing } = step.motion;
    for (const push of [...pushes, ...island.pushes]) applyPush(state, push);
    collideWithBodies(state, step, {
      tick: step.frame!,
      position,
      ground: footing?.body ?? null,
      pressedBy: step.pressedBy,
      blows: this.#blows,
    });
    this.#bearWeight(step);
    applyPulls(state, solveSprings(state, own ? [own, ...springs] : springs));
    pawnLoadsOn(state.bodies).clear();
    if (!bodies.some((body) => engine.isAwake(body))) return;

    engine.step(TICK_SECONDS);
    this.steps++;
    const members = island.members.map((member) =>
      bodies.includes(member.body) ? readMember(engine, member.body) : member
    );
    step.set(part, { ...island, members, springs });
    this.#loaded = step.get(part);
  }

  /** As on the host, only a change of the load wakes what bears it. */
  #bearWeight({ pawn, motion: { footing } }: Step): void {
    const { state } = this, before = this.#footing;
    this.#footing = footing;
    if (JSON.stringify(before) !== JSON.stringify(footing)) {
      for (const load of [before, footing]) {
        if (load && this.bodies.includes(load.body)) state.physics.engine.setAwake(load.body, true);
      }
    }
    if (footing) leanOn(state, pawn, footing, TICK_SECONDS);
  }
}
