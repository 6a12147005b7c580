// What peers must agree on once the game is quiet.

import { isDeepStrictEqual } from "node:util";
import { distance } from "../scene.ts";

const each = (namespace, read) =>
  [...namespace.ids()].sort((a, b) => a - b).map((id) => [id, read(id)]);

function factsOf(room) {
  const { pawns, bodies, ropes, interactables, triggers, ledger: { notes } } = room;
  return {
    players: room.players.list().map(({ id, isHost }) => [id, isHost]).sort(),
    level: room.levels.key,
    pawns: each(pawns, (pawn) => ({
      player: pawns.get(pawn).player,
      line: room.ziplines.rideOf(pawn)?.rope,
      swing: room.swings.swingOf(pawn)?.rope,
      crate: room.carry.heldBy(pawn),
      rope: room.hauling.heldBy(pawn)?.rope,
      tool: room.gear.view(pawn)?.tool,
    })),
    bodies: each(bodies, (body) => bodies.get(body).kind),
    ropes: each(ropes, (rope) => [ropes.get(rope).from.kind, ropes.get(rope).to.kind]),
    joints: room.joints && each(room.joints, (joint) => room.joints.get(joint).kind),
    interactables: each(interactables, (id) => interactables.get(id).value),
    triggers: each(triggers, (trigger) => triggers.occupants(trigger).length),
    notes: each(notes, (id) => notes.get(id).text),
  };
}

/** Where each thing is, and in metres how far off a peer may have it. A load may swing for long. */
function* placesOf(host) {
  const lag = (velocity) => distance(velocity, { x: 0, y: 0, z: 0 });
  for (const pawn of host.pawns.ids()) {
    const slack = 0.05 + lag(host.pawns.view(pawn).velocity);
    yield [`pawn ${pawn}`, ({ pawns }) => pawns.view(pawn).position, slack];
  }
  for (const body of host.bodies.ids()) {
    const slack = host.bodies.isResting(body) ? 0.01 : 0.1 + lag(host.bodies.motion(body).linear);
    yield [`body ${body}`, ({ bodies }) => bodies.pose(body).position, slack];
  }
  for (const rope of host.ropes.ids()) {
    if (!host.ropes.isResting(rope)) continue;
    const middle = host.ropes.get(rope).length / 2;
    yield [`rope ${rope}`, ({ ropes }) => ropes.pointAt(rope, middle), 0.05];
  }
}

/** The first way in which a room differs from its host, if there is one. */
export function disagreement(room, host) {
  const own = factsOf(room), truth = factsOf(host);
  for (const key in truth) {
    if (isDeepStrictEqual(own[key], truth[key])) continue;
    const [got, wanted] = [own, truth].map((facts) => JSON.stringify(facts[key]).slice(0, 400));
    return `its ${key} are ${got}, and the host's are ${wanted}`;
  }

  for (const [what, read, slack] of placesOf(host)) {
    const off = distance(read(room), read(host));
    if (!(off <= slack)) return `it has ${what} ${off.toFixed(2)} m from where the host has it`;
  }
}
