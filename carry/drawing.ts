import { type BodyId, clamp, type PawnId, type Pose, pose, vec, type Vec3 } from "../common/mod.ts";
import { TICK_SECONDS } from "../net/mod.ts";
import type { PhysicsWorld } from "../physics/mod.ts";
import type { CarryPhase, ReleaseReason } from "./api.ts";
import { Flight, type Surroundings } from "./flight.ts";
import type { Hold, HolderPose, HoldPose } from "./grip.ts";
import type { CarriedBodies } from "./holds.ts";
import type { CarryState } from "./state.ts";

/**
 * A predicted flight runs ahead of the host's by the wait for the answer, and gives that lead up
 * over this many times the wait. At 3 the object never seems to go at less than half its speed.
 */
const MERGE_PER_LEAD = 3;
const MERGE_SECONDS = { least: 0.2, most: 1.5 };

/** An object that the host has put further than this from the hand, in metres, is simply there. */
const MAX_GLIDE = 5;

/** A pawn that is within this many metres above a body is taken to be hopping on it. */
const HIGHEST_HOP = 3;

/** An object that this player has let go, ahead of the host. Times are the room's, in seconds. */
interface Launch {
  readonly flight: Flight;
  readonly isThrown: boolean;
  readonly leftAt: number;
  /** The serial of the request that let it go, if one did. */
  readonly request: number | undefined;
  merge?: { readonly from: number; readonly seconds: number };
}

/** Where carried objects are drawn on this peer: in a hand, in a predicted flight, or on the way. */
export class Drawing {
  readonly #state: CarryState;
  readonly #world: PhysicsWorld;
  readonly #grip: HoldPose;
  readonly #holds: CarriedBodies;
  readonly #surroundings: Surroundings;
  readonly #launches = new Map<BodyId, Launch>();
  readonly #eases = new Map<BodyId, { readonly from: Pose; readonly since: number }>();

  constructor(state: CarryState, world: PhysicsWorld, grip: HoldPose, holds: CarriedBodies) {
    this.#state = state;
    this.#world = world;
    this.#grip = grip;
    this.#holds = holds;
    const { net, bodies, pawns } = state;
    this.#surroundings = {
      world,
      bodies,
      grip,
      frameOf: (platform) => this.#isCarried(platform) ? undefined : bodies.pose(platform),
      others: () => pawns.seam.queriesAt(net.tick, (pawn) => pawn !== pawns.own),
    };

    bodies.seam.drawWith((body, usual) => this.#draw(body, usual));
    holds.onLaunch = (body, velocity, isThrown) => this.#launch(body, velocity, isThrown);
    holds.activity.on(
      "began",
      ({ row, inProgress }) => row.grasp || this.#take(row.body, inProgress),
    );
    holds.activity.on(
      "ended",
      ({ pawn, row, reason }) => row.grasp || this.#letGo(pawn, row, reason),
    );

    net.step("finish", { host: () => this.#review(), client: () => this.#review() });
  }

  /** The phase of an object that this player has let go, until it is drawn as the host has it. */
  predictedPhase(body: BodyId): CarryPhase | undefined {
    const launch = this.#launches.get(body);
    if (!launch) return undefined;
    const isFirstTick = this.#state.net.time - launch.leftAt < 1.5 * TICK_SECONDS;
    return launch.isThrown && isFirstTick ? "throwing" : "free";
  }

  /** A held object's offset from its socket, as it is drawn once it has arrived. */
  gripOf(pawn: PawnId, hold: Hold): Vec3 | undefined {
    const stance = this.#stanceOf(pawn);
    const at = stance &&
      (hold.grasp ? this.#state.bodies.pose(hold.body) : this.#grip.place(stance, hold));
    return at && this.#grip.offsetOf(stance, hold.body, at.position);
  }

  #isCarried(body: BodyId): boolean {
    return this.#launches.has(body) || this.#eases.has(body) || !!this.#holds.holderOf(body);
  }

  #draw(body: BodyId, usual: Pose): Pose | undefined {
    if (!this.#isCarried(body)) return undefined;

    const holder = this.#holds.holderOf(body);
    const inHand = holder && this.#inHand(holder.pawn, holder.hold);
    return this.#eased(body, inHand ?? this.#loose(body, usual));
  }

  #stanceOf(pawn: PawnId): HolderPose | undefined {
    const view = this.#state.pawns.view(pawn);
    return view && { pawn, ...view };
  }

  #inHand(pawn: PawnId, hold: Hold): Pose | undefined {
    const stance = this.#stanceOf(pawn);
    if (!stance) return undefined;

    const { position, rotation } = this.#grip.place(stance, hold);
    return { position: vec.add(position, this.#grip.posing(stance, hold.body)), rotation };
  }

  #loose(body: BodyId, usual: Pose): Pose {
    const launch = this.#launches.get(body), { time } = this.#state.net;
    if (!launch) return usual;

    const predicted = launch.flight.at(time - launch.leftAt);
    if (!launch.merge) return predicted;
    const share = Math.min(1, (time - launch.merge.from) / launch.merge.seconds);
    return pose.lerp(predicted, usual, share * share * (3 - 2 * share));
  }

  #eased(body: BodyId, to: Pose): Pose {
    const ease = this.#eases.get(body), { net, settings: { easing } } = this.#state;
    if (!ease) return to;

    // Fast at first, so that the press is answered on its own frame.
    const left = Math.max(0, 1 - (net.time - ease.since) / easing);
    return pose.lerp(to, ease.from, left * left);
  }

