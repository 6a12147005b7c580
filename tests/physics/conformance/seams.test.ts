import assert from "node:assert/strict";
import { pose, quat, seededRandom, vec } from "../../../common/mod.ts";
import { testEngines } from "../engines.ts";
import { addBody, box, physicsScene, positionOf, terrain, tilt } from "../scene.ts";
import { anyDirection, between, seedsOf, spread } from "./things.ts";

const motionOf = (world, id) => world.engine.motion(id, { linear: vec.of(), angular: vec.of() });

/** A level road along X, 40 m long, of boxes, hulls and meshes laid end to end, some overlapping. */
function layRoad(world, random, frame) {
  for (let x = -4; x < 36;) {
    const length = spread(random, 0.3, 6), depth = spread(random, 0.05, 2), kind = random();
    const laid = length + (random() < 0.3 ? 0.2 : 0), slab = box(laid, depth, 12);
    const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((i) =>
      vec.of((i & 1 ? 0.5 : -0.5) * laid, (i & 2 ? 0.5 : -0.5) * depth, i & 4 ? 6 : -6)
    );
    const mesh = terrain(2, 1);
    mesh.positions = mesh.positions.map((value, i) =>
      [value * laid / 2, depth / 2, value * 6][i % 3]
    );

    const shape = kind < 0.5 ? slab : kind < 0.7 ? { kind: "hull", points: corners } : mesh;
    const position = pose.toWorld(frame, vec.of(x + laid / 2, -depth / 2, 0));
    world.addStatic({ shape, position, rotation: frame.rotation });
    x += length;
  }
}

testEngines("nothing hops or snags on a road of flush boxes, hulls and meshes", async (create) => {
  for (const seed of seedsOf(8)) {
    const random = seededRandom(seed);
    using world = await physicsScene(0, create);
    const frame = {
      position: vec.of(between(random, -200, 200), between(random, -20, 20), 0),
      rotation: tilt(360 * random(), vec.UP),
    };
    layRoad(world, random, frame);

    const speed = spread(random, 1, 15), half = spread(random, 0.05, 0.7);
    const lying = tilt(90, vec.of(1, 0, 0));
    const things = [
      { shape: box(2 * half), friction: 0 },
      { shape: { kind: "cylinder", radius: half, height: 2 * half }, friction: 0 },
      { shape: { kind: "sphere", radius: half }, rolls: true },
      { shape: { kind: "capsule", radius: half, height: 2.5 * half }, turn: lying, rolls: true },
      { shape: { kind: "cylinder", radius: half, height: 2 * half }, turn: lying, rolls: true },
    ].map(({ shape, friction = 0.6, turn = quat.IDENTITY, rolls }, lane) => {
      const position = pose.toWorld(frame, vec.of(0, half, 2 * lane - 4));
      const rotation = quat.multiply(frame.rotation, turn);
      return { id: addBody(world, shape, position, { friction, rotation }), shape, rolls, speed };
    });
    for (let step = 0; step < 30; step++) world.engine.step(1 / 60);

    for (const { id, rolls } of things) {
      world.engine.setMotion(id, {
        linear: quat.rotate(frame.rotation, vec.of(speed, 0, 0)),
        angular: quat.rotate(frame.rotation, vec.of(0, 0, rolls ? -speed / half : 0)),
      });
    }
    for (let step = 0; step < 120; step++) {
      world.engine.step(1 / 60);
      for (const thing of things) {
        const what = `seed ${seed}: a ${thing.rolls ? "rolling " : ""}${thing.shape.kind}`;
        const hop = positionOf(world, thing.id).y - frame.position.y - half;
        const now = vec.length(motionOf(world, thing.id).linear);
        assert.ok(Math.abs(hop) < 0.01, `${what} is ${hop} m off the road`);
        assert.ok(
          thing.speed - now < 0.05 * speed,
          `${what} went from ${thing.speed} to ${now} m/s`,
        );
        thing.speed = now;
      }
    }
  }
});

testEngines("a sliding crate runs up a ramp that rises out of the floor", async (create) => {
  for (const seed of seedsOf(8)) {
    const random = seededRandom(seed),
      slope = between(random, 0.01, 0.15),
      size = spread(random, 0.1, 1);
    using world = await physicsScene(seed % 2 === 0 ? 0 : 100, create);
    const wedge = [-3, 3].flatMap((
      z,
    ) => [vec.of(4, 0, z), vec.of(44, 0, z), vec.of(44, 40 * slope, z)]);
    world.addStatic({
      shape: seed % 2 === 0
        ? terrain(30, 2, (x) => Math.max(0, x - 4) * slope)
        : { kind: "hull", points: wedge },
    });

    const crate = addBody(world, box(size), vec.of(random(), size / 2, 0.3), { friction: 0 });
    world.engine.setMotion(crate, { linear: vec.of(5, 0, 0), angular: vec.of() });
    for (let step = 0; step < 90; step++) world.engine.step(1 / 60);

    const { x, y } = positionOf(world, crate), speed = vec.length(motionOf(world, crate).linear);
    const kept = (speed ** 2 / 2 + 9.81 * (y - size / 2)) / 12.5;
    assert.ok(
      x > 6 && kept > 0.9 && kept < 1.02,
      `seed ${seed}: at ${x} m it has ${kept} of its energy`,
    );
  }
});

testEngines(
  "a spinning ball gains no energy from the corner of a floor and a wall",
  async (create) => {
    for (const seed of seedsOf(30)) {
      const random = seededRandom(seed),
        radius = spread(random, 0.05, 1),
        speed = spread(random, 1, 30);
      using world = await physicsScene(400, create);
      world.addStatic({
        shape: terrain(2, 100),
        position: vec.of(2 + random(), 0, 0),
        rotation: tilt(90),
      });
      const ball = addBody(world, { kind: "sphere", radius }, vec.of(0, radius, 0), {
        friction: between(random, 0.2, 2),
      });
      world.engine.setMotion(ball, {
        linear: vec.of(speed, 0, speed * random()),
        angular: vec.scale(anyDirection(random), 2 * speed / radius),
      });

      let least = Infinity;
      for (let step = 0; step < 120; step++) {
        const { linear, angular } = motionOf(world, ball);
        const energy = (vec.length(linear) ** 2 + 0.4 * (radius * vec.length(angular)) ** 2) / 2 +
          9.81 * positionOf(world, ball).y;
        assert.ok(energy < 1.02 * least + 0.5, `seed ${seed}: from ${least} to ${energy} J/kg`);
        least = Math.min(least, energy);
        world.engine.step(1 / 60);
      }
    }
  },
);
