// The playground's own feature. Its steps run on whichever peer hosts, and read nothing but tables,
// so a change of host needs no code here.

import {
  carry,
  defineFeature,
  field,
  gear,
  hauling,
  interactables,
  joints,
  type PlayerId,
  ropes,
} from "ropekit";
import { keepMachines } from "./machines.ts";
import { keepPlayers } from "./players.ts";
import { keepStations } from "./upkeep.ts";

export function playground() {
  return defineFeature({
    name: "playground",
    version: 6,
    needs: [ropes(), joints(), carry(), hauling(), gear(), interactables()],

    setup(net, kit) {
      keepPlayers(net, kit);
      const { station, mend } = keepStations(net, kit);
      const resetMachines = keepMachines(net, kit, station);

      const wasReset = net.event("was-reset", { player: field.id<PlayerId>() });
      const reset = net.request("reset", {
        args: {},
        effect({ player }) {
          mend();
          resetMachines();
          wasReset.emit({ player });
        },
      });

      return {
        station,
        /** Asks to put the level back as it was, but for what is in use. */
        reset: () => reset.send({}),
        /** Calls `listener` with who asked, whenever the level is reset. */
        onReset: wasReset.on.bind(wasReset),
      };
    },
  });
}
