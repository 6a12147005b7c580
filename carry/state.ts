import type { Pawns } from "../bridge/mod.ts";
import type { BodyId, PawnId } from "../common/mod.ts";
import { field, type Net, type Table } from "../net/mod.ts";
import type { Bodies, PhysicsWorld } from "../physics/mod.ts";
import type { CarryPhase, CarryPreset } from "./api.ts";
import { type CarrySettings, speedFactorOf } from "./settings.ts";

interface CarryableRow {
  readonly preset: string;
  readonly phase: CarryPhase;
  readonly serial: number;
}

/** What can be carried, and by whom. Who holds what is in `holds.ts`. */
export class CarryState {
  readonly carryables: Table<BodyId, CarryableRow>;
  /** A pawn without a row may carry anything. */
  readonly restrictions: Table<PawnId, { presets: readonly string[] }>;
  readonly presetNames: readonly string[];

  constructor(
    readonly net: Net,
    readonly physics: PhysicsWorld,
    readonly bodies: Bodies,
    readonly pawns: Pawns,
    readonly settings: CarrySettings,
  ) {
    this.presetNames = Object.keys(settings.presets);
    const preset = field.choice(this.presetNames);

    this.carryables = net.table("carryables", {
      row: {
        preset,
        phase: field.choice<CarryPhase>(["idle", "held", "throwing", "free"]),
        serial: field.integer({ min: 0 }),
      },
    });
    this.restrictions = net.table("restrictions", {
      row: { presets: field.list(preset, this.presetNames.length) },
      limit: 1000,
    });
  }

  /** `undefined` for a body that is not carryable, or that this client has not heard of yet. */
  presetOf(body: BodyId): CarryPreset | undefined {
    const row = this.carryables.get(body);
    return row && this.settings.presets[row.preset];
  }

  speedFactorOf(body: BodyId): number {
    const preset = this.presetOf(body), info = this.bodies.get(body);
    return preset && info ? speedFactorOf(preset, info.mass) : 1;
  }

  mayCarry(pawn: PawnId, body: BodyId): boolean {
    return this.restrictions.get(pawn)?.presets.includes(this.carryables.get(body)!.preset) ?? true;
  }

  /** On the host: changes a carryable's row, and counts the change. */
  change(body: BodyId, change: Partial<Omit<CarryableRow, "serial">>): void {
    const serial = (this.carryables.get(body)!.serial + 1) % 2 ** 31;
    this.carryables.update(body, { ...change, serial });
  }
}
