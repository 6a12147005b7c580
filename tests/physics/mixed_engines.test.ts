import assert from "node:assert/strict";
import { joints, ropes } from "../../mod.ts";
import { assertNear, at, box, FAR, scene } from "../scene.ts";
import { ENGINES } from "./engines.ts";

for (const order of [["ammo", "rapier"], ["rapier", "ammo"]]) {
  Deno.test(`a room goes on as it was from a host on ${order.join(" to ")} and back`, async () => {
    let peers = 0;
    using game = await scene({
      features: [ropes(), joints()],
      clients: 3,
      link: FAR,
      engine: () => ENGINES[order[peers++ % 2]](),
    });
    const { bodies } = game.host;
    const stack = [0.25, 0.75, 1.25].map((y) =>
      bodies.spawn({ shape: box(0.5), position: at(0, y, 5) })
    );
    const lamp = bodies.spawn({ shape: box(0.4), mass: 30, position: at(4, 3, 5) });
    const rope = game.host.ropes.spawn({ from: at(4, 6, 5), to: { body: lamp } });
    const flap = bodies.spawn({ shape: box(2, 0.1, 1), position: at(9, 3, 5) });
    const limits = { min: -0.5, max: 0.5 };
    const hinge = game.host.joints.spawn({
      kind: "hinge",
      body: flap,
      point: at(8, 3, 5),
      axis: at(0, 0, 1),
      limits,
    });
    const puck = bodies.spawn({
      shape: box(0.5),
      friction: 0,
      position: at(-20, 0.25, -5),
      velocity: at(2),
    });
    game.run(6);
    const resting = [...stack, lamp, flap].map((
      body,
    ) => [body, structuredClone(bodies.pose(body).position)]);

    const hosts = [];
    for (const end of [(host) => host.close(), (host) => game.crash(host)]) {
      const playing = () =>
        game.rooms.filter((room) => room.status === "playing" && !hosts.includes(room));
      hosts.push(playing().find((room) => room.isHost));
      end(hosts.at(-1));
      game.run(8);

      const host = playing().find((room) => room.isHost);
      assert.equal("rapier" in host.physics, order[hosts.length % 2] === "rapier");
      assertNear(host.bodies.motion(puck).linear, at(2), 0.1);
      for (const room of playing()) {
        for (const [body, position] of resting) {
          assertNear(room.bodies.pose(body).position, position, 0.02);
        }
        assertNear(room.joints.angle(hinge), -0.5, 0.02);
      }
    }

    const [host, client] = game.rooms.filter((room) => !hosts.includes(room));
    host.ropes.host.cut(rope, { at: 0.5 });
    game.run(3);
    assertNear(client.bodies.pose(lamp).position.y, 0.2, 0.02);
  });
}
