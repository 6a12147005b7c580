// The character in a room, at 150 ms. Its step alone is tested in `character_step.test.ts`.

import assert from "node:assert/strict";
import { pawns } from "../../mod.ts";
import { assertNear, at, box, distance, FAR, scene, testBothSides } from "../scene.ts";

const feet = (room, pawn = room.pawns.own) => room.pawns.view(pawn).position;
const pitched = (degrees) => {
  const half = degrees * Math.PI / 360;
  return { x: Math.sin(half), y: 0, z: 0, w: Math.cos(half) };
};

/** Puts the picked player at `start`, out of the others' way. */
async function course(pick, { level, start = at() } = {}) {
  const game = await scene({
    features: [pawns()],
    link: FAR,
    clients: 2,
    level,
    spawn: (index) => at(50 + index, 0, 0),
  });
  const owner = pick(game), pawn = owner.pawns.own;
  game.host.pawns.teleport(pawn, start);
  return Object.assign(game, { owner, pawn, watcher: game.clients[1] });
}

testBothSides("it climbs stairs with a steady eye, and drops off the far edge", async (pick) => {
  using game = await course(pick, {
    level(physics) {
      for (let step = 1; step <= 4; step++) {
        physics.addStatic({
          shape: box(4, 0.3 * step, 1.5),
          position: at(0, 0.15 * step, -1.5 * step),
        });
      }
    },
  });
  const { owner, pawn } = game;
  game.run(1);
  owner.pawns.input({ move: { forward: 1 } });

  let last = owner.pawns.view(pawn), footRise = 0, eyeRise = 0, highest = 0;
  game.run(3, () => {
    const view = owner.pawns.view(pawn);
    footRise = Math.max(footRise, view.position.y - last.position.y);
    eyeRise = Math.max(eyeRise, view.eye.y - last.eye.y);
    highest = Math.max(highest, view.position.y);
    last = view;
  });

  assertNear(highest, 1.2, 0.01);
  assert.ok(eyeRise < 0.6 * footRise, `the eye rose ${eyeRise} m in a frame, the feet ${footRise}`);
  assertNear(last.eye.y, 1.62, 0.01);
  assert.ok(last.position.z < -12);
  assert.equal(owner.pawns.stats().corrections, 0);
});

testBothSides("it walks up a slope of 45 degrees, and not one of 55", async (pick) => {
  for (const [degrees, climbs] of [[45, true], [55, false]]) {
    using game = await course(pick, {
      level: (physics) =>
        physics.addStatic({
          shape: box(8, 0.2, 40),
          position: at(0, 0, -3),
          rotation: pitched(degrees),
        }),
    });
    game.run(1);
    game.owner.pawns.input({ move: { forward: 1 } });
    game.run(2);

    assert.ok(climbs ? feet(game.owner).y > 3 : feet(game.owner).y < 0.1);
    assert.equal(game.owner.pawns.stats().corrections, 0);
  }
});

testBothSides("it crouches under a beam, and stays down until it is clear", async (pick) => {
  using game = await course(pick, {
    level: (physics) => physics.addStatic({ shape: box(8, 1, 3), position: at(0, 1.7, -3) }),
  });
  const { owner, pawn, watcher, host } = game;
  game.run(1);
  owner.pawns.input({ move: { forward: 1 } });
  game.run(1);
  assertNear(feet(owner).z, -1.15, 0.02);

  owner.pawns.input({ crouch: true });
  game.run(1 / 60);
  assertNear(owner.pawns.view(pawn).eye.y, 1.3, 0.3);
  game.run(0.7);
  owner.pawns.input({ crouch: false, move: {} });
  game.run(1);
  assertNear(owner.pawns.view(pawn).eye.y, 0.92, 0.01);
  assert.equal(owner.pawns.stats().corrections, 0);

  host.pawns.give(pawn, watcher.player);
  game.run(1);
  assert.equal(owner.pawns.view(pawn).mode, "crouching");

  watcher.pawns.input({ move: { forward: 1 } });
  game.run(2);
  assert.equal(owner.pawns.view(pawn).mode, "walking");
});

