// On the host: pulls bodies by pawns' springs, and tells each player of its island.

import { type BodyId, type PawnId, vec } from "../../common/mod.ts";
import { TICK_SECONDS } from "../../net/mod.ts";
import type { PawnHost } from "../host/host.ts";
import type { Part } from "../seam.ts";
import type { PawnState } from "../state.ts";
import type { PredictionOptions } from "./api.ts";
import { linkOf } from "./links.ts";
import { Membership } from "./membership.ts";
import { applyPulls, type Pulls, solveSprings, type Spring } from "./springs.ts";
import { type Island, MOST_EFFORTS, readMember } from "./state.ts";
import { type Sling, slingsOf } from "./support.ts";

/** In metres above its feet: where an island is measured from. */
const WAIST = 1;

export class IslandHost {
  readonly membership: Membership;
  /** As each pawn's last step set it. It holds through a tick in which that player's frame is late. */
  readonly springs: Map<PawnId, Spring> = new Map();
  slings: ReadonlyMap<PawnId, Sling> = new Map();

  constructor(
    private readonly state: PawnState,
    private readonly pawns: PawnHost,
    private readonly part: Part<Island>,
    settings: Required<PredictionOptions>,
  ) {
    this.membership = new Membership(state, settings);

    let pulls: Pulls | undefined;
    state.bodies.seam.substep({
      start: () => void (pulls = undefined),
      before: (seconds) => {
        if (this.springs.size === 0) return;
        pulls ??= solveSprings(state, [...this.springs.values()]);
        applyPulls(state, pulls, seconds / TICK_SECONDS);
      },
    });
    state.rows.mirror((pawn) => this.springs.delete(pawn));
    state.net.hook("resync", () => this.springs.clear());
  }

  report(): void {
    const { state, membership, part } = this, { net, rows, physics: { engine } } = state;
    for (const { pawn, body } of state.pushes) membership.claim(pawn, body);
    for (const [pawn, { body }] of this.springs) membership.claim(pawn, body);
    for (const [pawn, { struck, rammed, lead: { ground } }] of this.pawns.holders) {
      for (const blow of [struck, rammed]) {
        if (blow?.tick === net.tick) membership.claim(pawn, blow.body);
      }
      if (ground !== null && state.bodies.seam.isSimulated(ground)) membership.claim(pawn, ground);
    }
    membership.update();
    this.slings = slingsOf(state);
    const riders = [...this.pawns.holders].flatMap(([pawn, { parts }]) => {
      const { footing } = state.motionOf(parts);
      return footing ? { pawn, ...footing } : [];
    });

    for (const [pawn, { player }] of rows) {
      const step = this.pawns.read(pawn);
      if (!step || player === null) continue;

      // The host's own player is in the present already.
      const before = step.get(part).members.map(({ body }) => body);
      const centre = vec.addScaled(step.motion.position, vec.UP, WAIST);
      const chosen = player === net.player
        ? []
        : membership.choose(pawn, centre, before, this.springs.get(pawn)?.body);
      const members = chosen.filter((body) => !this.#ridesLiftWith(pawn, body));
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
      });
    }
  }

  /** What a pawn holds on a moving lift stays on the lift's clock, as the pawn is drawn on it. */
  #ridesLiftWith(pawn: PawnId, body: BodyId): boolean {
    const { bodies, physics: { engine } } = this.state,
      { ground } = this.pawns.holders.get(pawn)!.lead;
    return this.springs.get(pawn)?.body === body && ground !== null &&
      bodies.get(ground)?.kinematic === true && engine.isAwake(ground);
  }
}