  #ease(body: BodyId, from: Pose): void {
    this.#eases.set(body, { from, since: this.#state.net.time - TICK_SECONDS });
  }

  #take(body: BodyId, isInProgress: boolean): void {
    const { net, bodies } = this.#state;
    // If it was let go again in the same tick, only the tick before shows where it lay.
    const isHeld = this.#holds.holderOf(body) !== undefined;
    const usual = bodies.seam.poseAt(body, isHeld ? net.tick : net.tick - 1);

    if (usual && !isInProgress) {
      this.#ease(body, this.#eased(body, isHeld ? this.#loose(body, usual) : usual));
    }
    if (isHeld) this.#launches.delete(body);
  }

  /** Anyone else's object carries on from where it was drawn, since both are on the same clock. */
  #letGo(pawn: PawnId, hold: Hold, reason: ReleaseReason): void {
    const { net, bodies, pawns } = this.#state, { body } = hold;
    if (this.#launches.has(body) || this.#holds.holderOf(body)?.pawn === pawn) return;
    // Taken and let go at once, it is already easing from where it lay.
    if (this.#eases.get(body)?.since === net.time - TICK_SECONDS) return;

    const wasAhead = !net.isHost && pawn === pawns.own;
    const usual = bodies.seam.poseAt(body, net.tick);
    const inHand = (wasAhead || this.#eases.has(body)) && this.#inHand(pawn, hold);
    if (!usual || !inHand) return;

    const from = this.#eased(body, inHand);
    const isNear = reason === "undone" || vec.distance(from.position, usual.position) <= MAX_GLIDE;
    if (isNear) this.#ease(body, from);
    else this.#eases.delete(body);
  }

  #launch(body: BodyId, velocity: Vec3, isThrown: boolean): void {
    const { net, bodies, pawns } = this.#state;
    if (this.#holds.holderOf(body)?.pawn !== pawns.own) return;

    const info = bodies.get(body)!, from = bodies.pose(body)!, platform = this.#platform();
    const request = net.requests.pending().findLast(({ verb }) =>
      verb === "drop" || verb === "throw"
    );
    this.#eases.delete(body);
    this.#launches.set(body, {
      flight: new Flight(this.#surroundings, { body, info, from, velocity, platform }),
      isThrown,
      // The frame has not run yet, so the hand is still where it was a tick ago.
      leftAt: net.time - TICK_SECONDS,
      request: request?.serial,
    });
  }

  /** The body that this player's pawn stands on, or is in the air above. */
  #platform(): BodyId | null {
    const { pawns } = this.#state,
      { position, footing, mode } = pawns.seam.read(pawns.own!)!.motion;
    if (footing || mode !== "falling") return footing?.body ?? null;
    const below = vec.addScaled(position, vec.UP, -HIGHEST_HOP);
    return this.#world.raycast(position, below, { bodies: (body) => !this.#isCarried(body) })
      ?.body ??
      null;
  }

  /** Starts to merge each flight that the host has answered, and forgets what is over. */
  #review(): void {
    if (this.#eases.size + this.#launches.size === 0) return;
    const { net, bodies, settings: { easing } } = this.#state, { time } = net;

    for (const [body, { since }] of this.#eases) {
      if (time - since >= easing) this.#eases.delete(body);
    }

    for (const [body, launch] of this.#launches) {
      const { merge, request, leftAt } = launch, info = bodies.get(body);
      if (!info || (merge && time - merge.from >= merge.seconds)) this.#launches.delete(body);
      if (!info || merge || info.suspended) continue;
      if (net.requests.pending().some(({ serial }) => serial === request)) continue;

      const { least, most } = MERGE_SECONDS;
      launch.merge = { from: time, seconds: clamp((time - leftAt) * MERGE_PER_LEAD, least, most) };
    }
  }
}
