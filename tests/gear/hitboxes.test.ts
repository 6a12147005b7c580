import assert from "node:assert/strict";
import { seededRandom } from "../../common/mod.ts";
import { gear } from "../../mod.ts";
import { at, box, testBothSides } from "../scene.ts";
import { arc, armoury, listen, single } from "./armoury.ts";

const SWING = arc(0.5, 0.1, 0.3);
const LOW = [-1.2, 1.2].map((yaw, index) => ({
  at: 0.1 + 0.2 * index,
  hilt: at(0, -1.2, -0.3),
  yaw,
}));

const MOVES = {
  plain: SWING,
  tipper: { ...SWING, hitboxes: [{ name: "tip", start: 0.75 }, { name: "base", end: 0.5 }] },
  twice: {
    duration: 0.6,
    blade: [-1.2, 1.2, -1.2].map((yaw, index) => ({
      ...SWING.blade[0],
      at: 0.1 + 0.2 * index,
      yaw,
    })),
    hitboxes: [
      { name: "out", active: { from: 0.1, to: 0.3 } },
      { name: "back", active: { from: 0.3, to: 0.5 }, group: 1 },
    ],
  },
  kick: { ...SWING, hitboxes: [{ name: "foot", blade: LOW, reach: 1, radius: 0.3, cuts: false }] },
};

/** Blades are 2 m long, and turn about a point 0.3 m ahead of the player, who faces -Z. */
async function yard(side, settings) {
  const movesets = Object.fromEntries(
    Object.entries(MOVES).map(([id, move]) => [id, single(move, { reach: 2 })]),
  );
  const game = await armoury({ settings: { tools: {}, movesets, ...settings } }),
    player = side(game);
  const { x } = player.pawns.view(player.pawns.own).position, { bodies, ropes } = game.host;
  const heard = game.rooms.map((room) =>
    listen(room, { hit: ({ hitbox, target }) => `${hitbox} ${target.id}` })
  );
  const place = (far, up, yaw = 0) => at(x - far * Math.sin(yaw), up, -0.3 - far * Math.cos(yaw));

  return Object.assign(game, {
    player,
    place,
    block: (position, shape = box(0.02, 3, 0.02)) =>
      bodies.spawn({ shape, position, kinematic: true }),
    hang: (far) => ropes.spawn({ from: place(far, 4), to: place(far, 0.1) }),
    assertHits(moveset, expected) {
      game.run(0.5);
      player.gear.apply({ moveset, input: "go" });
      game.run(1.2);
      const lines = expected.map(([hitbox, id]) => `hit ${hitbox} ${id}`).sort();
      for (const events of heard) assert.deepEqual(events.splice(0).sort(), lines);
    },
  });
}

testBothSides("each hitbox strikes what lies on its stretch of the blade", async (side) => {
  using game = await yard(side);
  const random = seededRandom(3), expected = [];
  const zones = [["base", 0.3, 1], [null, 1.1, 1.4], ["tip", 1.5, 2], [null, 2.1, 3]];
  for (const [hitbox, near, far] of [...zones, ...zones, ...zones]) {
    const post = game.block(game.place(near + (far - near) * random(), 1.5, 2 * random() - 1));
    if (hitbox) expected.push([hitbox, post]);
  }
  // Both meet it at once, and the first that is listed wins.
  expected.push(["tip", game.block(game.place(1.2, 1.5), box(0.02, 3, 1.4))]);

  game.assertHits("tipper", expected);
  assert.equal(game.player.pawns.stats().corrections, 0);
});

testBothSides("each group strikes a body once, and a rope is cut once", async (side) => {
  using game = await yard(side);
  const post = game.block(game.place(1, 1.5, 1.1)), rope = game.hang(1.5);
  game.assertHits("twice", [["out", post], ["back", post], ["out", rope]]);
});

testBothSides("a hitbox has its own path, reach and radius, and need not cut", async (side) => {
  using game = await yard(side);
  const [low, , high] = [[1.2, 0.4], [1.5, 0.4], [1, 1.6]].map(([far, up]) =>
    game.block(game.place(far, up, 0.5), box(0.1, 0.3, 0.1))
  );
  const rope = game.hang(0.8);
  game.assertHits("kick", [["foot", low]]);
  game.assertHits("plain", [["blade", high], ["blade", rope]]);
});

for (const bodiesShield of [false, true]) {
  testBothSides(
    `a gate shields ${bodiesShield ? "all" : "nothing"} that is behind it`,
    async (side) => {
      using game = await yard(side, { bodiesShield });
      const gate = game.block(game.place(0.8, 1.5), box(4, 3, 0.1));
      const near = game.block(game.place(0.5, 1.5, 0.4));
      const behind = [
        game.block(game.place(1.5, 1.5, 0.4)),
        game.host.pawns.spawn({ position: game.place(1.7, 0, -0.5) }),
        game.hang(1.2),
      ];
      const byBlade = (ids) => ids.map((id) => ["blade", id]);
      game.assertHits("plain", byBlade([gate, near, ...bodiesShield ? [] : behind]));
      if (!bodiesShield) return;

      game.host.bodies.remove(gate);
      game.assertHits("plain", byBlade([near, ...behind]));
    },
  );
}

Deno.test("a hitbox that could never strike is refused by its path", () => {
  const define = (move) => () => gear({ movesets: { own: single(move) } });
  assert.throws(define({ duration: 1, hitboxes: [{ name: "a" }] }), /hitboxes\[0\]\.active/);
  assert.throws(define({ ...SWING, hitboxes: [{ name: "a", start: 1 }] }), /hitboxes\[0\]\.end/);
  assert.throws(define({ ...SWING, hitboxes: Array(9).fill({ name: "a" }) }), /hitboxes must be/);
});
