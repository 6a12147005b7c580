// On the host: takes each object from `throwing` to `free` to `idle`, and back as it moves.

import type { BodyId } from "../common/mod.ts";
import type { CarryState } from "./state.ts";

/** `drop` ends the holds on a body that can no longer be held as it is. */
export function passPhases(state: CarryState, drop: (body: BodyId) => void): void {
  const { net, bodies, carryables } = state;
  /** Those that may not be idle. A tick need not look at the others. */
  const astir = new Set<BodyId>();
  /** The serial that each object had when a tick last ended with it `throwing`. */
  const throws = new Map<BodyId, number>();

  carryables.mirror((body, row) => {
    if (row) return void astir.add(body);
    astir.delete(body);
    throws.delete(body);
  });
  bodies.seam.watch((body) => carryables.has(body) && astir.add(body));

  function pass(body: BodyId): void {
    const { phase, serial } = carryables.get(body)!;
    if (phase === "held") {
      // Another feature has put it back in the simulation or taken it out, or it was saved under
      // a preset with the other kind of hold.
      const isAttached = state.presetOf(body)!.hold === "attached";
      if (bodies.get(body)!.suspended !== isAttached) drop(body);
    } else if (phase === "throwing" && throws.get(body) !== serial) {
      throws.set(body, serial);
    } else {
      const now = bodies.isResting(body) ? "idle" : "free";
      throws.delete(body);
      if (now !== phase) state.change(body, { phase: now });
      if (now === "idle") astir.delete(body);
    }
  }

  net.step("finish", {
    host() {
      if (astir.size === 0) return;
      for (const body of [...astir].sort((a, b) => a - b)) pass(body);
    },
  });
}
