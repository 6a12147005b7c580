import {
  describe,
  type PawnId,
  type PlayerId,
  readOptions,
  RopekitError,
  rule,
  vec,
  type Vec3,
} from "../../common/mod.ts";
import type { PawnInput, PawnOptions } from "../api.ts";
import type { PawnInfo } from "../pawn.ts";
import { readInput } from "../step/controls.ts";
import { standardSockets } from "../step/geometry.ts";
import type { PawnHost } from "./host.ts";
import { Kept } from "./kept.ts";
import type { PawnHooks } from "../seam.ts";
import { selectBridge } from "../bridges/selection.ts";
import { bridgeRule, MAX_SPEED, pawnRules, playerRule } from "../settings.ts";
import type { PawnState } from "../state.ts";
import type { Step } from "../step/step.ts";

/** On the host: the game's calls on pawns, and the hooks that tell features of them. */
export class PawnCommands {
  readonly hooks: { [Name in keyof PawnHooks]: PawnHooks[Name][] } = {
    "before-remove": [],
    "control-changed": [],
    "teleported": [],
  };

  readonly #state: PawnState;
  readonly #host: PawnHost;

  constructor(state: PawnState, host: PawnHost) {
    this.#state = state;
    this.#host = host;
    const { net } = state;

    net.hook("player-lost", (player, gone) => {
      const pawn = state.pawnOf(player);
      if (pawn === null) return;
      if (gone) this.remove(pawn);
      else this.edit(pawn, (step) => this.#abandon(step));
    });
    net.hook("clear", () => {
      for (const [pawn, { player }] of state.rows) if (player === null) this.remove(pawn);
    });
  }

  edit<T>(pawn: PawnId, change: (step: Step) => T): T {
    this.#require("edit", pawn);
    const result = change(this.#host.read(pawn)!);
    this.#host.publish(pawn, "set");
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

    this.#host.holders.set(pawn, new Kept(state.partsField.initial));
    const step = this.#host.read(pawn)!;
    step.place(position);
    if (yaw !== undefined) this.#face(step, yaw);
    step.bridge?.leave?.(step);
    this.#handTo(pawn, facts.player);
    return pawn;
  }

  remove(pawn: PawnId): void {
    this.#require("remove", pawn);
    this.#abandon(this.#host.read(pawn)!);
    for (const hook of this.hooks["before-remove"]) hook(pawn);

    for (const activity of this.#state.activities) activity.forget(pawn);
    this.#host.holders.delete(pawn);
    this.#state.rows.remove(pawn);
  }

  give(pawn: PawnId, to: unknown): void {
    const state = this.#state, { player: previous } = this.#require("give", pawn);
    const player = playerRule(to, "pawns.give(player)");
    this.#requirePlayer("give", player);
    if (player === previous) return;

    const step = this.#host.read(pawn)!;
    this.#abandon(step);
    const lasting = state.lastingParts.map((part) => [part.name, step.get(part)]);
    const parts = { ...state.partsField.initial, ...Object.fromEntries(lasting) };
    this.#host.holders.set(pawn, new Kept(parts));
    this.#face(this.#host.read(pawn)!, step.motion.yaw);
    for (const kept of state.activities) kept.restore(this.#host.read(pawn)!);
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

    const { jump, ...rest } = readInput("pawns.drive", input),
      holder = this.#host.holders.get(pawn)!;
    const now = holder.driven ?? this.#host.read(pawn)!.controls;
    const isPress = jump && !holder.isJumpDown;
    holder.isJumpDown = jump ?? holder.isJumpDown;
    holder.driven = { ...now, ...rest, jump: isPress ? "pressed" : now.jump };
  }

  teleport(pawn: PawnId, to: Vec3, options?: unknown): void {
    this.#require("teleport", pawn);
    const position = pawnRules.position(to, "pawns.teleport(position)"),
      step = this.#host.read(pawn)!;
    const { yaw } = readOptions("pawns.teleport(options)", { yaw: pawnRules.yaw }, options);

    if (yaw !== undefined) this.#face(step, yaw);
    for (const ride of this.#state.rides) ride.interrupt(step, "teleported");
    step.place(position);
    step.bridge?.leave?.(step);
    this.#host.publish(pawn, "place");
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
      step.move({ footing: null, carrier: null });
      step.bridge?.leave?.(step);
    });
  }

  #handTo(pawn: PawnId, player: PlayerId | null): void {
    const other = this.#state.pawnOf(player);
    if (other !== null) this.give(other, null);
    this.#state.rows.update(pawn, { player });
    // Each stream's audience has changed, and must have a value to start from.
    this.#host.publish(pawn, "place");
  }

  #abandon(step: Step): void {
    for (const activity of this.#state.activities) activity.abandon(step);
  }

  #face(step: Step, yaw: number): void {
    const holder = this.#host.holders.get(step.pawn)!;
    this.#state.facing.order(step, yaw);
    holder.driven &&= { ...holder.driven, yaw, pitch: 0 };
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
