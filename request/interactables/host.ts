import type { Pawns } from "../../bridge/mod.ts";
import {
  type BodyId,
  describe,
  invalid,
  type PawnId,
  readOptions,
  RopekitError,
  rule,
} from "../../common/mod.ts";
import type { Bodies } from "../../physics/mod.ts";
import type { InteractableHost, InteractableId, InteractableOptions } from "./api.ts";
import { mountRules } from "./doors.ts";
import type { TimedUses } from "./holds.ts";
import type { InteractableState } from "./state.ts";

/** On the host: the game's calls on interactables. */
export class InteractableAuthority {
  readonly calls: InteractableHost = {
    use: (interactable, pawn = null) => {
      this.#require("host.use", interactable, "interactables.use()");
      if (pawn !== null) this.#requirePawn("host.use", pawn);
      const state = this.#state;
      if (!state.isReady(interactable) || this.#holds.userOf(interactable) !== null) {
        return "not-usable";
      }

      const succeeded = state.net.log.guard("An interactable's behaviour", () => {
        state.complete(interactable, pawn);
        return true;
      });
      return succeeded ? undefined : "denied";
    },

    release: (pawn) => {
      this.#state.net.requireHost("interactables.host.release()", "interactables.release()");
      this.#requirePawn("host.release", pawn);
      if (!this.#holds.activity.current(pawn)) return "not-holding";
      this.#end(pawn, "released");
    },
  };

  readonly #state: InteractableState;
  readonly #holds: TimedUses;
  readonly #bodies: Bodies;
  readonly #pawns: Pawns;

  constructor(state: InteractableState, holds: TimedUses, bodies: Bodies, pawns: Pawns) {
    this.#state = state;
    this.#holds = holds;
    this.#bodies = bodies;
    this.#pawns = pawns;

    bodies.seam.hook("before-remove", (body) => {
      for (const [id, row] of [...state.rows]) if (row.body === body) this.remove(id);
    });
    state.net.hook("clear", () => {
      for (const id of state.rows.ids()) this.remove(id);
    });
  }

  spawn(options: InteractableOptions): InteractableId {
    const { net, rows, doors, settings: { presets, behaviours } } = this.#state;
    net.requireHost("interactables.spawn()");
    const { kind, hinge, slider, ...facts } = readOptions("interactables.spawn", {
      position: rule.vector({ unit: "m" }),
      body: rule.nullable(rule.id<BodyId>()),
      preset: rule.choice(Object.keys(presets), "instant"),
      kind: rule.optional(rule.text({ min: 1, max: 64 })),
      enabled: rule.boolean(true),
      locked: rule.boolean(false),
      ...mountRules(),
    }, options);
    if (facts.body !== null && !this.#bodies.get(facts.body)) {
      throw new RopekitError("stale-id", `interactables.spawn: there is no body ${facts.body}.`);
    }

    const { behaviour, startsOn } = presets[facts.preset];
    const isDoor = behaviours[behaviour].extends === "door";
    if (!isDoor && (hinge || slider || facts.locked)) {
      const wanted = "a door's, to have a hinge, a slider or a lock";
      throw invalid("interactables.spawn.preset", wanted, facts.preset);
    }
    const mount = doors.mountOf(facts.body, hinge, slider);

    const id = rows.add({
      ...facts,
      kind: kind ?? facts.preset,
      value: 0,
      engagedAt: 0,
      readyAt: 0,
    });
    if (startsOn) this.#state.write(id, 1);
    if (isDoor) doors.add(id, mount);
    return id;
  }

  remove(interactable: InteractableId): void {
    this.#require("remove", interactable);
    this.#end(this.#holds.userOf(interactable), "removed");
    this.#state.doors.remove(interactable);
    this.#state.rows.remove(interactable);
  }

  setEnabled(interactable: InteractableId, given: boolean): void {
    this.#require("setEnabled", interactable);
    const enabled = rule.boolean()(given, "interactables.setEnabled(enabled)");
    if (!enabled) this.#end(this.#holds.userOf(interactable), "disabled");
    this.#state.rows.update(interactable, { enabled });
  }

  setLocked(door: InteractableId, given: boolean): void {
    this.#require("setLocked", door);
    const state = this.#state, locked = rule.boolean()(given, "interactables.setLocked(locked)");
    if (state.behaviourOf(state.rows.get(door)!).extends !== "door") {
      throw invalid("interactables.setLocked(door)", "a door", door);
    }
    state.rows.update(door, { locked });
  }

  setValue(interactable: InteractableId, given: number): void {
    this.#require("setValue", interactable);
    const state = this.#state, row = state.rows.get(interactable)!;
    state.write(interactable, state.acceptValue(row, given, "interactables.setValue(value)"));
  }

  #end(user: PawnId | null, reason: "released" | "removed" | "disabled"): void {
    if (user !== null) {
      this.#pawns.seam.edit(user, (step) => this.#holds.activity.end(step, reason));
    }
  }

  #require(call: string, interactable: InteractableId, instead?: string): void {
    this.#state.net.requireHost(`interactables.${call}()`, instead);
    if (this.#state.rows.has(interactable)) return;
    const problem = `there is no interactable ${describe(interactable)}.`;
    throw new RopekitError("stale-id", `interactables.${call}: ${problem}`);
  }

  #requirePawn(call: string, pawn: PawnId): void {
    if (this.#pawns.get(pawn)) return;
    throw new RopekitError(
      "stale-id",
      `interactables.${call}: there is no pawn ${describe(pawn)}.`,
    );
  }
}
