import assert from "node:assert/strict";
import { quat } from "../../../common/mod.ts";
import { type ColliderShape, createRopeWorld } from "../../../rope/solver/mod.ts";
import { below, FLOOR, LYING, near, onBothEngines, pointsOf, run, v } from "./scene.ts";

const corners = [-0.2, 0.2].flatMap((x) => [-2, 2].flatMap((y) => [v(x, y, -0.2), v(x, y, 0.2)]));

/** Each is 0.4 m thick. */
const BEAMS: ColliderShape[] = [
  { kind: "box", size: v(0.4, 4, 0.4) },
  { kind: "capsule", radius: 0.2, height: 4 },
  { kind: "cylinder", radius: 0.2, height: 4 },
  { kind: "hull", points: [v(), ...corners] },
  {
    kind: "mesh",
    positions: corners.flatMap(({ x, y, z }) => [x, y, z]),
    indices: [0, 1, 2, 1, 3, 2, 4, 6, 5, 5, 6, 7, 0, 2, 4, 2, 6, 4, 1, 5, 3, 3, 5, 7],
  },
];

function terrain(cells: number, height: (x: number, z: number) => number): ColliderShape {
  const positions: number[] = [], indices: number[] = [];
  for (let row = 0; row <= cells; row++) {
    for (let column = 0; column <= cells; column++) {
      const x = (column - cells / 2) / 2, z = (row - cells / 2) / 2, a = row * (cells + 1) + column;
      positions.push(x, height(x, z), z);
      if (row < cells && column < cells) {
        indices.push(a, a + 1, a + cells + 1, a + 1, a + cells + 2, a + cells + 1);
      }
    }
  }
  return { kind: "mesh", positions, indices };
}

onBothEngines("a dropped rope lies on the floor and sleeps", (world) => {
  world.addCollider(FLOOR);
  const rope = world.add({ from: v(0, 2), to: v(6, 3, 1), length: 8, pinned: "none" });
  run(world, 4);

  assert.ok(world.isAsleep(rope));
  for (const { y } of pointsOf(world, rope)) near(y, 0.02, 0.001);
});

onBothEngines("a slack rope starts on the floor, not sagging through it", (world) => {
  world.addCollider(FLOOR);
  const rope = world.add({ from: v(0, 1), to: v(4, 1), length: 10 });
  near(world.bounds(rope).min.y, 0, 0.001);
});

onBothEngines("a rope at 150 m/s does not pass through a floor with no thickness", (world) => {
  world.addCollider({ shape: terrain(40, () => 0) });
  const velocities = [0, -150, 0, 0, -150, 0];
  const rope = world.add({
    points: [-3, 9, 0, 3, 10, 1],
    velocities,
    segments: 16,
    pinned: "none",
  });
  run(world, 1, () => below(-world.bounds(rope).min.y, 0.01));
});

for (const shape of BEAMS) {
  onBothEngines(`a rope drapes over a ${shape.kind} beam and sleeps`, (world) => {
    world.addCollider({ shape, rotation: LYING });
    const rope = world.add({ from: v(-3.1, 0.5), to: v(2.9, 0.5), damping: 2, pinned: "none" });
    run(world, 10);

    assert.ok(world.isAsleep(rope));
    near(world.pointAt(rope, 3.1), v(0, 0.22), 0.1);
  });

  onBothEngines(`a rope bears 50 kg over a ${shape.kind} beam`, (world) => {
    world.addCollider({ shape, rotation: LYING, friction: 0 });
    const load = { endMass: 50, damping: 3, pinned: "from" } as const;
    const rope = world.add({ ...load, from: v(-3.1, 0.25), to: v(2.9, 0.25) });
    run(world, 10);

    near(world.pointAt(rope, 6), v(0.25, -2.6), 0.2);
    near(world.tension(rope, 5), 492, 10);
    near(world.firstContact(rope, "to")!.point, v(0.2, 0.1), 0.2);
    near(world.tautLength(rope), 6, 0.05);
  });
}

