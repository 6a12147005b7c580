// On the host: pulls bodies by pawns' springs, and tells each player of its island.

import { type BodyId, type PawnId, vec } from "../../common/mod.ts";
import { TICK_SECONDS } from "../../net/mod.ts";
import { type ConstraintSolver, roomSolver } from "../../physics/mod.ts";
import { stopsIn } from "../contact/stops.ts";
import type { PawnHost } from "../host/host.ts";
import type { Part } from "../seam.ts";
import type { PawnState } from "../state.ts";
import { givesWay } from "../step/obstacles.ts";
import type { PredictionOptions } from "./api.ts";
import { linkOf } from "./links.ts";
import { Membership } from "./membership.ts";
import { applyPulls, type Pulls, solveSprings, type Spring } from "./springs.ts";
import { type Island, MOST_EFFORTS, MOST_PASSING, readMember } from "./state.ts";
import { type Sling, slingsOf } from "./support.ts";

/** In metres above its feet: where an island is measured from. */
const WAIST = 1;

export class IslandHost {
  readonly membership: Membership;
  /** As each pawn's last step set it. It holds through a tick in which that player's frame is late. */
  readonly springs: Map<PawnId, Spring> = new Map();
  #slings: ReadonlyMap<PawnId, Sling> = new Map();

  constructor(
    private readonly state: PawnState,
    private readonly pawns: PawnHost,
    private readonly part: Part<Island>,
    settings: Required<PredictionOptions>,
  ) {
    this.membership = new Membership(state, settings);

    let pulls: Pulls | undefined;
    state.bodies.seam.substep({
      start: () => {
        pulls = undefined;
        stopsIn(this.solver, state.physics).pulled = [...this.springs.values()].map(({ body }) =>
          body
        );
      },
      before: (seconds) => {
        if (this.springs.size === 0) return;
        pulls ??= solveSprings(state, this.solver, [...this.springs.values()]);
        applyPulls(state, pulls, seconds / TICK_SECONDS);
      },
    });
    state.rows.mirror((pawn) => this.springs.delete(pawn));
    state.net.hook("resync", () => this.springs.clear());
  }

  get solver(): ConstraintSolver {
    const { net, physics, bodies } = this.state;
    return roomSolver(net, physics, bodies).current;
  }

  report(): void {
    const { state, membership, part } = this, { net, rows, physics: { engine } } = state;
    for (const { pawn, body } of state.pushes) membership.claim(pawn, body);
    for (const [pawn, { body }] of this.springs) membership.claim(pawn, body);
    for (const [pawn, { struck, rammed, lead: { ground } }] of this.pawns.holders) {
      // A light body bounces off a pawn on either clock, so it may as well stay on the one that it has.
      if (struck?.tick === net.tick && !givesWay(state, rows.get(pawn)!, struck.body)) {
        membership.claim(pawn, struck.body);
      }
      if (rammed?.tick === net.tick) membership.claim(pawn, rammed.body);
      if (ground !== null && state.bodies.seam.isSimulated(ground)) membership.claim(pawn, ground);
    }
    membership.update();
    this.#slings = slingsOf(state);
    const riders = [...this.pawns.holders].flatMap(([pawn, { parts }]) => {
      const { footing } = state.motionOf(parts);
      return footing ? { pawn, ...footing } : [];
    });

    const steps = [...rows.ids()].flatMap((pawn) => this.pawns.read(pawn) ?? []);
    for (const step of steps) {
      const { pawn, info: { player } } = step;
      if (player === null) continue;

      const before = step.get(part).members.map(({ body }) => body);
      const centre = vec.addScaled(step.motion.position, vec.UP, WAIST);
      // The host's own player is in the present already. One on a lift is drawn on the lift's clock,
      // and so must be all that it moves.
      const { ground } = this.pawns.holders.get(pawn)!.lead;
      const members = player === net.player || ground !== null && membership.goesWithLift(ground)
        ? []
        : membership.choose(pawn, centre, before, this.springs.get(pawn)?.body);
      if (members.length + before.length === 0) continue;

      const isOthers = (by: PawnId, body: BodyId) => by !== pawn && members.includes(body);
      step.set(part, {
        members: members.map((body) => readMember(engine, body)),
        links: membership.ropesOn(members).map((rope) => linkOf(rope, pawn, step.motion.position)),
        riders: riders.filter((rider) => isOthers(rider.pawn, rider.body)).slice(0, MOST_EFFORTS),
        pushes: state.pushes.filter((push) => push.most !== null && isOthers(push.pawn, push.body))
          .slice(0, MOST_EFFORTS),
        springs: [...this.springs].flatMap(([by, spring]) =>
          isOthers(by, spring.body) ? spring : []
        )
          .slice(0, MOST_EFFORTS),
        passing: steps.flatMap((other) =>
          members.filter((body) => other.pawn !== pawn && other.passesThrough(body))
            .map((body) => ({ pawn: other.pawn, body }))
        ).slice(0, MOST_PASSING),
        brace: this.springs.has(pawn) ? this.braceOf(pawn) : null,
      });
    }
  }

  /** What a pawn's hand pushes against. In the air that is what it is tied to, even by a slack rope. */
  braceOf(pawn: PawnId): BodyId | null {
    return this.#slings.get(pawn)?.body ?? this.groundOf(pawn);
  }

  /** The body that a pawn hangs from, stands on or hopped from, itself or by the pawns beneath it. */
  groundOf(pawn: PawnId): BodyId | null {
    const stack = new Set([pawn]);
    for (const each of stack) {
      const lead = this.pawns.holders.get(each)?.lead, sling = this.#slings.get(each);
      const ground = sling?.bears ? sling.body : lead?.ground;
      if (ground != null) return ground;
      if (lead?.carrier != null) stack.add(lead.carrier);
    }
    return null;
  }
}
