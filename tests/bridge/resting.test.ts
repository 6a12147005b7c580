// A character at rest with no body near it skips its step. A wall that it never touches makes it take
// every step in full, and must make no difference.

import assert from "node:assert/strict";
import { seededRandom } from "../../common/mod.ts";
import { pawns } from "../../mod.ts";
import { at, box, FAR, scene } from "../scene.ts";

const FLOOR = { shape: box(4, 1, 400), position: at(0, -0.5, 0) };

/** What can befall a pawn that stands still. None takes it off the line that the wall runs along. */
const CHANGES = {
  "loses its floor": ({ level }) => level.lowerFloor(),
  "has a step built under it": ({ level, feet }) =>
    level.add({ shape: box(3, 0.2, 3), position: feet }),
  "is swept off by a body": ({ game, host, feet: { y, z } }) => {
    const position = at(0, y + 1, z - 7);
    const body = host.bodies.spawn({ shape: box(3, 1.5, 1), position, kinematic: true });
    game.run(2, () => host.bodies.move(body, { position: { ...position, z: position.z += 0.08 } }));
    host.bodies.remove(body);
  },
  "has a body put in its place": ({ game, host, feet }) => {
    const body = host.bodies.spawn({ shape: box(3, 0.4, 3), position: feet, kinematic: true });
    game.run(0.5);
    host.bodies.remove(body);
  },
  "is walked into": ({ game, host, feet: { y, z } }) => {
    const other = host.pawns.spawn({ position: at(0, y, z + 0.3) });
    game.run(0.5);
    host.pawns.remove(other);
  },
  "is teleported": ({ host, pawn, feet: { y, z } }) =>
    host.pawns.teleport(pawn, at(0, y + 1, z + 3)),
  "is pushed": ({ host, pawn }) => host.pawns.push(pawn, at(0, 0, 3)),
  "crouches": (context) => hold(context, { crouch: true }, { crouch: false }),
  "jumps": (context) => hold(context, { jump: true }, { jump: false }),
  "walks": (context) => hold(context, { move: { forward: 1 } }, { move: { forward: 0 } }),
};

function hold({ game, owner }, down, up) {
  owner.pawns.input(down);
  game.run(0.3);
  owner.pawns.input(up);
}

/** The same level in each peer's world. */
function sharedLevel() {
  const worlds = new Map();
  let depth = 0;
  return {
    build: (physics) => worlds.set(physics, [physics.addStatic(FLOOR)]),
    add: (piece) => worlds.forEach((pieces, physics) => pieces.push(physics.addStatic(piece))),
    lowerFloor() {
      worlds.forEach((pieces, physics) =>
        pieces.splice(0).forEach((id) => physics.removeStatic(id))
      );
      this.add({ ...FLOOR, position: at(0, -0.5 - ++depth, 0) });
    },
  };
}

/** The pawn's motion on every frame, as its host and its owner have it. */
async function play(seed, wallAt) {
  const random = seededRandom(seed), level = sharedLevel();
  using game = await scene({
    features: [pawns({ solid: seed % 2 === 0 })],
    floor: false,
    level: level.build,
    spawn: (index) => at(0, 0, 60 * index),
    clients: 2,
    link: FAR,
    seed,
  });
  const owner = game.clients[1], pawn = owner.pawns.own, story = [];
  let { host } = game;
  host.bodies.spawn({ shape: box(1, 100, 400), position: at(wallAt), kinematic: true });

  const motionOn = (room) => room.pawns.seam.read(pawn)?.motion;
  const run = (seconds, eachFrame) =>
    game.run(seconds, () => {
      eachFrame?.();
      story.push([motionOn(host), motionOn(owner)]);
    });

  const order = Object.keys(CHANGES).map((name) => ({ name, place: random() }))
    .sort((a, b) => a.place - b.place);
  const newHostAt = Math.floor(random() * order.length);

  for (const [index, { name }] of order.entries()) {
    if (index === newHostAt) {
      host.close();
      run(2);
      host = game.rooms.find((room) => room.isHost && room.status === "playing");
    }
    run(1.5 + random());

    const before = motionOn(host), start = story.length;
    assert.deepEqual(before.velocity, at(), `It should be at rest before it ${name}.`);
    CHANGES[name]({ game: { run }, host, owner, pawn, level, feet: { ...before.position, x: 0 } });
    run(0.5);

    const hasStirred = story.slice(start).some(([{ position, mode }]) =>
      mode !== before.mode || position.y !== before.position.y || position.z !== before.position.z
    );
    assert.equal(hasStirred, name !== "is walked into" || seed % 2 === 0, name);
  }
  return story;
}

for (const seed of [1, 2, 3, 4]) {
  Deno.test(`a pawn at rest answers each change just as one that takes every step (${seed})`, async () => {
    assert.deepEqual(await play(seed, 100), await play(seed, 4));
  });
}