const LIFTS = {
  "rises": (time) => at(0, 1 + 2 * time, 0),
  "travels": (time) => at(3 * time, 1, 0),
  "speeds up and slows down": (time) => at(0, 4 - 3 * Math.cos(time), 0),
};

for (const [name, path] of Object.entries(LIFTS)) {
  testBothSides(`every peer sees it stand, walk and jump on a lift that ${name}`, async (pick) => {
    using game = await course(pick, { start: at(0, 1.2, 0) });
    const { owner, pawn, host } = game;
    const lift = host.bodies.spawn({ shape: box(8, 0.4, 8), position: path(0), kinematic: true });
    game.run(1);

    let time = 0;
    function ride(seconds, inputAt) {
      const heights = [];
      game.run(seconds, () => {
        host.bodies.move(lift, { position: path(time += 1 / 60) });
        owner.pawns.input(inputAt(time));
        for (const room of game.rooms) {
          heights.push(feet(room, pawn).y - room.bodies.pose(lift).position.y - 0.2);
        }
      });
      return [Math.min(...heights), Math.max(...heights)];
    }

    const standing = ride(2, () => ({}));
    const walking = ride(
      3,
      (time) => ({ move: { forward: 0.6 }, look: { yaw: 2 * time, pitch: 0 } }),
    );
    const [lowest, highest] = ride(6, (time) => ({ move: {}, jump: time % 2 < 0.1 }));

    for (const height of [...standing, ...walking]) assertNear(height, 0, 0.01);
    assertNear(lowest, 0, 0.06);
    assert.ok(highest > 1);
    assertNear(feet(owner).x, owner.bodies.pose(lift).position.x, 3);
    assert.equal(owner.pawns.stats().corrections, 0);
  });
}

testBothSides("it pushes a light crate, and not a heavy one", async (pick) => {
  for (const [mass, moves] of [[20, true], [300, false]]) {
    using game = await course(pick);
    const crate = game.host.bodies.spawn({ shape: box(1), mass, position: at(0, 0.5, -1.5) });
    game.run(1);
    game.owner.pawns.input({ move: { forward: 1 } });
    game.run(3);

    const travel = -1.5 - game.watcher.bodies.pose(crate).position.z;
    assert.ok(moves ? travel > 6 : travel < 0.05, `${mass} kg went ${travel} m`);
    assert.equal(game.owner.pawns.stats().corrections, 0);
  }
});

testBothSides("a crate sleeps under a standing pawn", async (pick) => {
  using game = await course(pick, { start: at(0.2, 1.05, 0) });
  const crate = game.host.bodies.spawn({ shape: box(1), mass: 5, position: at(0, 0.5, 0) });
  game.run(5);

  assert.equal(game.watcher.bodies.isResting(crate), true);
  assertNear(feet(game.watcher, game.pawn), at(0.2, 1, 0), 0.02);
  assert.equal(game.owner.pawns.stats().corrections, 0);
});

Deno.test("a small crate stays put under a pawn that stands off its centre", async () => {
  for (const [mass, x, z] of [[10, 0.06, -0.09], [10, 0.17, 0.17], [2, 0.17, 0]]) {
    using game = await course((game) => game.host, { start: at(x, 0, z) });
    const { bodies, pawns } = game.host;
    pawns.teleport(game.pawn, at(x, 0.6, z));
    const crate = bodies.spawn({ shape: box(0.4), mass, position: at(0, 0.2, 0) });
    game.run(6);

    assertNear(bodies.pose(crate).position, at(0, 0.2, 0), 0.02);
    assert.equal(bodies.isResting(crate), true);
  }
});

