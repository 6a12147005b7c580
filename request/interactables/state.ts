import { type BodyId, type PawnId, type Pose, pose, vec, type Vec3 } from "../../common/mod.ts";
import { field, type Net, type NetEvent, type Table, ticksIn } from "../../net/mod.ts";
import type { InteractableEvents, InteractableId, InteractablePreset, Use } from "./api.ts";
import { type CheckedBehaviour, type InteractableSettings, MAX_VALUE } from "./settings.ts";

export interface InteractableRow {
  readonly kind: string;
  readonly preset: string;
  readonly body: BodyId | null;
  readonly position: Vec3;
  readonly value: number;
  readonly enabled: boolean;
  /** The tick on which its latest hold began. */
  readonly engagedAt: number;
  /** The tick on which its cooldown is over. */
  readonly readyAt: number;
}

/** All that peers share about interactables but their holds, and the one way that a use completes. */
export class InteractableState {
  readonly rows: Table<InteractableId, InteractableRow>;
  readonly used: NetEvent<InteractableEvents["used"]>;

  /** Those whose behaviour is running, which may not be used again from inside it. */
  readonly #completing = new Set<InteractableId>();

  constructor(readonly net: Net, readonly settings: InteractableSettings) {
    const tick = field.integer({ min: 0 }), value = field.integer();
    this.rows = net.table("interactables", {
      row: {
        kind: field.text(64),
        preset: field.choice(Object.keys(settings.presets)),
        body: field.nullable(field.id<BodyId>()),
        position: field.vector({ step: 0.001 }),
        value,
        enabled: field.boolean(),
        engagedAt: tick,
        readyAt: tick,
      },
    });
    this.used = net.event("used", {
      interactable: field.id<InteractableId>(),
      pawn: field.nullable(field.id<PawnId>()),
      value,
    });
  }

  presetOf(row: InteractableRow): InteractablePreset {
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

  /** Whether it could be used now, if nobody is holding it. */
  isReady(interactable: InteractableId): boolean {
    const { enabled, readyAt } = this.rows.get(interactable)!;
    return enabled && this.net.tick >= readyAt && !this.#completing.has(interactable);
  }

  /** On the host. If the game's behaviour throws, so does this, and nothing is written. */
  complete(interactable: InteractableId, pawn: PawnId | null): void {
    const row = this.rows.get(interactable)!, behaviour = this.behaviourOf(row);
    let value = usualValue(behaviour, row.value);

    if (behaviour.complete) {
      this.#completing.add(interactable);
      try {
        const answer = behaviour.complete(this.useOf(interactable, pawn), value);
        const key = `What the behaviour "${this.presetOf(row).behaviour}" returns`;
        value = field.integer().accept(answer, key);
      } finally {
        this.#completing.delete(interactable);
      }
    }

    this.used.emit({ interactable, pawn, value });
    // A pickup removes itself.
    if (!this.rows.has(interactable)) return;
    this.rows.update(interactable, { value });
    this.startCooldown(interactable);
  }

  startCooldown(interactable: InteractableId): void {
    const ticks = ticksIn(this.presetOf(this.rows.get(interactable)!).cooldown);
    if (ticks > 0) this.rows.update(interactable, { readyAt: this.net.tick + ticks });
  }
}

function usualValue(behaviour: CheckedBehaviour, value: number): number {
  if (behaviour.extends === "toggle") return value === 0 ? 1 : 0;
  return value === MAX_VALUE ? 0 : value + 1;
}
