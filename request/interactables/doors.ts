// How far each door is open, and the moving of its body. That follows from a row and the tick, so a
// door's row is written when it sets off, and not on the way.

import {
  type BodyId,
  clamp,
  invalid,
  type Pose,
  quat,
  rule,
  vec,
  type Vec3,
} from "../../common/mod.ts";
import { field, type Table, ticksIn } from "../../net/mod.ts";
import type { Bodies } from "../../physics/mod.ts";
import type { InteractableId } from "./api.ts";
import type { InteractableState } from "./state.ts";

/** How a body goes from shut to open, in the world: a turn about a line, and then a shift. */
interface Mount {
  readonly shut: Pose;
  readonly point: Vec3;
  readonly axis: Vec3;
  readonly angle: number;
  readonly travel: Vec3;
}

interface DoorRow {
  readonly mount: Mount | null;
  /** Whether it makes for open or for shut. */
  readonly opening: boolean;
  /** How far open it was on the tick `since`. */
  readonly from: number;
  readonly since: number;
  /** How long the whole way takes, since a save may be opened with another `openTime`. `null` is the preset's. */
  readonly ticks: number | null;
}

export function mountRules() {
  return {
    hinge: rule.optional(rule.object({
      point: rule.vector({ unit: "m" }),
      axis: rule.vector({ default: vec.UP }),
      angle: rule.number({
        min: -2 * Math.PI,
        max: 2 * Math.PI,
        unit: "rad",
        default: Math.PI / 2,
      }),
    })),
    slider: rule.optional(rule.object({ travel: rule.vector({ unit: "m", limit: 1000 }) })),
  };
}

export class Doors {
  readonly #state: InteractableState;
  readonly #bodies: Bodies;
  readonly #rows: Table<InteractableId, DoorRow>;
  /** Those whose bodies may not be where their rows say. A tick need not look at the others. */
  readonly #unsettled = new Set<InteractableId>();

  constructor(state: InteractableState, bodies: Bodies) {
    const { net } = state, exact = field.float();
    const vector = field.object({ x: exact, y: exact, z: exact });
    const rotation = field.object({ x: exact, y: exact, z: exact, w: exact });
    this.#state = state;
    this.#bodies = bodies;
    this.#rows = net.table("doors", {
      row: {
        mount: field.nullable(field.object({
          shut: field.object({ position: vector, rotation }),
          point: vector,
          axis: vector,
          angle: exact,
          travel: vector,
        })),
        opening: field.boolean(),
        from: exact,
        since: field.integer({ min: 0 }),
        ticks: field.nullable(field.integer({ min: 1 })),
      },
    });

    this.#rows.mirror((id, row) => row ? this.#unsettled.add(id) : this.#unsettled.delete(id));
    net.hook("resync", () => {
      for (const id of this.#rows.ids()) this.#unsettled.add(id);
    });
    net.step("prepare", { host: () => this.#move() });
  }

  has(id: InteractableId): boolean {
    return this.#rows.has(id);
  }

  /** From 0 to 1. It is 0 for what is no door. */
  openness(id: InteractableId, tick: number): number {
    const door = this.#rows.get(id);
    if (!door || !this.#state.rows.has(id)) return 0;
    const gone = Math.max(0, tick - door.since) / (door.ticks ?? this.#ticksOf(id));
    return clamp(door.from + (door.opening ? gone : -gone), 0, 1);
  }

  /** Checks a hinge or a slider against the body that it is to move. */
  mountOf(
    body: BodyId | null,
    hinge: Pick<Mount, "point" | "axis" | "angle"> | undefined,
    slider: Pick<Mount, "travel"> | undefined,
  ): Mount | null {
    if (!hinge && !slider) return null;
    const key = "interactables.spawn";
    if (hinge && slider) throw invalid(`${key}.slider`, "left out when there is a hinge", slider);
    if (hinge && vec.length(hinge.axis) < 1e-6) {
      throw invalid(`${key}.hinge.axis`, "a direction", hinge.axis);
    }

    const isTaken = [...this.#rows]
      .some(([id, { mount }]) => mount && this.#state.rows.get(id)!.body === body);
    if (body === null || !this.#bodies.get(body)!.kinematic || isTaken) {
      throw invalid(`${key}.body`, "a kinematic body that no other door moves", body);
    }

    return {
      shut: this.#bodies.seam.present(body)!,
      point: hinge?.point ?? vec.ZERO,
      axis: vec.normalize(hinge?.axis ?? vec.UP),
      angle: hinge?.angle ?? 0,
      travel: slider?.travel ?? vec.ZERO,
    };
  }

  add(id: InteractableId, mount: Mount | null): void {
    const { body, value } = this.#state.rows.get(id)!, opening = value !== 0;
    this.#rows.set(id, { mount, opening, from: opening ? 1 : 0, since: 0, ticks: null });
    if (mount && opening) this.#bodies.teleport(body!, poseOf(mount, 1));
  }

  /** Has a door make for open or shut, from wherever it has got to. */
  aim(id: InteractableId, opening: boolean): void {
    const door = this.#rows.get(id);
    if (door?.opening === opening) return;
    const since = this.#state.net.tick;
    this.#rows.set(id, {
      mount: door?.mount ?? null,
      opening,
      from: this.openness(id, since),
      since,
      ticks: this.#ticksOf(id),
    });
  }

  remove(id: InteractableId): void {
    this.#rows.remove(id);
  }

  #ticksOf(id: InteractableId): number {
    return ticksIn(this.#state.presetOf(this.#state.rows.get(id)!).openTime);
  }

  #move(): void {
    const { rows, net } = this.#state;
    for (const id of this.#unsettled) {
      const { mount, opening } = this.#rows.get(id)!, openness = this.openness(id, net.tick);
      if (mount) this.#bodies.move(rows.get(id)!.body!, poseOf(mount, openness));
      if (openness === (opening ? 1 : 0)) this.#unsettled.delete(id);
    }
  }
}

function poseOf({ shut, point, axis, angle, travel }: Mount, openness: number): Pose {
  const turn = quat.fromAxisAngle(axis, angle * openness);
  const swung = vec.add(point, quat.rotate(turn, vec.subtract(shut.position, point)));
  return {
    position: vec.addScaled(swung, travel, openness),
    rotation: quat.multiply(turn, shut.rotation),
  };
}
