import {
  type BodyId,
  type PawnId,
  type Pose,
  pose,
  RopekitError,
  vec,
  type Vec3,
} from "../../common/mod.ts";
import { field, type Net, type NetEvent, type Table, ticksIn } from "../../net/mod.ts";
import type { Bodies } from "../../physics/mod.ts";
import type { InteractableEvents, InteractableId, InteractablePhase, Use } from "./api.ts";
import { Doors } from "./doors.ts";
import {
  type CheckedBehaviour,
  type CheckedPreset,
  type InteractableSettings,
  MAX_VALUE,
} from "./settings.ts";

export interface InteractableRow {
  readonly kind: string;
  readonly preset: string;
  readonly body: BodyId | null;
  readonly position: Vec3;
  readonly value: number;
  readonly enabled: boolean;
  readonly locked: boolean;
  /** The tick on which its latest hold began. */
  readonly engagedAt: number;
  /** The tick on which its cooldown is over, or a taken pickup returns. */
  readonly readyAt: number;
}

/** All that peers share about interactables but their holds, and the one way that a use completes. */
export class InteractableState {
  readonly rows: Table<InteractableId, InteractableRow>;
  readonly used: NetEvent<InteractableEvents["used"]>;
  readonly doors: Doors;

  /** Those whose behaviour is running, which may not be used again from inside it. */
  readonly #completing = new Set<InteractableId>();

  constructor(readonly net: Net, readonly settings: InteractableSettings, bodies: Bodies) {
    const tick = field.integer({ min: 0 }), value = field.integer();
    this.rows = net.table("interactables", {
      row: {
        kind: field.text(64),
        preset: field.choice(Object.keys(settings.presets)),
        body: field.nullable(field.id<BodyId>()),
        position: field.vector({ step: 0.001 }),
        value,
        enabled: field.boolean(),
        locked: field.boolean(),
        engagedAt: tick,
        readyAt: tick,
      },
    });
    this.used = net.event("used", {
      interactable: field.id<InteractableId>(),
      pawn: field.nullable(field.id<PawnId>()),
      value,
    });
    this.doors = new Doors(this, bodies);
    net.hook("resync", () => {
      for (const [id, row] of net.isHost ? this.rows : []) this.#checkFit(id, row);
    });
  }

  /** A save may be of a version of the game in which a preset meant something else. */
  #checkFit(id: InteractableId, row: InteractableRow): void {
    const name = `interactable ${id}, of the preset "${row.preset}",`;
    this.acceptValue(row, row.value, `The value of ${name}`);
    const isDoor = this.behaviourOf(row).extends === "door";
    if (isDoor === this.doors.has(id)) return;
    throw new RopekitError("invalid-value", `The ${name} ${isDoor ? "was no" : "was a"} door.`);
  }

  presetOf(row: InteractableRow): CheckedPreset {
    return this.settings.presets[row.preset];
  }

  behaviourOf(row: InteractableRow): CheckedBehaviour {
    return this.settings.behaviours[this.presetOf(row).behaviour];
  }

  useOf(interactable: InteractableId, pawn: PawnId | null): Use {
    const { kind, value } = this.rows.get(interactable)!;
    return { interactable, kind, value, pawn };
  }

  /** Where it is in the world, given a way to find its body. */
  placeOf({ body, position }: InteractableRow, locate: (body: BodyId) => Pose | undefined): Vec3 {
    const carrier = body === null ? undefined : locate(body);
    return carrier ? pose.toWorld(carrier, position) : vec.copy(position);
  }

  isTaken(row: InteractableRow): boolean {
    return row.value !== 0 && this.behaviourOf(row).extends === "pickup";
  }

  phaseOf(row: InteractableRow, isHeld: boolean): InteractablePhase {
    if (!row.enabled) return "disabled";
    if (this.isTaken(row)) return this.presetOf(row).returnTime === null ? "disabled" : "cooldown";
    if (isHeld) return "engaged";
    return this.net.tick < row.readyAt ? "cooldown" : "idle";
  }

  /** Whether it could be used now, if nobody is holding it. */
  isReady(interactable: InteractableId): boolean {
    const row = this.rows.get(interactable)!, isLockedShut = row.locked && row.value === 0;
    return this.phaseOf(row, false) === "idle" && !isLockedShut &&
      !this.#completing.has(interactable);
  }

  /** On the host. If the game's behaviour throws, so does this, and nothing is written. */
  complete(interactable: InteractableId, pawn: PawnId | null): void {
    const row = this.rows.get(interactable)!, behaviour = this.behaviourOf(row);
    let value = usualValue(behaviour, this.presetOf(row), row.value);

    if (behaviour.complete) {
      this.#completing.add(interactable);
      try {
        const answer = behaviour.complete(this.useOf(interactable, pawn), value);
        const key = `What the behaviour "${this.presetOf(row).behaviour}" returns`;
        value = this.acceptValue(row, answer, key);
      } finally {
        this.#completing.delete(interactable);
      }
    }

    this.used.emit({ interactable, pawn, value });
    // Its behaviour may have removed it.
    if (!this.rows.has(interactable)) return;
    this.write(interactable, value);
    if (!this.isTaken(this.rows.get(interactable)!)) this.startCooldown(interactable);
  }

  acceptValue(row: InteractableRow, given: number, key: string): number {
    const isLever = this.behaviourOf(row).extends === "lever";
    const range = isLever ? { min: 0, max: this.presetOf(row).positions - 1 } : {};
    return field.integer(range).accept(given, key);
  }

  /** On the host: the one way that a value changes, so that a door and a pickup always follow it. */
  write(interactable: InteractableId, value: number): void {
    const before = this.rows.get(interactable)!, row = { ...before, value };
    if (this.isTaken(row) !== this.isTaken(before)) {
      const { returnTime } = this.presetOf(row);
      row.readyAt = value === 0 || returnTime === null ? 0 : this.net.tick + ticksIn(returnTime);
    }
    this.rows.set(interactable, row);
    if (this.behaviourOf(row).extends === "door") this.doors.aim(interactable, value !== 0);
  }

  startCooldown(interactable: InteractableId): void {
    const ticks = ticksIn(this.presetOf(this.rows.get(interactable)!).cooldown);
    if (ticks > 0) this.rows.update(interactable, { readyAt: this.net.tick + ticks });
  }
}

function usualValue(behaviour: CheckedBehaviour, preset: CheckedPreset, value: number): number {
  switch (behaviour.extends) {
    case "toggle":
    case "door":
    case "pickup":
      return value === 0 ? 1 : 0;
    case "lever":
      return (value + 1) % preset.positions;
    default:
      return value === MAX_VALUE ? 0 : value + 1;
  }
}
