/** What one peer has of the playground. It also runs inside pages, so it refers to nothing else. */
export function stateOf(room) {
  function station(name) {
    const { bodies: [body] = [], ropes = [] } = room.playground.station(name) ?? {};
    return {
      body,
      isCut: ropes.some((rope) => !room.ropes.get(rope)),
      position: body && room.bodies.pose(body)?.position,
      phase: body && room.carry.get(body)?.phase,
    };
  }

  function pawn(id) {
    const { position, mode } = room.pawns.view(id) ?? {};
    return {
      position,
      mode,
      name: room.names.of(room.pawns.get(id).player),
      holds: room.carry.heldBy(id),
      rides: room.ziplines.rideOf(id)?.progress ?? null,
      swings: room.swings.swingOf(id)?.kind ?? null,
      wields: room.gear.active(id)?.build.base ?? null,
    };
  }

  return {
    isHost: room.isHost,
    status: room.status,
    route: room.stats().link?.route,
    hangingCrate: station("hangingCrate"),
    lightCrate: station("lightCrate"),
    pawns: Object.fromEntries([...room.pawns.ids()].map((id) => [id, pawn(id)])),
  };
}