onBothEngines("a crate is hoisted over a beam", (world) => {
  world.addCollider({ shape: BEAMS[2], rotation: LYING, friction: 0.1 });
  const rope = world.add({
    from: v(-2, 0.25),
    to: v(4, 0.25),
    endMass: 50,
    damping: 3,
    pinned: "from",
  });
  run(world, 8);
  const before = world.pointAt(rope, 6).y;

  run(world, 2, (time) => world.pin(rope, "from", v(-2 - time, 0.25)));
  near(world.pointAt(rope, 6).y - before, 2, 0.05);
});

onBothEngines("a thin pole does not slip between two particles", (world) => {
  world.addCollider({ shape: { kind: "cylinder", radius: 0.01, height: 4 }, rotation: LYING });
  const rope = world.add({
    from: v(-3.5, 4),
    to: v(3.5, 4),
    segments: 7,
    damping: 1,
    pinned: "none",
  });
  run(world, 5);
  near(world.pointAt(rope, 3.5), v(0, 0.03), 0.02);
});

onBothEngines("a rope led round a pole stays wrapped when both ends pull", (world) => {
  world.addCollider({ shape: { kind: "cylinder", radius: 0.3, height: 20 } });
  const rope = world.add({ from: v(-3, 0, 0.4), to: v(3, 0, 0.4), length: 7.5, damping: 2 });
  run(world, 6, (time) => {
    const angle = Math.min(time, Math.PI), reach = 3 + Math.min(Math.max(time - 4, 0), 0.6);
    world.pin(
      rope,
      "to",
      v(reach * Math.cos(angle), 0, -reach * Math.sin(angle) + 0.4 * Math.cos(angle)),
    );
  });

  near(world.bounds(rope).max.x, 0.35, 0.03);
  near(world.firstContact(rope, "from")!.point.z, 0.32, 0.03);
  near(world.firstContact(rope, "to")!.point.z, -0.32, 0.03);
  assert.ok(world.tension(rope, 1) > 100);
});

onBothEngines("friction holds a rope on a slope that a slippery one slides down", (world) => {
  const angle = 20 * Math.PI / 180;
  world.addCollider({ ...FLOOR, position: v(), rotation: quat.fromAxisAngle(v(0, 0, 1), angle) });
  const onSlope = (x: number, z: number) => v(x, x * Math.tan(angle) + 0.52 / Math.cos(angle), z);
  const [rough, slippery] = [0.5, 0.02].map((friction) =>
    world.add({ from: onSlope(0, 0), to: onSlope(3, 1), friction, pinned: "none" })
  );
  run(world, 2);

  near(world.pointAt(rough, 0), onSlope(0, 0), 0.005);
  // ½·g·(sin 20° − 0.1·cos 20°)·t², seen from above.
  near(world.pointAt(slippery, 0).x, -4.573, 0.1);
});

onBothEngines("a rope bounces by its restitution", (world) => {
  world.addCollider(FLOOR);
  const rope = world.add({ from: v(0, 2.02), to: v(2, 2.02), restitution: 0.5, pinned: "none" });
  run(world, 0.96);
  near(world.pointAt(rope, 1).y, 0.52, 0.04);
});

onBothEngines("a rope passes through colliders outside its mask", (world) => {
  world.addCollider({ ...FLOOR, layer: 2 });
  const [stopped, passing] = [3, 1].map((collisionMask) =>
    world.add({ from: v(0, 1), to: v(2, 1), collisionMask, pinned: "none" })
  );
  run(world, 1);

  near(world.pointAt(stopped, 1).y, 0.02, 0.001);
  assert.equal(world.firstContact(passing, "from"), null);
  below(world.pointAt(passing, 1).y, -3);
});

onBothEngines(
  "a moving platform wakes the rope on it, and carries it until it vanishes",
  (world) => {
    const platform = world.addCollider(FLOOR);
    const rope = world.add({ from: v(0, 0.02), to: v(2, 0.02), pinned: "none" });
    run(world, 1, () => world.moveCollider(platform, v(0, -0.5)));
    assert.ok(world.isAsleep(rope));

    run(world, 2, (time) => world.moveCollider(platform, v(0, time / 2 - 0.5, time * time / 2)));
    near(world.pointAt(rope, 1), v(1, 1.02, 2), 0.03);

    world.sleep(rope);
    world.removeCollider(platform);
    run(world, 1);
    below(world.pointAt(rope, 1).y, -3);
  },
);

