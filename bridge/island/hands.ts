// What a pawn's hand does to a body that stays in the simulation. `carry()` says who holds what.

import {
  type BodyId,
  type PawnId,
  type Pose,
  pose,
  rule,
  vec,
  type Vec3,
  wrapAngle,
} from "../../common/mod.ts";
import { field, TICK_SECONDS } from "../../net/mod.ts";
import { stillness } from "../../physics/mod.ts";
import type { PawnHost } from "../host/host.ts";
import type { Part, PawnStep } from "../seam.ts";
import { MAX_SPEED } from "../settings.ts";
import { type PawnState, placeField } from "../state.ts";
import type { IslandHost } from "./host.ts";
import type { IslandSimulation } from "./simulation.ts";
import { applyPulls, reactionOn, type Spring } from "./springs.ts";
import type { Island, Member } from "./state.ts";
import { isOnLift, supportsOf } from "./support.ts";

/** In seconds of a hand's strength: the most that throws can spend. It comes back while the hand is empty. */
const WIND_UP = 1;

/** A hand on a body. */
export interface Hand {
  readonly body: BodyId;
  /** In the body's frame. */
  readonly point: Vec3;
  /** In N. */
  readonly strength: number;
}

/** Where a hand was after the last step, to tell how it moves. */
interface Trail {
  readonly place: Vec3;
  readonly yaw: number;
}

interface Parties {
  readonly pawns: PawnHost;
  readonly host: IslandHost;
  readonly simulation: IslandSimulation;
  readonly island: Part<Island>;
  readonly maxBodies: number;
}

export class Hands {
  readonly #trail: Part<Trail | null>;
  /** How much of `WIND_UP` is spent. */
  readonly #spent: Part<number>;

