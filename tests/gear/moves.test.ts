import assert from "node:assert/strict";
import { assertNear, at, distance, testBothSides } from "../scene.ts";
import { arm, armoury, listen, outcome } from "./armoury.ts";

const MOVES = {
  "move-began": ({ move }) => move,
  "move-ended": ({ move, reason }) => `${move} ${reason}`,
};
const began = (room) => listen(room, { "move-began": ({ move }) => move });

async function boxing(side) {
  const game = await armoury(), player = side(game);
  await outcome(game, player.gear.apply({ moveset: "fists" }));
  game.run(0.5);
  return Object.assign(game, { player, pawn: player.pawns.own });
}

testBothSides("three uses of the machete make its combo, on every peer", async (side) => {
  using game = await armoury();
  const player = side(game);
  arm(game, player, "machete");
  const heard = game.rooms.map((room) => listen(room, MOVES));

  for (let press = 0; press < 3; press++) {
    player.gear.use();
    game.run(0.25);
  }
  game.run(1.5);

  for (const events of heard) {
    assert.deepEqual(events, [
      "move-began slash",
      "move-ended slash chained",
      "move-began backslash",
      "move-ended backslash chained",
      "move-began chop",
      "move-ended chop finished",
    ]);
  }
  assert.equal(player.pawns.stats().corrections, 0);
});

testBothSides("an input is buffered until its window, and refused outside both", async (side) => {
  using game = await boxing(side);
  const { player: { gear }, pawn } = game;

  assert.equal(gear.check.perform("heavy"), "not-an-edge");
  gear.perform("light");
  game.run(0.1);
  assert.equal(gear.check.perform("heavy"), "too-early");
  game.run(0.25);
  const buffered = gear.perform("heavy");
  game.run(0.1);
  assert.equal(gear.view(pawn).move, "jab");
  game.run(0.1);
  assert.equal(gear.view(pawn).move, "hook");
  assert.equal(await outcome(game, buffered), "accepted");

  game.run(1);
  gear.perform("light");
  game.run(0.9);
  assert.equal(gear.check.perform("heavy"), "not-an-edge");
  const heard = listen(game.player, MOVES);
  gear.perform("light");
  game.run(0.3);
  assert.deepEqual(heard, ["move-ended jab finished", "move-began jab"]);
});

for (const from of [["host"], ["owner"], ["host", "owner"], ["owner", "host"]]) {
  testBothSides(`applying from ${from.join(" and ")} starts one move`, async (side) => {
    using game = await armoury();
    const player = side(game), pawn = player.pawns.own;
    const application = { moveset: "machete", input: "attack" };
    const heard = game.rooms.map((room) =>
      listen(room, { "stance-changed": ({ stance }) => stance?.mode, ...MOVES })
    );

    const outcomes = from.map((who) =>
      who === "host" ? game.host.gear.host.apply(pawn, application) : player.gear.apply(application)
    );
    game.run(2);

    for (const ticket of outcomes.filter(Boolean)) {
      assert.equal(await outcome(game, ticket), "accepted");
    }
    for (const events of heard) {
      assert.deepEqual(events, [
        "stance-changed standing",
        "move-began slash",
        "move-ended slash finished",
      ]);
    }
  });
}

testBothSides("applying the same moveset again only gives the first input", async (side) => {
  using game = await boxing(side);
  const { player } = game;
  const heard = listen(game.clients[1], { "stance-changed": () => "", ...MOVES });

  player.gear.apply({ moveset: "fists", input: "light" });
  game.run(0.2);
  player.gear.apply({ moveset: "fists" });
  game.run(0.35);
  player.gear.apply({ moveset: "fists", input: "heavy" });
  game.run(0.5);

  assert.deepEqual(heard, ["move-began jab", "move-ended jab chained", "move-began hook"]);
});

