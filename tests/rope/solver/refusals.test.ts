import assert from "node:assert/strict";
import { createRopeWorld, typescriptEngine, wasmEngine } from "../../../rope/solver/mod.ts";
import { FLOOR, pointsOf, run, v } from "./scene.ts";

const ends = { from: v(), to: v(4), pinned: "from" } as const;

Deno.test("a bad value is refused by name, and changes nothing", async () => {
  const [world, untouched] = [await createRopeWorld(), await createRopeWorld()];
  const [rope, twin] = [world.add(ends), untouched.add(ends)];
  const far = world.addCollider({ ...FLOOR, position: v(0, -99) });
  const poisoned = new Float32Array(99).fill(1).fill(NaN, 98);

  const mistakes: [() => unknown, RegExp][] = [
    [() => world.add({ ...ends, length: 501 }), /rope\.length .* 0\.2 to 500 m/],
    [() => world.add({ ...ends, segments: 257 }), /rope\.segments .* 1 to 256/],
    [() => world.add({ ...ends, mass: NaN }), /rope\.mass/],
    [() => world.add({ ...ends, lenght: 3 } as never), /no key "lenght"/],
    [() => world.add({ from: v() }), /`from` and `to`/],
    [() => world.add({ from: v(), to: v() }), /rope\.length/],
    [() => world.add({ points: poisoned }), /rope\.points\[98\]/],
    [() => world.step(NaN), /seconds/],
    [() => world.step(-1), /seconds/],
    [() => world.pin(rope, "to", v(Infinity)), /position\.x/],
    [() => world.pin(rope, "middle" as never), /end/],
    [() => world.setLength(rope, 0), /length/],
    [() => world.split(rope, 4), /at must/],
    [() => world.grip(rope, NaN, v()), /at must/],
    [() => world.applyImpulse(rope, 1, v(0, NaN)), /impulse\.y/],
    [() => world.displace(rope, poisoned), /offsets\[98\]/],
    [() => world.setPoints(rope, [1, 2, 3]), /at least 99 numbers/],
    [() => world.points(rope, new Float32Array(3)), /out must/],
    [() => world.setWind(v(0, 0, NaN)), /wind\.z/],
    [() => world.moveCollider(far, v(), { x: 0, y: 0, z: 0, w: 0 }), /rotation/],
    [() => world.addCollider({ shape: { kind: "sphere", radius: -1 } }), /shape\.radius/],
    [
      () => world.addCollider({ shape: { kind: "hull", points: [v(), v(1), v(2), v(0, 1)] } }),
      /plane/,
    ],
    [
      () =>
        world.addCollider({
          shape: { kind: "mesh", positions: Array(9).fill(0), indices: [0, 1, 3] },
        }),
      /indices\[2\]/,
    ],
  ];
  for (const [mistake, message] of mistakes) {
    assert.throws(mistake, { code: "invalid-value", message });
  }

  run(world, 1);
  run(untouched, 1);
  assert.equal(world.count, 1);
  assert.deepEqual(pointsOf(world, rope), pointsOf(untouched, twin));
});

Deno.test("a stale handle is never taken for a newer thing", async () => {
  const world = await createRopeWorld();
  const rope = world.add(ends), grip = world.grip(rope, 1, v(1)), floor = world.addCollider(FLOOR);
  world.remove(rope);
  world.removeCollider(floor);
  world.add(ends);
  world.addCollider(FLOOR);

  assert.equal(world.has(rope), false);
  assert.throws(() => world.remove(rope), { code: "stale-id" });
  assert.throws(() => world.moveGrip(grip, 1, v()), { code: "stale-id" });
  assert.throws(() => world.moveCollider(floor, v()), { code: "stale-id" });
});

Deno.test("ropes and grips past the limits are refused", async () => {
  const world = await createRopeWorld({ maxRopes: 2 });
  const [rope, other] = [world.add(ends), world.add(ends)];
  assert.throws(() => world.add(ends), { code: "limit", message: /2 ropes.*maxRopes/ });
  assert.throws(() => world.split(rope, 2), { code: "limit" });

  world.remove(other);
  for (let at = 0; at < 8; at++) world.grip(rope, at / 2, v(at / 2));
  assert.throws(() => world.grip(rope, 1, v()), { code: "limit" });
  assert.equal(world.split(rope, 2).length, 2);
});

Deno.test("where WebAssembly is forbidden the reference runs if listed, or the error says to list it", async () => {
  const engines = [wasmEngine, typescriptEngine];
  const { Instance } = WebAssembly, cause = new WebAssembly.CompileError("Forbidden.");
  WebAssembly.Instance = function () {
    throw cause;
  };
  try {
    assert.equal((await createRopeWorld({ engines })).engine, "typescript");
    await assert.rejects(createRopeWorld(), {
      code: "unavailable",
      message: /'wasm-unsafe-eval'.*engines: \[wasmEngine, typescriptEngine\]/,
      cause,
    });
  } finally {
    WebAssembly.Instance = Instance;
  }
  assert.equal((await createRopeWorld({ engines })).engine, "wasm");
  assert.equal((await createRopeWorld()).engine, "wasm");
});

Deno.test("engines that are not a list of engines are refused by name", async () => {
  for (const engines of [[], ["wasm"], [undefined], typescriptEngine, null]) {
    await assert.rejects(createRopeWorld({ engines }), {
      code: "invalid-value",
      message: /options\.engines/,
    });
  }
});
