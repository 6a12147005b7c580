// The playground's own feature. Its steps run on whichever peer hosts, and read nothing but tables,
// so a change of host needs no code here.

import { carry, defineFeature, gear, interactables, ropes } from "ropekit";
import { keepMachines } from "./machines.ts";
import { keepPlayers } from "./players.ts";
import { keepStations } from "./upkeep.ts";

export function playground() {
  return defineFeature({
    name: "playground",
    version: 1,
    needs: [ropes(), carry(), gear(), interactables()],

    setup(net, kit) {
      keepPlayers(net, kit);
      const { station, mend } = keepStations(net, kit);
      const lowerGate = keepMachines(net, kit);

      const reset = net.request("reset", {
        args: {},
        effect() {
          mend();
          lowerGate();
        },
      });

      return {
        station,
        /** Asks to put the level back as it was, but for what is in use. */
        reset: () => reset.send({}),
      };
    },
  });
}
