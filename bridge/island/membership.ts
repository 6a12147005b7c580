// On the host: which bodies each player predicts.
//
// A body is shown either in a player's predicted present or in the past with everyone else, and
// should be on the clock of whoever moves it. So an island has the bodies that its pawn has *claimed*
// by moving them, and the still ones nearby, which look the same on both clocks and which it may be
// about to move. What another pawn or nothing at all is moving stays in the past.

import { type BodyId, type PawnId, vec, type Vec3 } from "../../common/mod.ts";
import { ticksIn } from "../../net/mod.ts";
import { engineOf, massesOf, stillness } from "../../physics/mod.ts";
import type { PawnState } from "../state.ts";
import type { PredictionOptions } from "./api.ts";

/** For this long after a pawn last moved a body, it shares the body with any other pawn that does. */
const SHARING = ticksIn(0.5);

/** In m/s and rad/s: what moves slower than this is the same on both clocks. */
const STILL = 0.1;

/** As multiples of the range: a member that is still leaves at the first, and any at the second. */
const LEAVING = 1.25, FURTHEST = 6;

export class Membership {
  /** For each body that is moving because of pawns: those pawns, and when each last moved it. */
  readonly #claims = new Map<BodyId, Map<PawnId, number>>();
  readonly #neighbours: (body: BodyId) => BodyId[];
  readonly #motion = stillness();

  constructor(
    private readonly state: PawnState,
    private readonly settings: Required<PredictionOptions>,
  ) {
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
    for (const [body, claims] of [...this.#claims]) {
      const latest = Math.max(...claims.values());
      if (!bodies.seam.isSimulated(body) || net.tick - latest > SHARING && this.#isStill(body)) {
        this.#claims.delete(body);
        continue;
      }
      for (const [pawn, tick] of claims) if (latest - tick > SHARING) claims.delete(pawn);

      for (const other of this.#neighbours(body)) {
        if (other === body || !bodies.seam.isSimulated(other) || this.#isStill(other)) continue;
        for (const [pawn, tick] of claims) this.claim(pawn, other, tick);
      }
    }
  }

  /** The members of a pawn's island, by rising id, given those that it had and the body in its hand. */
  choose(pawn: PawnId, centre: Vec3, before: readonly BodyId[], held?: BodyId): BodyId[] {
    const { physics, bodies } = this.state, { range, maxBodies } = this.settings;
    const reach = vec.of(range, range, range);
    const near = physics.engine.collidersIn(vec.subtract(centre, reach), vec.add(centre, reach), {
      statics: false,
    });

    // A held body comes first, at any distance, and brings what it is about to touch.
    const atHand = held !== undefined && bodies.seam.isSimulated(held)
      ? this.#neighbours(held)
      : [];

    const ranked: { body: BodyId; rank: number }[] = [];
    for (const body of new Set([...before, ...atHand, ...near.map(({ body }) => body!)])) {
      if (!bodies.seam.isSimulated(body) || !this.#canPredict(body)) continue;

      const claims = this.#claims.get(body),
        isOwn = claims?.has(pawn),
        isMember = before.includes(body);
      // A member that starts to move by itself keeps its place.
      if (claims ? !isOwn : !isMember && !this.#isStill(body)) continue;

      const distance = body === held
        ? -1
        : Math.min(this.#distanceTo(body, centre) / range, atHand.includes(body) ? 1 : Infinity);
      if (distance > (isOwn ? FURTHEST : isMember ? LEAVING : 1)) continue;
      ranked.push({ body, rank: distance / (isMember ? LEAVING : 1) - (isOwn ? 1 : 0) });
    }
    return ranked.sort((a, b) => a.rank - b.rank).slice(0, maxBodies).map(({ body }) => body)
      .sort((a, b) => a - b);
  }

  /** A client knows where a lift was, and not where it will be. */
  #canPredict(body: BodyId): boolean {
    const { bodies, physics: { engine } } = this.state;
    if (bodies.seam.tethers(body).length > 0) return false;
    return !engine.isAwake(body) ||
      !this.#neighbours(body).some((other) =>
        bodies.get(other)!.kinematic && engine.isAwake(other)
      );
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
