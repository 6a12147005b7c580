// A tick of ropes, in order. The constraints are set from the paths, and the room's solver meets
// them before each of the engine's steps. Then the paths follow the bodies, and the particles follow
// the paths.

import type { RopeId } from "../common/mod.ts";
import type { Cutter } from "./cutting/cutter.ts";
import type { Cleanup, HostParts } from "./editing/cleanup.ts";
import type { Commands } from "./editing/commands.ts";
import type { Knots } from "./load/knots.ts";
import type { Loads } from "./load/loads.ts";
import type { Corrector } from "./replication/corrector.ts";
import type { Freezing } from "./simulation/freezing.ts";
import type { Strand } from "./simulation/strand.ts";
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
  const remove = (rope: RopeId) => commands.remove(rope);
  const runOut = (strand: Strand) => strand.row.stops.length > 0 && rigging.runOut(strand);

  // Changes come before the step, where a client too applies them.
  net.step("prepare", {
    host() {
      if (simulation.busy.size > 0) {
        cutter.tear();
        cleanup.expire(remove);
      }
      cleanup.closeStreams();
      simulation.busy.forEach(runOut);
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
      if (simulation.busy.size === 0) return;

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
