import assert from "node:assert/strict";
import { vec } from "../../../common/mod.ts";
import { below, FLOOR, near, onBothEngines, pointsOf, run, TICK, topSpeed, v } from "./scene.ts";
import { velocitiesOf } from "./scene.ts";

const lowered = (by: number) => Array.from({ length: 33 }, () => [0, -by, 0]).flat();

onBothEngines("a moved pin arrives in one step, and drawing blends the way there", (world) => {
  const rope = world.add({ from: v(), to: v(3), length: 4 });
  world.pin(rope, "to", v(3, 0.2));
  world.step(TICK);

  near(pointsOf(world, rope)[32], v(3, 0.2), 1e-5);
  near(pointsOf(world, rope, 0.25)[32], v(3, 0.05), 1e-5);
  run(world, 0.5);
  near(world.pointAt(rope, 4), v(3, 0.2), 1e-5);
});

onBothEngines("an unpinned end falls, and a teleported one brings the rope at rest", (world) => {
  const rope = world.add({ from: v(), to: v(3), damping: 3 });
  world.unpin(rope, "to");
  run(world, 10);
  near(world.pointAt(rope, 3), v(0, -3), 0.02);

  world.pin(rope, "from", v(500, 20));
  world.step(TICK);
  near(world.pointAt(rope, 3), v(500, 17), 0.02);
  below(topSpeed(world, rope), 0.1);
});

onBothEngines("a rope is reeled in and paid out", (world) => {
  const rope = world.add({ from: v(), to: v(0, -6), endMass: 30, damping: 2, pinned: "from" });
  run(world, 4, (time) => world.setLength(rope, Math.max(6 - time, 3)));
  near(world.pointAt(rope, 3).y, -3, 0.01);

  run(world, 4, (time) => world.setLength(rope, Math.min(3 + time, 5)));
  near(world.pointAt(rope, 5).y, -5, 0.01);
});

onBothEngines("a zipline bends at the hand that slides along it", (world) => {
  const rope = world.add({ from: v(0, 10), to: v(30, 8), length: 30.3, damping: 0.5 });
  const hand = (share: number) => v(30 * share, 10 - 2 * share - 6.5 * share * (1 - share));
  const grip = world.grip(rope, 0, hand(0));

  for (let tick = 1; tick < 180; tick++) {
    world.moveGrip(grip, 30.3 * tick / 180, hand(tick / 180));
    world.step(TICK);
    near(world.pointAt(rope, 30.3 * tick / 180), hand(tick / 180), 0.001);
    below(topSpeed(world, rope), 15);
  }
  assert.equal(world.release(grip), true);
  assert.equal(world.release(grip), false);
});

onBothEngines("four grips hold at once, even within one segment, and survive a split", (world) => {
  const rope = world.add({ from: v(), to: v(8), length: 8.5, damping: 2 });
  const hands = [2, 2.1, 2.15, 6].map((at) => ({ at, point: v(at * 0.94, -0.3) }));
  const grips = hands.map(({ at, point }) => world.grip(rope, at, point));
  run(world, 1);
  for (const { at, point } of hands) near(world.pointAt(rope, at), point, 0.001);

  const [, second] = world.split(rope, 4);
  world.moveGrip(grips[3], 2, v(6, -0.5));
  run(world, 1);
  near(world.pointAt(second, 2), v(6, -0.5), 0.001);
});

onBothEngines("the pieces of a split rope keep its shape, motion and outer pins", (world) => {
  const rope = world.add({ from: v(), to: v(8), pinned: "from" });
  run(world, 0.5);
  const points = pointsOf(world, rope), velocities = velocitiesOf(world, rope);

  const [first, second] = world.split(rope, 2);
  assert.deepEqual([rope, first, second].map((each) => world.has(each)), [false, true, true]);
  assert.deepEqual([world.length(first), world.length(second)], [2, 6]);
  assert.deepEqual([world.isPinned(first, "from"), world.isPinned(second, "from")], [true, false]);
  assert.deepEqual([...pointsOf(world, first), ...pointsOf(world, second).slice(1)], points);
  assert.deepEqual(velocitiesOf(world, second), velocities.slice(8));
});