  constructor(private readonly state: PawnState, private readonly parties: Parties) {
    const trail = field.object({ place: placeField(), yaw: field.angle(16) });
    this.#trail = state.declare("hand", field.nullable(trail));
    this.#spent = state.declare("throwing", field.number({ step: 1 / 600, min: 0, max: WIND_UP }), {
      step: (step, spent) => {
        if (spent > 0 && !step.isLaden) step.set(this.#spent, Math.max(0, spent - step.seconds));
      },
    });
  }

  /** Where a step's player has a body, if it is in that player's island. */
  predicted(step: PawnStep, body: BodyId): Pose | undefined {
    return this.#memberOf(step, body);
  }

  /** Whether a pawn stands on a body or hangs from it, or on something that rests on it. A client knows only of its own. */
  bearsPawn(step: PawnStep, body: BodyId): boolean {
    const grounds = step.role === "host"
      ? [...this.parties.pawns.holders.keys()].flatMap((pawn) =>
        this.parties.host.groundOf(pawn) ?? []
      )
      : [];
    const { footing } = step.motion;
    return supportsOf(this.state, footing ? [footing.body, ...grounds] : grounds).has(body);
  }

  /**
   * Takes hold. On a client the body joins the island without waiting for the host, as it was seen,
   * with `others` taken to be keeping it there.
   */
  take(step: PawnStep, body: BodyId, others: readonly (Hand & { pawn: PawnId })[]): void {
    const { state, parties: { island: part, maxBodies } } = this, { bodies } = state;
    const island = step.get(part);
    step.set(this.#trail, null);
    if (step.role === "host" || this.#memberOf(step, body)) return;

    const at = bodies.seam.poseAt(body, step.viewTick);
    if (!at || isOnLift(state, step) || bodies.seam.tethers(body).length > 0) return;

    const { linear, angular } = bodies.motion(body) ?? stillness();
    const motion = { linear: vec.limit(linear, MAX_SPEED), angular: vec.limit(angular, MAX_SPEED) };
    const member = { body, ...at, ...motion, isAwake: true };
    step.set(part, {
      ...island,
      members: [...island.members.slice(0, maxBodies - 1), member].sort((a, b) => a.body - b.body),
      springs: others.map((hand) => ({ ...stillAt(hand, at), velocity: motion.linear })),
      passing: others.map(({ pawn }) => ({ pawn, body })),
    });
  }

  /**
   * Draws a hand's point toward the place `distance` along the pawn's view, and turns the body with
   * the view and by `spin`. Returns how far the point is from that place, if this peer knows.
   */
  pull(step: PawnStep, hand: Hand, distance: number, spin: Vec3): number | undefined {
    const { state, parties: { host, simulation } } = this,
      { pawn, motion, controls: { yaw } } = step;
    const isHost = step.role === "host";

    // The host has a pawn on a lift where its player saw the lift.
    const lead = isHost ? vec.subtract(state.presentOf(pawn)!.position, motion.position) : vec.ZERO;
    const reached = vec.addScaled(vec.add(step.eye, lead), step.direction, distance);
    const before = step.get(this.#trail);
    step.set(this.#trail, { place: vec.within(reached, rule.WORLD_LIMIT), yaw });
    const now = step.get(this.#trail)!, last = before ?? now;

    const spring: Spring = {
      ...hand,
      target: now.place,
      velocity: vec.limit(
        vec.scale(vec.subtract(now.place, last.place), 1 / TICK_SECONDS),
        MAX_SPEED,
      ),
      spin: vec.limit(
        vec.addScaled(spin, vec.UP, wrapAngle(now.yaw - last.yaw) / TICK_SECONDS),
        MAX_SPEED,
      ),
      ground: isHost ? host.braceOf(pawn) : this.#predictedBrace(step),
    };
    if (isHost) host.springs.set(pawn, spring);
    else simulation.spring = spring;

    const at = isHost ? state.bodies.seam.present(hand.body) : this.#memberOf(step, hand.body);
    return at && vec.distance(pose.toWorld(at, hand.point), now.place);
  }

  /** On a new host: keeps a hand's point where it is, until that pawn's next step. */
  keep(pawn: PawnId, hand: Hand): void {
    const at = this.state.bodies.seam.present(hand.body), step = this.parties.pawns.read(pawn)!;
    step.set(this.#trail, null);
    if (at) this.parties.host.springs.set(step.pawn, stillAt(hand, at));
  }

  /** Lets go, and adds as much of the velocity `push` as the hand has the strength for. */
  letGo(step: PawnStep, { body, strength }: Hand, push: Vec3 = vec.ZERO): void {
    const { state, parties: { host, simulation, island: part } } = this, { bodies } = state;
    step.set(this.#trail, null);
    if (step.role === "host") host.springs.delete(step.pawn);
    else simulation.spring = undefined;

    const mass = bodies.get(body)?.mass, spent = step.get(this.#spent);
    if (!mass || vec.length(push) === 0) return;
    const impulse = vec.limit(vec.scale(push, mass), strength * (WIND_UP - spent));
    step.set(this.#spent, Math.min(WIND_UP, spent + vec.length(impulse) / strength));

    if (step.role === "host") {
      const ground = host.braceOf(step.pawn), effort = { impulse, torque: vec.ZERO };
      const borne = reactionOn(state, host.solver, ground, body, effort);
      bodies.applyImpulse(body, impulse);
      if (borne) applyPulls(state, new Map([[ground!, borne]]));
      return host.membership.claim(step.pawn, body);
    }
    // In the part, since a replay has yet to load the island into the engine.
    const island = step.get(part),
      thrown = (member: Member) => ({
        ...member,
        linear: vec.within(vec.addScaled(member.linear, impulse, 1 / mass), MAX_SPEED),
        isAwake: true,
      });
    const members = island.members.map((member) => member.body === body ? thrown(member) : member);
    step.set(part, { ...island, members });
  }

  #predictedBrace(step: PawnStep): BodyId | null {
    const { footing, mode } = step.motion;
    return footing?.body ?? (mode === "falling" ? step.get(this.parties.island).brace : null);
  }

  #memberOf(step: PawnStep, body: BodyId): Member | undefined {
    return step.get(this.parties.island).members.find((member) => member.body === body);
  }
}

function stillAt({ body, point, strength }: Hand, at: Pose): Spring {
  const target = pose.toWorld(at, point);
  return { body, point, strength, target, velocity: vec.ZERO, spin: vec.ZERO, ground: null };
}