testBothSides("its weight tips a sleeping plank that it walks out on", async (pick) => {
  using game = await course(pick, {
    start: at(0, 2.25, 0),
    level: (physics) => physics.addStatic({ shape: box(2), position: at(0, 1, 0) }),
  });
  const plank = game.host.bodies.spawn({
    shape: box(1, 0.2, 6),
    mass: 20,
    position: at(0, 2.1, 0),
  });
  game.run(5);
  assert.equal(game.host.bodies.isResting(plank), true);

  game.owner.pawns.input({ move: { forward: 0.4 } });
  game.run(1.3);
  game.owner.pawns.input({ move: {} });
  game.run(1);
  assert.ok(Math.abs(game.host.bodies.pose(plank).rotation.x) > 0.15);
});

Deno.test("nobody sees it glide when a teleported body takes it along", async () => {
  using game = await course(({ clients }) => clients[0], { start: at(0, 1, 0) });
  const { bodies } = game.host, { watcher, pawn } = game;
  const crate = bodies.spawn({ shape: box(2, 0.5, 2), mass: 200, position: at(0, 0.25, 0) });
  game.run(2);

  let from = 0;
  for (const x of [3, 0, 40, -100]) {
    bodies.teleport(crate, { position: at(x, 0.25, 0) });
    game.run(1 + 1 / 60, () => {
      const drawn = feet(watcher, pawn).x;
      assert.ok([from, x].some((end) => Math.abs(drawn - end) < 0.1), `on the way, at ${drawn}`);
    });
    for (const room of game.rooms) assertNear(feet(room, pawn), at(x, 0.5, 0), 0.05);
    from = x;
  }

  // A jump just after it does not take the teleport for the crate's speed.
  bodies.teleport(crate, { position: at(-95, 0.25, 0) });
  game.run(2, () => game.owner.pawns.input({ jump: feet(game.owner).x > -96 }));
  assertNear(feet(watcher, pawn).x, -95, 0.05);
});

Deno.test("nobody sees it lurch when it leaves a moving body after its player has paused", async () => {
  for (const [speed, pause] of [[2, 24], [4, 10], [4, 20], [6, 15]]) {
    using game = await course(({ clients }) => clients[0], { start: at(0, 1, 0) });
    const { host, owner, watcher, pawn } = game;
    const sled = host.bodies.spawn({ shape: box(6, 0.5, 6), mass: 5000, position: at(0, 0.25, 0) });
    const push = () => host.bodies.setMotion(sled, { linear: at(-speed, 0, 0) });
    game.run(1);
    game.run(2, push);

    // The next frame both catches up with the sled and leaves it.
    const { update } = owner;
    owner.update = () => {};
    game.peerOf(owner).pulse = () => {};
    game.run(pause / 60, push);
    owner.update = update;
    owner.pawns.input({ jump: true });

    const paths = [[], []];
    game.run(0.6, () => {
      push();
      [host, watcher].forEach((room, index) => paths[index].push({ ...feet(room, pawn) }));
    });

    for (const path of paths) {
      const fastest = 60 * Math.max(...path.slice(1).map(({ x }, n) => Math.abs(x - path[n].x)));
      assert.ok(path.some(({ y }) => y > 0.8), "it did not jump");
      // The host runs up to four waiting frames in a tick.
      assert.ok(fastest < 5 * speed, `it is drawn at ${fastest} m/s, off a sled at ${speed}`);
    }
  }
});

Deno.test("nobody sees it glide when a body appears around it and puts it out", async () => {
  for (const [width, height] of [[2, 4], [3, 1.5]]) {
    using game = await course(({ clients }) => clients[0], { start: at(0.1, 0, 0) });
    const { host, watcher, pawn } = game, path = [];
    game.run(0.5, () => path.push({ ...feet(host, pawn) }));

    const shape = box(width, height, width);
    host.bodies.spawn({ shape, position: at(0, height / 2, 0), kinematic: true });
    let off = 0;
    game.run(1, () => {
      path.push({ ...feet(host, pawn) });
      off = Math.max(off, Math.min(...path.map((place) => distance(place, feet(watcher, pawn)))));
    });

    assert.ok(distance(path[0], path.at(-1)) > 0.9, "it was not put out");
    assert.ok(off < 0.1, `it was drawn ${off} m from anywhere that it had been`);
  }
});
