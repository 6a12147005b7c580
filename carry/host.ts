import type { PawnStep } from "../bridge/mod.ts";
import {
  type BodyId,
  describe,
  type PawnId,
  pose,
  readOptions,
  RopekitError,
  type Rule,
  rule,
  vec,
  type Vec3,
} from "../common/mod.ts";
import { bodyRules } from "../physics/mod.ts";
import type { CarryableOptions, CarryHost, ThrowOptions } from "./api.ts";
import { type Hold, type HoldPose, stanceOf } from "./grip.ts";
import type { CarriedBodies } from "./holds.ts";
import { passPhases } from "./settling.ts";
import { DEFAULT_PRESET } from "./settings.ts";
import type { CarryState } from "./state.ts";
import { checkTake } from "./verbs.ts";

const grabRules = { point: rule.nullable(rule.vector({ unit: "m" })) };

const throwRules = {
  strength: rule.number({ min: 0, max: 1, default: 1 }),
  direction: rule.vector({ default: vec.ZERO }),
};

/** On the host: the game's calls, and the endings that no player asks for. */
export class CarryAuthority {
  readonly calls: CarryHost = {
    grab: (pawn, body, options) => {
      this.#requirePawn("host.grab", pawn, "carry.grab()");
      this.#requireBody("host.grab", body);
      const { point } = readOptions("carry.host.grab", grabRules, options);
      return this.#state.pawns.seam.edit(pawn, (step) => {
        const refusal = checkTake(this.#state, this.#holds, step, { body, point });
        if (!refusal) this.#holds.begin(step, this.#fetch(step, body, point));
        return refusal;
      });
    },
    drop: (pawn) => {
      this.#requirePawn("host.drop", pawn, "carry.drop()");
      return this.#ifHolding(pawn, (step) => this.#holds.end(step, "dropped"));
    },
    throw: (pawn, options?: ThrowOptions) => {
      this.#requirePawn("host.throw", pawn, "carry.throw()");
      const { strength, direction } = readOptions("carry.host.throw", throwRules, options);
      return this.#ifHolding(pawn, (step) => this.#holds.throw(step, strength, direction));
    },
    restrict: (pawn, presets) => this.#restrict(pawn, presets),
  };

  readonly #state: CarryState;
  readonly #holds: CarriedBodies;
  readonly #preset: Rule<string>;

  constructor(state: CarryState, private readonly grip: HoldPose, holds: CarriedBodies) {
    this.#state = state;
    this.#holds = holds;
    this.#preset = rule.choice(state.presetNames, DEFAULT_PRESET);
    const { bodies, pawns } = state;

    bodies.seam.hook("before-move", (body) => this.#release(body, "dropped"));
    bodies.seam.hook("before-remove", (body) => this.disable(body));
    pawns.seam.hook("before-remove", (pawn) => void state.restrictions.remove(pawn));
    passPhases(state, (body) => this.#release(body, "dropped"));
  }

  spawn(options: CarryableOptions): BodyId {
    this.#state.net.requireHost("carry.spawn()");
    const rules = { ...bodyRules, preset: this.#preset };
    const { preset, ...facts } = readOptions("carry.spawn", rules, options);

    const body = this.#state.bodies.spawn(facts);
    this.enable(body, preset);
    return body;
  }

  enable(body: BodyId, name?: string): void {
    this.#requireBody("enable", body);
    const state = this.#state, preset = this.#preset(name, "carry.enable(preset)");
    const row = state.carryables.get(body);

    if (!row) {
      const phase = state.bodies.isResting(body) ? "idle" : "free";
      state.carryables.set(body, { preset, phase, serial: 0 });
    } else if (row.preset !== preset) {
      // A hold cannot change its kind, nor keep more holders than the new preset has.
      const { hold, holders } = state.settings.presets[preset];
      const kept = hold === state.presetOf(body)!.hold ? holders : 0;
      for (const { pawn } of this.#holds.holdersOf(body).slice(kept)) this.#end(pawn, "dropped");
      state.change(body, { preset });
      this.#enforceRestriction(body);
    }
  }

  disable(body: BodyId): void {
    this.#requireBody("disable", body);
    this.#release(body, "object-lost");
    this.#state.carryables.remove(body);
  }

  /** The hold for a grab from anywhere. A body that a spring could not reach is brought to the hand. */
  #fetch(step: PawnStep, body: BodyId, point: Vec3 | null): Hold {
    const state = this.#state, holds = this.#holds, hold = holds.holdFor(step, body, point);
    if (!hold.grasp) return hold;

    const { reach } = state.presetOf(body)!;
    const grasp = { ...hold.grasp, distance: Math.min(hold.grasp.distance, reach) };
    if (!holds.grasping!.wouldSlip(step, body, grasp) || holds.holdersOf(body).length > 0) {
      return { ...hold, grasp };
    }
    const at = this.grip.place(stanceOf(state, step), hold);
    state.bodies.teleport(body, at);
    const distance = vec.distance(pose.toWorld(at, grasp.point), step.eye);
    return { ...hold, grasp: { ...grasp, distance } };
  }

  #restrict(pawn: PawnId, given: readonly string[] | null): void {
    this.#requirePawn("host.restrict", pawn);
    const { restrictions, presetNames } = this.#state;
    const names = rule.nullable(rule.list(rule.choice(presetNames), { max: 4096 }));
    const presets = names(given, "carry.host.restrict(presets)");

    if (presets) restrictions.set(pawn, { presets: [...new Set(presets)] });
    else restrictions.remove(pawn);

    const hold = this.#holds.activity.current(pawn);
    if (hold) this.#enforceRestriction(hold.body);
  }

  #enforceRestriction(body: BodyId): void {
    for (const { pawn } of this.#holds.holdersOf(body)) {
      if (!this.#state.mayCarry(pawn, body)) this.#end(pawn, "owner-lost");
    }
  }

  #release(body: BodyId, reason: "dropped" | "object-lost"): void {
    for (const [pawn, hold] of this.#holds.activity.entries()) {
      if (hold.body === body) this.#end(pawn, reason);
    }
  }

  #end(pawn: PawnId, reason: "dropped" | "object-lost" | "owner-lost"): void {
    this.#ifHolding(pawn, (step) => this.#holds.end(step, reason));
  }

  #ifHolding(pawn: PawnId, end: (step: PawnStep) => void): "not-holding" | undefined {
    if (!this.#holds.activity.current(pawn)) return "not-holding";
    this.#state.pawns.seam.edit(pawn, end);
  }

  #requirePawn(call: string, pawn: PawnId, instead?: string): void {
    this.#state.net.requireHost(`carry.${call}()`, instead);
    if (this.#state.pawns.get(pawn)) return;
    throw new RopekitError("stale-id", `carry.${call}: there is no pawn ${describe(pawn)}.`);
  }

  #requireBody(call: string, body: BodyId): void {
    this.#state.net.requireHost(`carry.${call}()`);
    if (this.#state.bodies.get(body)) return;
    throw new RopekitError("stale-id", `carry.${call}: there is no body ${describe(body)}.`);
  }
}
