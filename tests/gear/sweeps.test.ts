import assert from "node:assert/strict";
import { assertNear, at, box, testBothSides } from "../scene.ts";
import { arm, armoury, listen } from "./armoury.ts";

const hits = (room) => listen(room, { hit: ({ target }) => `${target.kind} ${target.id}` });

/** The player faces -Z. `ahead` gives a point relative to its feet. */
async function yard(side, options) {
  const game = await armoury(options), player = side(game), pawn = player.pawns.own;
  const { x } = player.pawns.view(pawn).position;
  const ahead = (right, up, far) => at(x + right, up, -far);
  const post = (right, far) =>
    game.host.bodies.spawn({
      shape: box(0.02, 3, 0.02),
      position: ahead(right, 1.5, far),
      kinematic: true,
    });
  const hang = (right, far, preset) =>
    game.host.ropes.spawn({ preset, from: ahead(right, 4.5, far), to: ahead(right, 0.5, far) });
  return Object.assign(game, { player, pawn, ahead, post, hang });
}

testBothSides("a slash cuts each rope that it crosses, once, where it crosses", async (side) => {
  using game = await yard(side);
  const near = [game.hang(0, 1.1), game.hang(-0.4, 1)], far = game.hang(0, 3);
  arm(game, game.player, "machete");
  const heard = game.rooms.map(hits), cuts = [];
  game.clients[1].ropes.on("cut", (cut) => cuts.push(cut));

  game.player.gear.use();
  game.run(0.3);
  const [first] = near, { ropes } = game.player;
  assert.ok(ropes.gaps(first).length === 1 || ropes.cutOf(first), "the owner sees the cut at once");
  game.run(1);

  assert.deepEqual(cuts.map(({ rope, by }) => [rope, by]), near.map((rope) => [rope, game.pawn]));
  assertNear(cuts[0].point, game.ahead(0, 1.55, 1.1), 0.15);
  assert.ok(game.host.ropes.get(far));
  for (const events of heard) assert.deepEqual(events, near.map((rope) => `hit rope ${rope}`));
});

testBothSides(
  "a slash reports each body and pawn once, and the next reports them again",
  async (side) => {
    using game = await yard(side);
    const post = game.post(0.5, 1);
    const dummy = game.host.pawns.spawn({ position: game.ahead(-0.5, 0, 1) });
    game.post(0, -1);
    game.host.pawns.spawn({ position: game.ahead(0, 0, 2.5) });
    arm(game, game.player, "machete");
    const heard = game.rooms.map(hits), once = [`hit body ${post}`, `hit pawn ${dummy}`];

    game.player.gear.use();
    game.run(0.3);
    assert.deepEqual(heard[game.rooms.indexOf(game.player)], once);
    game.run(1);
    game.player.gear.use();
    game.run(1);

    for (const events of heard) assert.deepEqual(events, [...once, ...once]);
  },
);

testBothSides("a longer blade reaches further", async (side) => {
  using game = await yard(side);
  const post = game.post(0, 1.85), heard = hits(game.host);
  arm(game, game.player, "machete");

  game.player.gear.use();
  game.run(1);
  assert.deepEqual(heard, []);
  game.player.gear.fit(0, "blade", "long-blade");
  game.player.gear.use();
  game.run(1);
  assert.deepEqual(heard, [`hit body ${post}`]);
});

for (const moveset of ["flick", "blink"]) {
  testBothSides(`a window shorter than a tick still hits (${moveset})`, async (side) => {
    using game = await yard(side);
    const post = game.post(0.3, 1), rope = game.hang(-0.3, 1), heard = hits(game.host);
    game.run(0.5);

    game.player.gear.apply({ moveset, input: "go" });
    game.run(1);

    assert.deepEqual(heard, [`hit body ${post}`, `hit rope ${rope}`]);
  });
}

testBothSides("a window that is reopened on every tick hits on every tick", async (side) => {
  const saw = {
    moveset: "blink",
    input: "go",
    stats: { charges: 20 },
    tags: { on: { repeats: true } },
  };
  using game = await yard(side, { settings: { tools: { saw } } });
  game.post(0, 1);
  arm(game, game.player, "saw");
  const heard = game.rooms.map(hits);

  game.player.gear.tag("on", true);
  game.run(1.5);

  assert.deepEqual(heard.map(({ length }) => length), [20, 20, 20]);
});

for (const [maxJump, jump, count] of [[5, 4, 1], [5, 6, 0], [0, 6, 1]]) {
  testBothSides(
    `with maxJump ${maxJump}, a jump of ${jump} m hits ${count} on the way`,
    async (side) => {
      using game = await yard(side, { settings: { maxJump } });
      game.post(2, 1);
      const heard = hits(game.host);

      game.player.gear.apply({ moveset: "lance", input: "go" });
      game.run(1);
      game.host.pawns.teleport(game.pawn, game.ahead(jump, 0, 0));
      game.run(1);

      assert.equal(heard.length, count);
    },
  );
}

Deno.test("a blade hits a running pawn where the attacker saw it", async () => {
  using game = await yard((game) => game.clients[0]);
  const runner = game.host.pawns.spawn({ position: game.ahead(-6, 0, 1.2) });
  const heard = game.rooms.map(hits), seen = () => game.player.pawns.view(runner)?.position.x ?? 0;
  game.host.pawns.drive(runner, { move: { right: 1 }, sprint: true });

  while (seen() < game.ahead(0.4, 0, 0).x) game.run(1 / 60);
  assert.ok(game.host.pawns.view(runner).position.x > game.ahead(1.3, 0, 0).x);
  game.player.gear.apply({ moveset: "blink", input: "go" });
  game.run(1);

  for (const events of heard) assert.deepEqual(events, [`hit pawn ${runner}`]);
});

Deno.test("a pawn that no player controls or draws cuts too", async () => {
  using game = await yard((game) => game.host, { clients: 0 });
  const bot = game.host.pawns.spawn({ position: game.ahead(5, 0, 0) }), rope = game.hang(5, 1.1);
  const { host } = game.host.gear;
  game.run(0.5);

  host.equip(bot, host.give(bot, "machete"));
  assert.equal(host.use(bot), undefined);
  game.run(0.5);

  assert.equal(game.host.ropes.cutOf(rope).pieces.length, 2);
});

testBothSides("a blade strikes nothing behind a wall, and all that is before it", async (side) => {
  const wall = { shape: box(100, 6, 0.02), position: at(0, 3, -0.9) };
  using game = await yard(side, { level: (physics) => physics.addStatic(wall) });
  const near = game.post(0.6, 0.7), rope = game.hang(0, 1.2);
  game.post(0.4, 1.1);
  game.host.pawns.spawn({ position: game.ahead(-0.4, 0, 1.35) });
  arm(game, game.player, "machete");
  const heard = game.rooms.map(hits);

  game.player.gear.use();
  game.run(1);

  for (const events of heard) assert.deepEqual(events, [`hit body ${near}`]);
  assert.equal(game.host.ropes.cutOf(rope), undefined);
});

Deno.test("a pawn that crouches is missed by a blade at the height of its head", async () => {
  using game = await yard((game) => game.clients[0]);
  const target = game.host.pawns.spawn({ position: game.ahead(0, 0, 1) });
  const heard = game.rooms.map(hits);

  for (const crouch of [true, false]) {
    game.host.pawns.drive(target, { crouch });
    game.run(0.6);
    game.player.gear.apply({ moveset: "blink", input: "go" });
    game.run(0.6);
    for (const events of heard) assert.deepEqual(events, crouch ? [] : [`hit pawn ${target}`]);
  }
});
