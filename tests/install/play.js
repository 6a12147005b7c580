// The game that each way of installing must be able to play. It is handed the kit's modules.

/** A host and a client over WebRTC. The client cuts a rope, and a crate falls on both. */
export async function play(kit, { ammoPhysics, rapierPhysics }, link) {
  const { hostRoom, joinRoom, ropes, webrtc } = kit;
  const at = (x, y, z) => ({ x, y, z });

  async function setup() {
    const physics = await (ammoPhysics ?? rapierPhysics)();
    physics.addStatic({ shape: { kind: "box", size: at(20, 1, 20) }, position: at(0, -0.5, 0) });
    return { game: "install@1", physics, features: [ropes()], transport: webrtc(link) };
  }

  const host = await hostRoom(await setup());
  const client = await joinRoom({ ...await setup(), code: host.code });
  const rooms = [host, client];

  async function until(isDone) {
    for (let frames = 0; !isDone(); frames++) {
      if (frames > 3000) throw new Error(`It never came true: ${isDone}`);
      await new Promise((resolve) => setTimeout(resolve, 16));
      for (const room of rooms) room.update(performance.now());
    }
  }

  try {
    const crate = host.bodies.spawn({
      shape: { kind: "box", size: at(0.5, 0.5, 0.5) },
      position: at(0, 1.25, -1.5),
    });
    const rope = host.ropes.spawn({
      from: at(0, 3, -1.5),
      to: { body: crate, point: at(0, 0.25, 0) },
    });
    host.pawns.spawn({ player: client.player, position: at(0, 0, 0) });
    await until(() => client.pawns.own !== null && client.ropes.get(rope));

    let result;
    client.ropes.cut(rope, { at: 0.5 }).result.then((given) => result = given);
    await until(() => result && rooms.every((room) => room.bodies.pose(crate).position.y < 0.3));

    return {
      route: client.stats().link.route,
      accepted: result.accepted,
      ropeIsGone: rooms.map((room) => room.ropes.get(rope) === undefined),
      players: rooms.map((room) => room.players.list().length),
    };
  } finally {
    client.close();
    host.close();
  }
}
