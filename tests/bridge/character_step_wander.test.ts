import assert from "node:assert/strict";
import { quat, seededRandom, vec } from "../../common/mod.ts";
import type { StaticOptions, StaticShape } from "../../physics/mod.ts";
import { box, physicsScene, terrain, tilt } from "../physics/scene.ts";
import { Walker } from "./character_step_walker.ts";

const hills = (x: number, z: number) => 0.6 * Math.sin(x * 0.7) * Math.cos(z * 0.9);

/** A walled yard of hills, strewn with every kind of shape at every angle. */
function clutter(seed: number): StaticOptions[] {
  const random = seededRandom(seed);
  const between = (low: number, high: number) => low + (high - low) * random();
  const point = (size: number) =>
    vec.of(between(-size, size), between(-size, size), between(-size, size));
  const shapes: (() => StaticShape)[] = [
    () => box(between(0.2, 3), between(0.05, 2), between(0.05, 3)),
    () => box(between(1, 3), between(0.1, 1), between(1, 3)),
    () => ({ kind: "sphere", radius: between(0.1, 1) }),
    () => ({ kind: "cylinder", radius: between(0.1, 0.8), height: between(0.2, 3) }),
    () => ({ kind: "capsule", radius: between(0.05, 0.4), height: between(1, 4) }),
    () => ({ kind: "hull", points: Array.from({ length: 10 }, () => point(1)) }),
    () => terrain(2, 0.8, () => between(0, 0.5)),
  ];

  const pieces: StaticOptions[] = [{ shape: terrain(30, 0.8, hills) }];
  for (const turn of [0, 90, 180, 270]) {
    const rotation = tilt(turn, vec.UP);
    pieces.push({
      shape: box(0.02, 60, 24),
      rotation,
      position: quat.rotate(rotation, vec.of(10, 0, 0)),
    });
  }
  for (let i = 0; i < 70; i++) {
    const rotation = i % 3
      ? tilt(between(0, 180), vec.normalize(point(1)))
      : tilt(between(0, 180), vec.UP);
    const position = vec.of(between(-10, 10), between(-0.3, i % 5 ? 0.6 : 2), between(-10, 10));
    pieces.push({ shape: shapes[i % shapes.length](), position, rotation });
  }
  return pieces;
}

function* inputs(seed: number, ticks: number) {
  const random = seededRandom(seed);
  for (let tick = 0; tick < ticks;) {
    const angle = random() * 2 * Math.PI,
      size = random() < 0.1 ? 0 : Math.min(1, 0.1 + 2 * random());
    const move = { x: size * Math.cos(angle), z: size * Math.sin(angle) };
    const held = { move, sprint: random() < 0.4, crouch: random() < 0.15 };
    for (let left = 5 + 60 * random(); left > 0; left--, tick++) {
      yield { ...held, jump: random() < 0.01 };
    }
  }
}

/** Whether some plain input, with or without jumping and crouching, takes it half a metre away. */
function canLeave(walker: Walker): boolean {
  const start = walker.state;
  for (let attempt = 0; attempt < 48; attempt++) {
    const move = { x: Math.cos(attempt * Math.PI / 8), z: Math.sin(attempt * Math.PI / 8) };
    const path = walker.run(45, { move, jump: attempt >= 16, crouch: attempt >= 32 });
    walker.state = start;
    if (path.some(({ position }) => vec.distance(position, start.position) > 0.5)) return true;
  }
  return false;
}

const SEEDS = Number(Deno.env.get("WANDER_SEEDS") ?? 6);

Deno.test("random walks through clutter never end up inside it, outside it or stuck", async () => {
  for (let seed = 1; seed <= SEEDS; seed++) {
    using world = await physicsScene(0);
    for (const piece of clutter(seed)) world.addStatic(piece);
    const walker = new Walker(world, vec.of(0, 6, 0));
    let tick = 0, hanging = 0;

    for (const input of inputs(seed, 3000)) {
      const before = walker.state;
      const [{ position, grounded }] = walker.run(1, input);
      const where = `with seed ${seed} at tick ${tick}`;

      assert.ok(walker.depth < 0.006, `${walker.depth} m inside ${where}`);
      assert.ok(position.y > hills(position.x, position.z) - 0.1, `under the ground ${where}`);
      assert.ok(Math.max(Math.abs(position.x), Math.abs(position.z)) < 9.65, `outside ${where}`);

      const moved = vec.subtract(position, before.position);
      const speed = Math.max(7, vec.length(before.velocity));
      assert.ok(Math.hypot(moved.x, moved.z) < speed / 60 + 0.05, `leapt ${where}`);

      hanging = !grounded && vec.length(moved) < 0.001 ? hanging + 1 : 0;
      assert.ok(hanging < 20, `hung in the air ${where}`);
      if (++tick % 250 === 0) assert.ok(canLeave(walker), `stuck ${where}`);
    }
  }
});

Deno.test("a walk is the same to the last bit, whatever order the level was built in", async () => {
  using first = await physicsScene(0);
  using second = await physicsScene(0);
  for (const piece of clutter(99)) first.addStatic(piece);
  for (const piece of clutter(99).reverse()) second.addStatic(piece);
  const host = new Walker(first, vec.of(0, 6, 0)), owner = new Walker(second, vec.of(0, 6, 0));

  for (const input of inputs(99, 2000)) {
    host.run(1, input);
    owner.run(1, input);
    assert.deepEqual(owner.last, host.last);
  }
});

Deno.test("wherever it is in clutter, it comes to rest, and does not tremble against things", async () => {
  for (const seed of [7, 19, 26]) {
    using world = await physicsScene(0);
    for (const piece of clutter(seed)) world.addStatic(piece);
    const walker = new Walker(world, vec.of(0, 6, 0));
    let tick = 0;

    for (const input of inputs(seed, 3000)) {
      const [resumed] = walker.run(1, input);
      if (++tick % 100 !== 0) continue;
      const where = `with seed ${seed} at tick ${tick}`;

      const [resting, next] = walker.run(150).slice(-2);
      assert.deepEqual(next, { ...resting, grounded: true }, where);

      walker.state = resumed;
      const path = walker.run(270, { ...input, jump: false }).slice(-30).map(({ position }) =>
        position
      );
      const covered = path.slice(1).reduce(
        (sum, point, i) => sum + vec.distance(point, path[i]),
        0,
      );
      assert.ok(covered < Math.max(0.02, 3 * vec.distance(path[0], path[29])), `trembled ${where}`);
      walker.state = resumed;
    }
  }
});
