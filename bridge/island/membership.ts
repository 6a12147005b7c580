// On the host: which bodies each player predicts.
//
// A body is shown either in a player's predicted present or in the past with everyone else, and
// should be on the clock of whoever moves it. So an island has the bodies that its pawn has *claimed*
// by moving them, and the still ones nearby, which look the same on both clocks and which it may be
// about to move. What another pawn or nothing at all is moving stays in the past.

import { type BodyId, type PawnId, vec, type Vec3 } from "../../common/mod.ts";
import { ticksIn } from "../../net/mod.ts";
import {
  engineOf,
  type LengthConstraint,
  massesOf,
  type RoomSolver,
  roomSolver,
  type SolverIsland,
  stillness,
} from "../../physics/mod.ts";
import type { PawnState } from "../state.ts";
import type { PredictionOptions } from "./api.ts";
import { MOST_LINKS, MOST_NODES, ropesOf } from "./links.ts";

/** For this long after a pawn last moved a body, it shares the body with any other pawn that does. */
const SHARING = ticksIn(0.5);

/** In m/s and rad/s: what moves slower than this is the same on both clocks. */
const STILL = 0.1;

/** A member that is not claimed leaves at this many times the range. */
const LEAVING = 1.25;

export class Membership {
  /** For each body that is moving because of pawns: those pawns, and when each last moved it. */
  readonly #claims = new Map<BodyId, Map<PawnId, number>>();
  /** The solver's island of each body that a rope or a joint acts on. */
  readonly #tied = new Map<BodyId, SolverIsland>();
  readonly #solver: RoomSolver;
  readonly #neighbours: (body: BodyId) => BodyId[];
  readonly #motion = stillness();

  constructor(
    private readonly state: PawnState,
    private readonly settings: Required<PredictionOptions>,
  ) {
    this.#solver = roomSolver(state.net, state.physics, state.bodies);
    this.#neighbours = massesOf(state.physics).neighbours;
    state.net.hook("resync", () => this.#claims.clear());
  }

  claim(pawn: PawnId, body: BodyId, tick = this.state.net.tick): void {
    const claims = this.#claims.get(body) ?? new Map<PawnId, number>();
    this.#claims.set(body, claims.set(pawn, Math.max(tick, claims.get(pawn) ?? tick)));
  }

  /** Once a tick: ends the claims that are spent, and hands the others on to what their bodies move. */
  update(): void {
    const { bodies, net } = this.state;
    this.#tied.clear();
    for (const island of this.#solver.current.islands) {
      for (const { id } of island.bodies) this.#tied.set(id, island);
      for (const { definition: { hands } } of ropesOf(island)) {
        if (hands) this.claim(hands.pawn, island.bodies[0].id);
      }
    }

    for (const [body, claims] of [...this.#claims]) {
      const latest = Math.max(...claims.values());
      if (!bodies.seam.isSimulated(body) || net.tick - latest > SHARING && this.#isStill(body)) {
        this.#claims.delete(body);
        continue;
      }
      for (const [pawn, tick] of claims) if (latest - tick > SHARING) claims.delete(pawn);

      for (const other of [...this.#neighbours(body), ...this.#groupOf(body)]) {
        if (other === body || !bodies.seam.isSimulated(other) || this.#isStill(other)) continue;
        for (const [pawn, tick] of claims) this.claim(pawn, other, tick);
      }
    }
  }

  /** The members of a pawn's island, by rising id, given those that it had and the body in its hand. */
  choose(pawn: PawnId, centre: Vec3, before: readonly BodyId[], held?: BodyId): BodyId[] {
    const { physics: { engine }, bodies } = this.state, { range, maxBodies } = this.settings;
    const reach = vec.of(range, range, range);
    const near = engine.collidersIn(vec.subtract(centre, reach), vec.add(centre, reach), {
      statics: false,
    });
    const own = [...this.#claims].flatMap(([body, claims]) => claims.has(pawn) ? body : []);

    // A held body comes first, at any distance, and brings what it is about to touch.
    const atHand = held !== undefined && bodies.seam.isSimulated(held)
      ? this.#neighbours(held)
      : [];

    const ranked: { group: BodyId[]; rank: number }[] = [];
    for (const body of new Set([...own, ...before, ...atHand, ...near.map(({ body }) => body!)])) {
      if (!bodies.seam.isSimulated(body)) continue;
      const group = this.#groupOf(body),
        isOwn = own.includes(body),
        isMember = before.includes(body);
      if (group.length > maxBodies || !group.every((body) => this.#canPredict(body))) continue;

      // A member that starts to move by itself keeps its place.
      const isFree = (body: BodyId) => !this.#claims.has(body) && (isMember || this.#isStill(body));
      if (!isOwn && !group.every(isFree)) continue;

      const far = this.#distanceTo(body, centre) / range / (isMember ? LEAVING : 1);
      const distance = body === held ? -1 : atHand.includes(body) ? Math.min(far, 1) : far;
      if (isOwn || distance <= 1) ranked.push({ group, rank: distance - (isOwn ? 1 : 0) });
    }

    let members: BodyId[] = [];
    for (const { group } of ranked.sort((a, b) => a.rank - b.rank)) {
      const more = [...new Set([...members, ...group])];
      if (more.length <= maxBodies && this.ropesOn(more).length <= MOST_LINKS) members = more;
    }
    return members.sort((a, b) => a - b);
  }

  /** The constraints of the ropes that bear some bodies. */
  ropesOn(bodies: readonly BodyId[]): LengthConstraint[] {
    return [...new Set(bodies.flatMap((body) => this.#tied.get(body) ?? []))].flatMap(ropesOf);
  }

  /** A body, and all that ropes and joints tie it to. They are predicted together or not at all. */
  #groupOf(body: BodyId): BodyId[] {
    return this.#tied.get(body)?.bodies.map(({ id }) => id) ?? [body];
  }

  /** Whether a body is a moving lift, or cargo on one. A client knows where a lift was but not where it will be. */
  goesWithLift(body: BodyId): boolean {
    const { bodies, physics: { engine } } = this.state;
    const isLift = (id: BodyId) => bodies.get(id)?.kinematic === true && engine.isAwake(id);
    return isLift(body) ||
      bodies.seam.isSimulated(body) && engine.isAwake(body) && this.#neighbours(body).some(isLift);
  }

  /** A client has no knots to simulate. */
  #canPredict(body: BodyId): boolean {
    return this.state.bodies.seam.isSimulated(body) && !this.goesWithLift(body) &&
      !this.ropesOn([body]).some(({ nodes }) => nodes.length > MOST_NODES);
  }

  #isStill(body: BodyId): boolean {
    const { linear, angular } = this.state.physics.engine.motion(body, this.#motion);
    return vec.length(linear) < STILL && vec.length(angular) < STILL;
  }

  /** In metres, to its bounds. */
  #distanceTo(body: BodyId, { x, y, z }: Vec3): number {
    const { bounds } = engineOf(this.state.physics).body(body).solid;
    const beyond = (along: number, axis: number) =>
      Math.max(bounds[axis] - along, 0, along - bounds[axis + 3]);
    return Math.hypot(beyond(x, 0), beyond(y, 1), beyond(z, 2));
  }
}
