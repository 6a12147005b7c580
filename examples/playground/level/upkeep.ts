// Sets the stations out, and mends them on request.

import { type BodyId, field, type Hauling, type Id, type Net, type RopeId } from "ropekit";
import type { Kit, Pieces } from "./pieces.ts";
import { type Station, STATIONS } from "./stations.ts";

export interface Upkeep {
  /** What a station was set out with. Any of it may since have been cut or lost. */
  station(name: Station): Pieces | undefined;
  /** On the host: mends what was cut and puts back what can be moved, but leaves what is in a hand. */
  mend(): void;
}

const NAMES = Object.keys(STATIONS) as Station[];

const ROW = {
  name: field.choice(NAMES),
  bodies: field.list(field.id<BodyId>(), 16),
  ropes: field.list(field.id<RopeId>(), 32),
};

export function keepStations(net: Net, kit: Kit & { hauling: Hauling }): Upkeep {
  const { bodies, ropes, carry, hauling } = kit;
  const stations = net.table("stations", { row: ROW });

  const isLoose = (pieces: Pieces) => pieces.ropes.length === 0;
  const isHeld = (pieces: Pieces) =>
    pieces.bodies.some((body) => carry.get(body)?.holder != null) ||
    pieces.ropes.some((rope) => hauling.holders(rope).length > 0);
  const canBeHauled = (pieces: Pieces) =>
    pieces.ropes.map(ropes.get).some((rope) => rope?.mode === "plain" && rope.to.kind === "free");
  const isWhole = (pieces: Pieces) =>
    pieces.bodies.every((body) => bodies.get(body)) &&
    pieces.ropes.every((rope) => ropes.get(rope));

  function rebuild(id: Id): void {
    const old = stations.get(id)!;
    for (const rope of old.ropes) if (ropes.get(rope)) ropes.remove(rope);
    for (const body of old.bodies) if (bodies.get(body)) bodies.remove(body);
    stations.update(id, STATIONS[old.name](kit));
  }

  net.step("prepare", {
    host() {
      if (stations.size === 0) {
        for (const name of NAMES) stations.add({ name, ...STATIONS[name](kit) });
      }
      // A loose crate that is thrown off a mesa comes back by itself.
      for (const [id, pieces] of stations) if (isLoose(pieces) && !isWhole(pieces)) rebuild(id);
    },
  });

  return {
    station: (name) => [...stations].find(([, row]) => row.name === name)?.[1],

    mend() {
      const originals = new Set([...stations].flatMap(([, pieces]) => pieces.ropes));
      for (const rope of [...ropes.ids()]) {
        if (!originals.has(rope) && ropes.get(rope)?.mode !== "grapple") ropes.remove(rope);
      }
      for (const [id, pieces] of stations) {
        if (isHeld(pieces)) continue;
        if (isLoose(pieces) || canBeHauled(pieces) || !isWhole(pieces)) rebuild(id);
      }
    },
  };
}