testBothSides("another moveset swaps in through the running move's combo window", async (side) => {
  using game = await boxing(side);
  const { player: { gear }, pawn } = game, heard = began(game.clients[1]);

  gear.perform("light");
  game.run(0.3);
  gear.apply({ moveset: "machete", input: "attack" });
  game.run(0.1);
  assert.deepEqual([gear.stance(pawn).moveset, gear.view(pawn).move], ["machete", "jab"]);
  game.run(0.15);
  assert.equal(gear.view(pawn).move, "slash");

  game.run(1);
  await outcome(game, gear.apply({ moveset: "fists", mode: "guard", input: "light" }));
  game.run(0.5);
  assert.deepEqual(heard, ["move-began jab", "move-began slash", "move-began parry"]);
  assert.deepEqual(game.clients[1].gear.stance(pawn), { moveset: "fists", mode: "guard" });
});

testBothSides("a moveset that cannot be applied says why, and the old one stays", async (side) => {
  using game = await boxing(side);

  for (
    const [text, reason, entry] of [
      ['{ "moveset": "sword" }', "unknown-moveset", "application.moveset"],
      ['{ "moveset": "machete", "mode": "guard" }', "unknown-mode", "application.mode"],
      ['{ "moveset": "machete", "input": "light" }', "not-an-edge", "application.input"],
      ['{ "moveset": "machete", "mode": 3 }', "malformed", "application.mode"],
    ]
  ) {
    const result = await game.settle(game.player.gear.apply(JSON.parse(text)).result);
    assert.deepEqual([result.reason, result.problem.entry], [reason, entry]);
  }
  assert.equal(game.host.gear.host.apply(game.pawn, { moveset: "sword" }), "unknown-moveset");
  assert.equal(await outcome(game, game.clients[1].gear.perform("light")), "no-moveset");
  assert.deepEqual(game.host.gear.stance(game.pawn), { moveset: "fists", mode: "boxing" });
});

testBothSides("each effect reaches its scope once, and nobody else", async (side) => {
  using game = await boxing(side);
  const heard = game.rooms.map((room) => listen(room, { effect: ({ name }) => name }));

  game.player.gear.perform("light");
  game.run(2);

  const names = heard.map((events) => events.map((line) => line.slice(7)).join());
  const expected = game.player === game.host
    ? ["damage,sound,shake", "sound", "sound"]
    : ["damage,sound", "sound,shake", "sound"];
  assert.deepEqual(names, expected);
});

testBothSides("putting the machete away interrupts its move", async (side) => {
  using game = await armoury();
  const player = side(game), heard = listen(game.clients[1], MOVES);
  arm(game, player, "machete");

  player.gear.use();
  game.run(0.1);
  player.gear.unequip();
  game.run(1);

  assert.deepEqual(heard, ["move-began slash", "move-ended slash interrupted"]);
});

testBothSides("the owner and a watcher draw the same smooth swing", async (side) => {
  using game = await armoury();
  const player = side(game), pawn = arm(game, player, "machete");
  const feet = player.pawns.view(pawn).position;
  const drawn = new Map([[player, []], [game.clients[1], []]]);

  player.gear.use();
  game.run(1.5, () => drawn.forEach((views, room) => views.push(room.gear.view(pawn))));

  for (const views of drawn.values()) {
    assert.deepEqual([views[0].tool, views[0].move, views.at(-1).move], ["machete", null, null]);
    assert.ok(views.slice(1).every((view, frame) => distance(view.tip, views[frame].tip) < 0.6));

    const cut = views.filter(({ striking }) => striking).map(({ tip }) => tip);
    assertNear(cut.length, 10, 2);
    assert.ok(cut[0].x > feet.x + 0.7 && cut.at(-1).x < feet.x - 0.7);
    assert.ok(cut.some((tip) => distance(tip, at(feet.x, 1.55, -1.6)) < 0.3));
    for (const { position, tip } of views) assertNear(distance(position, tip), 0.9, 1e-6);
  }
});