onBothEngines(
  "displacing adds no velocity and stops at the floor; overwriting does not",
  (world) => {
    world.addCollider(FLOOR);
    const rope = world.add({ from: v(0, 1), to: v(4, 1), pinned: "none" });
    world.displace(rope, lowered(3));
    near(world.pointAt(rope, 2), v(2, 0.02), 0.001);
    assert.equal(topSpeed(world, rope), 0);

    world.displace(rope, lowered(0), lowered(2));
    assert.equal(topSpeed(world, rope), 2);

    world.setPoints(rope, pointsOf(world, rope).flatMap(({ x, z }) => [x, -5, z]));
    world.sleep(rope);
    run(world, 1);
    near(world.pointAt(rope, 2), v(2, -5), 1e-6);
  },
);

onBothEngines("a piece that has not been stepped yet is displaced like any rope", (world) => {
  world.addCollider({ shape: { kind: "box", size: v(2, 1, 2) }, position: v(7, -0.5) });
  const [, piece] = world.split(world.add({ from: v(0, 1), to: v(8, 1), pinned: "none" }), 2);
  world.displace(piece, lowered(1.2));
  near(world.pointAt(piece, 5), v(7, 0.02), 0.001);
  near(world.pointAt(piece, 0), v(2, -0.2), 0.001);
});

onBothEngines("queries find places on a bent rope", (world) => {
  const rope = world.add({ points: [0, 0, 0, 2, 0, 0, 4, 0, 0, 4, 2, 0], radius: 0.5 });

  assert.deepEqual(world.nearestToPoint(rope, v(1, 3, 4)).distance.toFixed(3), "5.000");
  assert.deepEqual(world.nearestToPoint(rope, v(5, 1)), { at: 5, point: v(4, 1), distance: 1 });
  const hit = world.nearestToRay(rope, v(3, 0.25, 5), v(0, 0, -2), 10);
  assert.deepEqual(hit, { at: 3, point: v(3), distance: 0.25 });
  assert.equal(world.nearestToRay(rope, v(3, 0, 5), v(0, 0, -1), 2).distance, 3);
  assert.deepEqual(world.sharpestBend(rope), { at: 4, value: Math.PI / 2 });
  assert.deepEqual(world.bounds(rope), { min: v(-0.5, -0.5, -0.5), max: v(4.5, 2.5, 0.5) });
});

onBothEngines("only the ropes that something moves are awake", (world) => {
  const ropes = [0, 1, 2, 3, 4].map((z) =>
    world.add({ from: v(0, 0, z), to: v(2, 0, z), length: 3 })
  );
  run(world, 3, () => world.pin(ropes[0], "to", v(2)));
  assert.equal(world.awakeCount, 0);

  world.applyImpulse(ropes[3], 1, v(0, 0, 0.1));
  assert.deepEqual([world.awakeCount, world.awakeAt(0)], [1, ropes[3]]);
  world.setGravity(v(0, -1));
  assert.equal(world.awakeCount, 5);
});

onBothEngines(
  "a rope moves the same whatever is added, removed or put to sleep beside it",
  (world) => {
    const swing = { from: v(), to: v(5), segments: 27, pinned: "from" } as const;
    const alone = world.add(swing);
    run(world, 1);
    const expected = pointsOf(world, alone);
    world.remove(alone);

    const others = [32, 25, 30, 29, 200].map((segments) =>
      world.add({ ...swing, segments, endMass: 90 })
    );
    const rope = world.add(swing);
    run(world, 0.5);
    world.remove(others[0]);
    world.sleep(others[1]);
    run(world, 0.5);
    pointsOf(world, rope).forEach((point, index) =>
      below(vec.distance(point, expected[index]), 1e-4)
    );
  },
);
