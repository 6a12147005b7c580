import {
  describe,
  type PawnId,
  type PlayerId,
  readOptions,
  RopekitError,
  rule,
  vec,
  type Vec3,
} from "../common/mod.ts";
import { ticksIn, type Turn } from "../net/mod.ts";
import type { Engine } from "../physics/mod.ts";
import type { PawnInfo, PawnInput, PawnOptions } from "./api.ts";
import { readInput } from "./controls.ts";
import { standardSockets } from "./geometry.ts";
import { Lead } from "./lead.ts";
import type { PawnControls, PawnHooks } from "./seam.ts";
import { selectBridge } from "./selection.ts";
import { bridgeRule, MAX_SPEED, pawnRules, playerRule } from "./settings.ts";
import type { PawnState } from "./state.ts";
import { type Holder, Step } from "./step.ts";
import { finishRide, inherit } from "./succession.ts";
import { bearWeights } from "./weight.ts";

/** How often standbys are told of a ride that is being steered, since they could not run it again. */
const STEERED_CHECKPOINT = ticksIn(0.1);

/** A pawn on the host. */
interface Kept extends Holder {
  lead: Lead;
  /** What host code last asked of it. */
  driven?: PawnControls;
  /** Whether host code has the jump button down, whatever `driven` has yet to deliver. */
  isJumpDown?: boolean;
  /** Whether its ride has been steered since standbys were last told. */
  wasSteered?: boolean;
  /** On a new host, until its player is back: the input frame that its ride has got to. */
  riddenTo?: number;
}

/** On the host: every pawn's true state, and the game's calls on it. */
export class PawnHost {
  readonly hooks: { [Name in keyof PawnHooks]: PawnHooks[Name][] } = {
    "before-remove": [],
    "control-changed": [],
    "teleported": [],
  };

  readonly #state: PawnState;
  readonly #holders = new Map<PawnId, Kept>();
  /** The last frame that this peer played as a client. */
  #predictedFrame = 0;

