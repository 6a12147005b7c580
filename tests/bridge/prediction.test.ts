import assert from "node:assert/strict";
import { pawns } from "../../mod.ts";
import { assertNear, at, box, FAR, scene } from "../scene.ts";

const positionOf = (room, pawn) => room.pawns.view(pawn).position;

Deno.test("walking and jumping over static ground needs no correction at 5% loss", async () => {
  for (const seed of [1, 2, 3]) {
    using game = await scene({
      features: [pawns()],
      level: (physics) => physics.addStatic({ shape: box(4, 0.25, 4), position: at(2, 0.125, -6) }),
      link: { ...FAR, loss: 0.05 },
      seed,
    });
    const [walker] = game.clients;

    game.run(10, (now) => {
      const look = { yaw: Math.sin(now / 700), pitch: 0 };
      walker.pawns.input({ move: { forward: 1 }, look, jump: now % 1300 < 100 });
    });
    walker.pawns.input({ move: {}, jump: false });
    game.run(2);

    assert.equal(walker.pawns.stats().corrections, 0);
    assert.ok(positionOf(walker, walker.pawns.own).z < -30);
    assertNear(
      positionOf(game.host, walker.pawns.own),
      positionOf(walker, walker.pawns.own),
      0.001,
    );
  }
});

Deno.test("a push by the host is counted as a correction, and the owner converges", async () => {
  using game = await scene({ features: [pawns()], link: FAR });
  const [pushed] = game.clients, pawn = pushed.pawns.own;

  game.host.pawns.push(pawn, at(4, 4, 0));
  game.run(3);

  assert.equal(pushed.pawns.stats().corrections, 1);
  assert.ok(positionOf(pushed, pawn).x > 4);
  assertNear(positionOf(pushed, pawn), positionOf(game.host, pawn), 0.001);
});

Deno.test("pushing a crate needs no correction while other motion overfills the budget", async () => {
  using game = await scene({
    features: [pawns()],
    link: FAR,
    room: { clientBytesPerSecond: 3000 },
  });
  const [walker] = game.clients, { bodies } = game.host;
  const crate = bodies.spawn({ shape: box(0.8), mass: 10, position: at(2, 0.4, -2) });
  const others = Array.from(
    { length: 100 },
    (_, n) => bodies.spawn({ shape: box(0.5), kinematic: true, position: at(12, 3, -n / 3) }),
  );
  const stir = (now) =>
    others.forEach((body, n) => {
      const position = at(12 + Math.sin(now / 200 + n), 3 + Math.cos(now / 170 + n), -n / 3);
      bodies.move(body, { position });
    });

  game.run(3, stir);
  walker.pawns.input({ move: { forward: 0.6 } });
  game.run(6, stir);

  assert.ok(bodies.pose(crate).position.z < -10);
  assert.equal(walker.pawns.stats().corrections, 0);
});
