// The winch that raises the gate, the lever that runs the lift, and the drawbridge's windlass.

import {
  type Bodies,
  field,
  type Interactable,
  type InteractableId,
  type Interactables,
  type Net,
  type Ropes,
  TICK_RATE,
} from "ropekit";
import { at } from "./ground.ts";
import { drawbridgeRope } from "./jointed.ts";
import { DRAWBRIDGE, GATE, LEVER, LIFT, WINCH, WINDLASS } from "./structures.ts";
import type { Upkeep } from "./upkeep.ts";

/** Of the windlass, in metres a tick. */
const SPEED = 1.6 / TICK_RATE;

/** How long the running lift makes for each end, with its wait there. */
const TRIP_TICKS = 6 * TICK_RATE;

const ROW = {
  winch: field.id<InteractableId>(),
  gate: field.id<InteractableId>(),
  lever: field.id<InteractableId>(),
  lift: field.id<InteractableId>(),
  windlass: field.id<InteractableId>(),
};

/** How far the windlass is paid out, from 0 to 1. Each hold winds it the other way. */
export function windingOf({ value, gauge }: Interactable): number {
  return value % 2 === 0 ? gauge : 1 - gauge;
}

/** Returns what lowers the gate and the lift again, and raises the drawbridge. */
export function keepMachines(
  net: Net,
  { bodies, interactables, ropes }: { bodies: Bodies; interactables: Interactables; ropes: Ropes },
  station: Upkeep["station"],
): () => void {
  const machines = net.table("machines", { row: ROW, limit: 1 });

  function install(): void {
    // Sliding doors that no player can use: the winch and the lever work them.
    const slider = (kind: string, { size, centre, rise }: typeof GATE) =>
      interactables.spawn({
        preset: kind,
        body: bodies.spawn({
          kind,
          shape: { kind: "box", size },
          position: centre,
          kinematic: true,
        }),
        position: at(0, 0, 0),
        slider: { travel: at(0, rise, 0) },
        enabled: false,
      });

    machines.add({
      winch: interactables.spawn({ preset: "winch", position: WINCH }),
      gate: slider("gate", GATE),
      lever: interactables.spawn({ preset: "switch", kind: "lever", position: LEVER }),
      lift: slider("lift", LIFT),
      windlass: interactables.spawn({ preset: "windlass", position: WINDLASS }),
    });
  }

  /** Winds the drawbridge's ropes one tick's worth toward a share of the way down. */
  function wind(share: number): void {
    station("drawbridge")?.ropes.forEach((rope, index) => {
      const length = ropes.get(rope)?.length;
      if (length === undefined) return;
      // A little slack at the end leaves the deck on its limit, where it lies firm.
      const left = drawbridgeRope(index, DRAWBRIDGE.raised * (1 - share) - 0.02 * share) - length;
      if (Math.abs(left) < 0.002) return;
      ropes.setLength(rope, length + Math.max(-SPEED, Math.min(SPEED, left)));
    });
  }

  net.step("prepare", {
    host() {
      if (machines.size === 0) install();

      for (const [, { winch, gate, lever, lift, windlass }] of machines) {
        // The gate follows the winding, and falls back unless it is wound all the way.
        const { value, phase } = interactables.get(winch)!;
        if (value > 0 && phase !== "disabled") interactables.setEnabled(winch, false);
        interactables.setValue(gate, value > 0 || phase === "engaged" ? 1 : 0);

        const isRunning = interactables.get(lever)!.value !== 0;
        interactables.setValue(lift, isRunning ? Math.floor(net.tick / TRIP_TICKS) % 2 : 0);

        wind(windingOf(interactables.get(windlass)!));
      }
    },
  });

  return () => {
    for (const [, { winch, lever, windlass }] of machines) {
      interactables.setValue(winch, 0);
      interactables.setEnabled(winch, true);
      interactables.setValue(lever, 0);
      interactables.setValue(windlass, 0);
    }
  };
}
