// The winch that raises the gate, and the lever that runs the lift.

import {
  type Bodies,
  type BodyId,
  field,
  type Id,
  type InteractableId,
  type Interactables,
  type Net,
  TICK_RATE,
} from "ropekit";
import { GATE, LEVER, LIFT, WINCH } from "./structures.ts";

/** In metres a tick. */
const SPEED = 1.6 / TICK_RATE;

/** How long the running lift makes for each end, with its wait there. */
const TRIP_TICKS = 6 * TICK_RATE;

const ROW = {
  winch: field.id<InteractableId>(),
  gate: field.id<BodyId>(),
  lever: field.id<InteractableId>(),
  lift: field.id<BodyId>(),
};

/** Returns what lowers the gate and the lift again. */
export function keepMachines(
  net: Net,
  { bodies, interactables }: { bodies: Bodies; interactables: Interactables },
): () => void {
  const machines = net.table<Id, typeof ROW>("machines", { row: ROW, limit: 1 });

  function install(): void {
    const mover = (kind: string, { size, centre }: typeof GATE) =>
      bodies.spawn({ kind, shape: { kind: "box", size }, position: centre, kinematic: true });

    machines.add({
      winch: interactables.spawn({ preset: "winch", position: WINCH }),
      gate: mover("gate", GATE),
      lever: interactables.spawn({ preset: "lever", position: LEVER }),
      lift: mover("lift", LIFT),
    });
  }

  /** Moves a body one tick's worth toward a share of its rise. */
  function drive(body: BodyId, { centre, rise }: typeof GATE, share: number): void {
    const { y } = bodies.seam.present(body)!.position, left = centre.y + rise * share - y;
    if (Math.abs(left) < 0.002) return;
    bodies.move(body, { position: { ...centre, y: y + Math.max(-SPEED, Math.min(SPEED, left)) } });
  }

  net.step("prepare", {
    host() {
      if (machines.size === 0) install();

      for (const [, { winch, gate, lever, lift }] of machines) {
        // The gate follows the winding, and falls back unless it is wound all the way.
        const { value, gauge, phase } = interactables.get(winch)!;
        if (value > 0 && phase !== "disabled") interactables.setEnabled(winch, false);
        drive(gate, GATE, value > 0 ? 1 : gauge);

        const isRunning = interactables.get(lever)!.value !== 0;
        drive(lift, LIFT, isRunning ? Math.floor(net.tick / TRIP_TICKS) % 2 : 0);
      }
    },
  });

  return () => {
    for (const [, { winch, lever }] of machines) {
      interactables.setValue(winch, 0);
      interactables.setEnabled(winch, true);
      interactables.setValue(lever, 0);
    }
  };
}