onBothEngines("a ball that walks into a hanging rope pushes it aside", (world) => {
  const rope = world.add({ from: v(0, 4), to: v(), damping: 2, pinned: "from" });
  run(world, 1);
  const ball = world.addCollider({ shape: { kind: "sphere", radius: 0.5 }, position: v(-2, 2) });
  assert.ok(world.isAsleep(rope));

  run(world, 3, (time) => world.moveCollider(ball, v(Math.min(time * 2 - 2, 0), 2)));
  near(world.nearestToPoint(rope, v(0, 2)).distance, 0.52, 0.005);
});

onBothEngines("a rope tied inside a post comes to rest", (world) => {
  world.addCollider({ shape: { kind: "box", size: v(1, 1, 1) } });
  const rope = world.add({ from: v(), to: v(6), length: 6.2, damping: 2 });
  run(world, 8);
  assert.ok(world.isAsleep(rope));
});

onBothEngines("a rope that is put right through a slab is not stretched across it", (world) => {
  world.addCollider({ shape: { kind: "box", size: v(20, 3, 20) } });
  const rope = world.add({ from: v(0, 4), to: v(0, -4), damping: 2, pinned: "from" });
  run(world, 4);

  assert.ok(world.isAsleep(rope));
  below(world.stretch(rope), 0.01);
});

onBothEngines("a stretched cord does not slip through a thin pole", (world) => {
  world.addCollider({ shape: { kind: "box", size: v(0.02, 0.02, 4) } });
  const cord = { length: 4, segments: 7, stretchStiffness: 200, damping: 2 };
  const rope = world.add({ ...cord, from: v(-3.5, 0.2), to: v(3.5, 0.2) });
  run(world, 3, (time) => {
    world.pin(rope, "from", v(-3.5, 0.2 - time / 3));
    world.pin(rope, "to", v(3.5, 0.2 - time / 3));
  });
  near(world.pointAt(rope, 2).y, 0.03, 0.01);
});

onBothEngines("a rope that is blown off a table falls past its edge", (world) => {
  world.addCollider({ shape: { kind: "box", size: v(4, 1, 4) }, position: v(0, -0.5) });
  const rope = world.add({ from: v(0, 0.02, -1), to: v(0, 0.02, 1), drag: 2, pinned: "none" });
  world.setWind(v(5));
  run(world, 0.5);
  near(world.pointAt(rope, 1).y, 0.02, 0.001);

  run(world, 2.5);
  below(world.bounds(rope).max.y, -1);
});

onBothEngines("ropes find their own among 400 colliders", (world) => {
  const ropes = Array.from({ length: 400 }, (_, index) => {
    const x = index % 20 * 3, y = index % 7, z = Math.floor(index / 20) * 3;
    world.addCollider({ shape: { kind: "box", size: v(2, 1, 2) }, position: v(x, y - 0.5, z) });
    const ends = { from: v(x - 0.5, y + 1, z), to: v(x + 0.5, y + 1, z) };
    return world.add({ ...ends, segments: 2, pinned: "none" });
  });
  run(world, 0.6);
  ropes.forEach((rope, index) => near(world.pointAt(rope, 0).y, index % 7 + 0.02, 0.001));
});

Deno.test("ropes come to rest on a landscape of 600,000 triangles", async () => {
  const world = await createRopeWorld();
  const height = (x: number, z: number) => Math.sin(x / 2) * Math.cos(z / 3) / 2;
  world.addCollider({ shape: terrain(548, height) });
  // They land across a crease, where some are left shivering.
  const ropes = Array.from({ length: 16 }, (_, index) => {
    const y = 3 + index / 100;
    return world.add({ from: v(50, y, 20), to: v(57, y, 23), pinned: "none" });
  });
  run(world, 4);

  for (const rope of ropes) {
    assert.ok(world.isAsleep(rope));
    for (const { x, y, z } of pointsOf(world, rope)) near(y, height(x, z) + 0.02, 0.01);
  }
});