  constructor(state: PawnState, engine: Engine) {
    this.#state = state;
    const { net } = state;

    net.hook("frame", (turn) => {
      if (turn.role === "predict") this.#predictedFrame = turn.frame;
      const step = turn.role === "host" && this.stepFor(turn);
      if (step) this.#advance(step, turn.viewTick);
    });
    net.step("prepare", { host: () => this.#driveAll() });
    // In the tick of a player's return, so that its snapshot does not show it a ride that is over.
    net.step("prepare", { host: () => this.#finishRides((player) => net.lastFrame(player)) });
    bearWeights(state, engine, (pawn) => {
      const holder = this.#holders.get(pawn);
      return holder && state.motionOf(holder.parts).footing;
    });
    // After the bodies have moved, so that a pawn on a lift is published where the lift now is.
    net.step("simulate", {
      host: () => this.#holders.forEach((_, pawn) => this.#publish(pawn, "set")),
    });
    net.hook("resync", () => this.#restore());
    net.hook("player-lost", (player, gone) => {
      const pawn = state.pawnOf(player);
      if (pawn === null) return;
      if (gone) this.remove(pawn);
      else this.edit(pawn, (step) => this.#abandon(step));
    });
    net.hook("clear", () => {
      for (const [pawn, { player }] of state.rows) if (player === null) this.remove(pawn);
    });
    net.viewpoint((player) => {
      const pawn = state.pawnOf(player);
      return pawn === null ? undefined : state.poses.sample(pawn)?.value.position;
    });
  }

  stepFor(turn: Turn): Step | undefined {
    const pawn = this.#state.pawnOf(turn.player), holder = pawn !== null && this.#holders.get(pawn);
    return holder ? new Step(this.#state, pawn, holder, turn) : undefined;
  }

  read(pawn: PawnId): Step | undefined {
    const holder = this.#holders.get(pawn);
    return holder && new Step(this.#state, pawn, holder);
  }

  edit<T>(pawn: PawnId, change: (step: Step) => T): T {
    this.#require("edit", pawn);
    const result = change(this.read(pawn)!);
    this.#publish(pawn, "set");
    return result;
  }

  spawn(options: PawnOptions): PawnId {
    const state = this.#state;
    state.net.requireHost("pawns.spawn()");
    const { position, yaw, bridge, sockets, ...facts } = readOptions(
      "pawns.spawn",
      pawnRules,
      options,
    );
    this.#requirePlayer("spawn", facts.player);

    const named = {
      ...standardSockets(facts.shape !== null, state.settings.character),
      ...sockets,
    };
    const info = {
      ...facts,
      sockets: Object.entries(named).map(([name, offset]) => ({ name, offset })),
    };
    const pawn = state.rows.add({
      ...info,
      player: null,
      bridge: selectBridge(state, info, bridge),
    });

    this.#holders.set(pawn, { parts: state.partsField.initial, lead: new Lead() });
    const step = this.read(pawn)!;
    step.move({ position });
    if (yaw !== undefined) this.#face(step, yaw);
    step.bridge?.leave?.(step);
    this.#handTo(pawn, facts.player);
    return pawn;
  }

  remove(pawn: PawnId): void {
    this.#require("remove", pawn);
    this.#abandon(this.read(pawn)!);
    for (const hook of this.hooks["before-remove"]) hook(pawn);

    for (const activity of this.#state.activities) activity.forget(pawn);
    this.#holders.delete(pawn);
    this.#state.rows.remove(pawn);
  }

  give(pawn: PawnId, to: unknown): void {
    const state = this.#state, { player: previous } = this.#require("give", pawn);
    const player = playerRule(to, "pawns.give(player)");
    this.#requirePlayer("give", player);
    if (player === previous) return;

    const step = this.read(pawn)!;
    this.#abandon(step);
    const lasting = state.lastingParts.map((part) => [part.name, step.get(part)]);
    this.#holders.set(pawn, {
      parts: { ...state.partsField.initial, ...Object.fromEntries(lasting) },
      lead: new Lead(),
    });
    this.#face(this.read(pawn)!, step.motion.yaw);
    for (const kept of state.activities) kept.restore(this.read(pawn)!);
    this.#handTo(pawn, player);
    for (const hook of this.hooks["control-changed"]) hook(pawn, player);
  }

  drive(pawn: PawnId, input: PawnInput): void {
    const { player } = this.#require("drive", pawn);
    if (player !== null) {
      throw new RopekitError(
        "wrong-state",
        `pawns.drive: player ${player} controls pawn ${pawn}. Give it to nobody first.`,
      );
    }

    const { jump, ...rest } = readInput("pawns.drive", input), holder = this.#holders.get(pawn)!;
    const now = holder.driven ?? this.read(pawn)!.controls;
    const isPress = jump && !holder.isJumpDown;
    holder.isJumpDown = jump ?? holder.isJumpDown;
    holder.driven = { ...now, ...rest, jump: isPress ? "pressed" : now.jump };
  }

  teleport(pawn: PawnId, to: Vec3, options?: unknown): void {
    this.#require("teleport", pawn);
    const position = pawnRules.position(to, "pawns.teleport(position)"), step = this.read(pawn)!;
    const { yaw } = readOptions("pawns.teleport(options)", { yaw: pawnRules.yaw }, options);

    if (yaw !== undefined) this.#face(step, yaw);
    for (const ride of this.#state.rides) ride.interrupt(step, "teleported");
    step.move({ position, velocity: vec.ZERO, footing: null });
    step.bridge?.leave?.(step);
    this.#publish(pawn, "place");
    for (const hook of this.hooks.teleported) hook(pawn);
  }

  push(pawn: PawnId, velocity: Vec3): void {
    this.#require("push", pawn);
    const change = rule.vector({ unit: "m/s", limit: MAX_SPEED })(velocity, "pawns.push(velocity)");
    this.edit(pawn, (step) => step.move({ velocity: vec.add(step.motion.velocity, change) }));
  }

  setBridge(pawn: PawnId, wanted?: string | null): void {
    const state = this.#state, info = this.#require("setBridge", pawn);
    const bridge = selectBridge(state, info, bridgeRule(wanted, "pawns.setBridge(bridge)"));
    if (bridge === info.bridge) return;

    this.edit(pawn, (step) => {
      for (const ride of state.rides) ride.interrupt(step, "bridge-lost");
      state.rows.update(pawn, { bridge });
      step.move({ footing: null });
      step.bridge?.leave?.(step);
    });
  }

  #handTo(pawn: PawnId, player: PlayerId | null): void {
    const other = this.#state.pawnOf(player);
    if (other !== null) this.give(other, null);
    this.#state.rows.update(pawn, { player });
    // Each stream's audience has changed, and must have a value to start from.
    this.#publish(pawn, "place");
  }

  #abandon(step: Step): void {
    for (const activity of this.#state.activities) activity.abandon(step);
  }

  #advance(step: Step, seenTick: number): void {
    const holder = this.#holders.get(step.pawn)!;
    holder.lead.viewTick = seenTick;
    step.advance();
    holder.wasSteered ||= step.wasSteered;
  }

  /** Steps the pawns that no input frame does. */
  #driveAll(): void {
    const state = this.#state;

    for (const [pawn, holder] of this.#holders) {
      if (state.rows.get(pawn)!.player !== null) continue;
      // The bodies have yet to move this tick.
      this.#advance(new Step(state, pawn, holder, undefined, holder.driven), state.net.tick - 1);
      holder.driven &&= { ...holder.driven, jump: holder.isJumpDown ? "held" : "up" };
    }
  }

  #face(step: Step, yaw: number): void {
    const holder = this.#holders.get(step.pawn)!;
    this.#state.facing.order(step, yaw);
    holder.driven &&= { ...holder.driven, yaw, pitch: 0 };
  }

  #publish(pawn: PawnId, how: "set" | "place"): void {
    const state = this.#state, holder = this.#holders.get(pawn);
    if (!holder) return;

    const { parts } = holder, motion = state.motionOf(parts), { yaw, pitch, mode } = motion;
    const { player } = state.rows.get(pawn)!;
    const isOut = () =>
      (state.poses.sample(pawn)?.value.position.y ?? Infinity) < state.bodies.seam.fallLimit;

    if (how === "place") holder.lead = new Lead();
    const position = holder.lead.shown(motion, state.bodies, state.net.tick), wasOut = isOut();
    state.poses[how](pawn, { position, yaw, pitch, mode });
    if (isOut() && !wasOut) state.fellOut.emit({ pawn });
    state.reports[how](pawn, { frame: player === null ? 0 : state.net.lastFrame(player), parts });
    if (holder.wasSteered && state.net.tick % STEERED_CHECKPOINT === 0) {
      state.reports.checkpoint(pawn);
      holder.wasSteered = false;
    }
  }

  /** Takes up each pawn from the streams, on becoming the host; or lets them go, on ceasing to be. */
  #restore(): void {
    const state = this.#state;
    this.#holders.clear();
    if (!state.net.isHost) return;

    for (const pawn of state.rows.ids()) {
      this.#holders.set(pawn, { ...inherit(state, pawn), lead: new Lead() });
    }
    this.#finishRides((player) => player === state.net.player ? this.#predictedFrame : 0);
  }

  /** `frameOf` gives the frame that a player has played up to, or 0 while that is not known. */
  #finishRides(frameOf: (player: PlayerId) => number): void {
    for (const [pawn, holder] of this.#holders) {
      const { riddenTo } = holder;
      if (riddenTo === undefined) continue;

      const { player } = this.#state.rows.get(pawn)!, frame = player === null ? 0 : frameOf(player);
      if (frame === 0) continue;

      holder.riddenTo = undefined;
      finishRide(this.#state, pawn, holder, frame - riddenTo);
    }
  }

  #require(call: string, pawn: PawnId): PawnInfo {
    this.#state.net.requireHost(`pawns.${call}()`);
    const info = this.#state.rows.get(pawn);
    if (info) return info;
    throw new RopekitError("stale-id", `pawns.${call}: there is no pawn ${describe(pawn)}.`);
  }

  #requirePlayer(call: string, player: PlayerId | null): void {
    if (player === null || this.#state.net.players.get(player)) return;
    throw new RopekitError("stale-id", `pawns.${call}: there is no player ${player}.`);
  }
}
