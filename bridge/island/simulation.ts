// On a client: steps its island with each of its frames, as the host will step its whole world.

import type { BodyId } from "../../common/mod.ts";
import { TICK_SECONDS } from "../../net/mod.ts";
import {
  ConstraintSolver,
  engineOf,
  massesOf,
  roomSolver,
  setLength,
  stillness,
} from "../../physics/mod.ts";
import { type Blows, collideWithBodies } from "../contact/collisions.ts";
import { pawnLoadsOn } from "../contact/loads.ts";
import { stopsIn } from "../contact/stops.ts";
import { applyPush } from "../contact/pushes.ts";
import { leanOn } from "../contact/weight.ts";
import type { Part, PawnMotion, PawnStep } from "../seam.ts";
import type { PawnState } from "../state.ts";
import type { Step } from "../step/step.ts";
import { Bystanders } from "./bystanders.ts";
import { advanceLink, type Link } from "./links.ts";
import { applyPulls, carriedOn, solveSprings, type Spring } from "./springs.ts";
import { type Island, readMember, type Rider } from "./state.ts";
import { isOnLift } from "./support.ts";

type Footing = PawnMotion["footing"];

export class IslandSimulation {
  /** The members that this client has in its tables, and so can simulate. */
  bodies: BodyId[] = [];
  steps = 0;
  /** As the frame that is under way has set it. */
  spring: Spring | undefined;

  /** The island that the engine holds, unrounded. */
  #loaded: Island | undefined;
  #blows: Blows = {};
  #footing: Footing = null;
  #riders: readonly Rider[] = [];
  #solver: ConstraintSolver | undefined;
  readonly #bystanders: Bystanders;

  constructor(private readonly state: PawnState, private readonly part: Part<Island>) {
    this.#bystanders = new Bystanders(state);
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
    this.#bystanders.reset();
    this.#solver = this.#newSolver();
  }

  /**
   * Adds a body that the pawn has reached from afar, as the host will on hearing of that. Only one
   * that is at rest and tied to nothing is known well enough.
   */
  enlist(step: PawnStep, body: BodyId, maxBodies: number): boolean {
    const { bodies } = this.state, island = step.get(this.part);
    if (island.members.some((member) => member.body === body)) return this.bodies.includes(body);

    const isKnown = bodies.isResting(body) && !bodies.get(body)!.kinematic &&
      bodies.seam.tethers(body).length === 0;
    if (!isKnown || isOnLift(this.state, step) || island.members.length >= maxBodies) return false;

    const member = { body, ...bodies.seam.present(body)!, ...stillness(), isAwake: false };
    step.set(this.part, {
      ...island,
      members: [...island.members, member].sort((a, b) => a.body - b.body),
    });
    this.load(step.get(this.part));
    return true;
  }

  /** Once the pawn has taken its step. */
  step(step: Step): void {
    const { state, part, bodies } = this, engine = engineOf(state.physics);
    const island = step.get(part), own = this.spring, pushes = state.pushes.splice(0);
    this.spring = undefined;
    if (bodies.length === 0) return;

    const springs = island.springs.map(carriedOn), { position, footing } = step.motion;
    for (const push of [...pushes, ...island.pushes]) applyPush(state, push);
    const solver = this.#solver!, stops = stopsIn(solver, state.physics);
    const hands = own ? [own, ...springs] : springs;
    stops.pulled = hands.map(({ body }) => body);
    collideWithBodies(state, step, {
      tick: step.frame!,
      position,
      ground: footing?.body ?? null,
      pressedBy: step.pressedBy,
      blows: this.#blows,
      stops,
    });
    if (bodies.some((body) => engine.isAwake(body) || stops.pulled.includes(body))) {
      this.#bystanders.meet(step, island, stops);
    }
    stops.removeStale();
    this.#wakeUnderfoot(footing);
    const links = island.links.map((link, index) => this.#setLink(step, link, index));
    applyPulls(state, solveSprings(state, solver, hands));
    if (bodies.some((body) => engine.isAwake(body))) {
      this.#stepBodies(
        footing ? [{ pawn: step.pawn, ...footing }, ...island.riders] : island.riders,
      );
    }
    pawnLoadsOn(state.bodies).clear();

    const members = island.members.map((member) =>
      bodies.includes(member.body) && (member.isAwake || engine.isAwake(member.body))
        ? readMember(engine, member.body)
        : member
    );
    step.set(part, { ...island, members, links, springs });
    this.#loaded = step.get(part);
  }

  /** Gives the solver a rope for this frame, and returns it as the frame leaves it. */
  #setLink(step: Step, link: Link, index: number): Link {
    const { definition, next } = advanceLink(this.state, step, link);
    setLength(this.#solver!, `${index}`, definition);
    if (definition.drive?.speed) {
      for (const { body } of link.nodes) {
        if (body !== null && this.bodies.includes(body)) {
          this.state.physics.engine.setAwake(body, true);
        }
      }
    }
    return next;
  }

  #stepBodies(riders: readonly Rider[]): void {
    const { state } = this, solver = this.#solver!;
    this.#riders = riders;
    const count = solver.startTick(TICK_SECONDS), seconds = TICK_SECONDS / count;

    for (let done = 0; done < count; done++) {
      for (const rider of riders) leanOn(state, rider.pawn, rider, seconds);
      solver.solve(seconds);
      engineOf(state.physics).step(seconds);
      solver.endStep(seconds);
    }
    this.steps++;
  }

  /** A solver remembers its last forces, which are of no use once the bodies have been put back. */
  #newSolver(): ConstraintSolver {
    const { net, physics, bodies, rows } = this.state;
    const factsOf = (body: BodyId) =>
      bodies.seam.isSimulated(body)
        ? { mode: "dynamic" as const, mass: bodies.get(body)!.mass }
        : undefined;
    const riders = (body: BodyId) =>
      this.#riders.reduce(
        (sum, rider) => sum + (rider.body === body ? rows.get(rider.pawn)?.mass ?? 0 : 0),
        0,
      );

    const solver = new ConstraintSolver(massesOf(physics), physics.gravity, factsOf, {
      riders,
      ropes: () => 0,
    });
    for (const add of roomSolver(net, physics, bodies).tabled) add(solver, this.bodies);
    return solver;
  }

  /** As on the host, only a change of the load wakes what bears it. */
  #wakeUnderfoot(footing: Footing): void {
    const { state } = this, before = this.#footing;
    this.#footing = footing;
    if (JSON.stringify(before) !== JSON.stringify(footing)) {
      for (const load of [before, footing]) {
        if (load && this.bodies.includes(load.body)) state.physics.engine.setAwake(load.body, true);
      }
    }
  }
}
