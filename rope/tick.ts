// A tick of ropes, in order. The constraints are set from the paths, and the room's solver meets
// them before each of the engine's steps. Then the paths follow the bodies, and the particles follow
// the paths.

import type { Cutter } from "./cutting/cutter.ts";
import type { Cleanup, HostParts } from "./editing/cleanup.ts";
import type { Commands } from "./editing/commands.ts";
import type { Knots } from "./load/knots.ts";
import type { Loads } from "./load/loads.ts";
import type { Corrector } from "./replication/corrector.ts";
import type { Freezing } from "./simulation/freezing.ts";
import type { Throttling } from "./simulation/throttling.ts";
import { Trembling } from "./simulation/trembling.ts";

interface TickParts extends HostParts {
  readonly knots: Knots;
  readonly loads: Loads;
  readonly cleanup: Cleanup;
  readonly commands: Commands;
  readonly cutter: Cutter;
  readonly corrector: Corrector;
  readonly freezing: Freezing;
  readonly throttling: Throttling;
}

export function runTicks(parts: TickParts): void {
  const { state, bodies, simulation, paths, knots, loads, publisher } = parts;
  const { cleanup, commands, cutter, corrector, freezing, throttling } = parts;
  const { net } = state, { rigging } = commands;

  const trembling = new Trembling(simulation.world);

  // Changes come before the step, where a client too applies them.
  net.step("prepare", {
    host() {
      cutter.tear();
      cleanup.tidy((rope) => commands.remove(rope));
      for (const strand of simulation.busy) if (strand.row.stops.length > 0) rigging.runOut(strand);
      if (knots.all.size > 0) rigging.loosen(knots.below(bodies.seam.fallLimit), true);
    },
  });

  bodies.seam.substep({
    start: () => loads.startTick(),
    before: (seconds) => loads.lean(seconds),
    after: (seconds) => loads.endStep(seconds),
  });

  net.step("follow", {
    host() {
      knots.publish();
      cleanup.replant();
      freezing.look();
      paths.step();
      simulation.step();
      freezing.thawDisturbed();
      trembling.settle(simulation.busy, net.tick, state.windNow);
      publisher.publish();
    },
    client() {
      paths.step();
      simulation.step();
      corrector.correct();
      throttling.pauseUnseen();
    },
  });
}
