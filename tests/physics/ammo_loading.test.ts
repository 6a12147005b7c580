import assert from "node:assert/strict";
import { vec } from "../../common/mod.ts";
import { ammoPhysics } from "../../physics/ammo/mod.ts";
import { addBody, assertNear, box, positionOf } from "./scene.ts";

const WASM = new URL(import.meta.resolve("npm:ammojs-typed@1.1.0/ammo.wasm.wasm"));
const ROOT = new URL("../../", import.meta.url);

function serve(handler: (path: string) => Promise<Response> | Response) {
  const server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    (request) => handler(new URL(request.url).pathname),
  );
  return Object.assign(server, { origin: `http://127.0.0.1:${server.addr.port}` });
}

Deno.test("worlds share one ammo.js, and each has its own gravity", async () => {
  const [earth, moon] = await Promise.all([
    ammoPhysics(),
    ammoPhysics({ gravity: vec.of(0, -1.6, 0) }),
  ]);
  const crate = addBody(moon, box(1), vec.of());
  for (let step = 0; step < 60; step++) moon.engine.step(1 / 60);

  assert.ok(earth.ammo === moon.ammo);
  assert.deepEqual(earth.gravity, vec.of(0, -9.81, 0));
  assertNear(moon.rawBody(crate).getLinearVelocity().y(), -1.6, 1e-4);
  earth.dispose();
  moon.dispose();
});

Deno.test("a wasm file that is missing or wrong says what to set, and can be tried again", async () => {
  let deployed = false;
  await using server = serve(async () =>
    new Response(deployed ? await Deno.readFile(WASM) : "<!doctype html>")
  );
  const address = `${server.origin}/ammo.wasm.wasm`;

  for (const wasm of [address, new URL("missing.wasm", import.meta.url), new Uint8Array(8)]) {
    await assert.rejects(ammoPhysics({ wasm }), {
      code: "unavailable",
      message: /ammoPhysics\(\{ wasm \}\)/,
    });
  }

  deployed = true;
  for (const wasm of [address, WASM]) (await ammoPhysics({ wasm })).dispose();
});

Deno.test("it finds its wasm when it is imported by URL", async () => {
  await using server = serve(async (path) =>
    new Response(await Deno.readFile(new URL(`.${path}`, ROOT)), {
      headers: { "content-type": "application/typescript" },
    })
  );
  const script = `import { ammoPhysics } from "${server.origin}/physics/ammo/mod.ts";
    console.log(String((await ammoPhysics()).gravity.y));`;

  const args = ["eval", "--no-config", `--reload=${server.origin}`, script];
  const { stdout } = await new Deno.Command(Deno.execPath(), { args }).output();
  assert.equal(new TextDecoder().decode(stdout), "-9.81\n");
});

Deno.test("a game's own world is shared with the kit, and outlives it", async () => {
  const lender = await ammoPhysics();
  const { ammo } = lender;
  const configuration = new ammo.btDefaultCollisionConfiguration();
  const own = new ammo.btDiscreteDynamicsWorld(
    new ammo.btCollisionDispatcher(configuration),
    new ammo.btDbvtBroadphase(),
    new ammo.btSequentialImpulseConstraintSolver(),
    configuration,
  );
  const addOwn = (
    mass: number,
    shape: InstanceType<typeof ammo.btCollisionShape>,
    x: number,
    y: number,
  ) => {
    const start = new ammo.btTransform(
      new ammo.btQuaternion(0, 0, 0, 1),
      new ammo.btVector3(x, y, 0),
    );
    const body = new ammo.btRigidBody(
      new ammo.btRigidBodyConstructionInfo(mass, new ammo.btDefaultMotionState(start), shape),
    );
    own.addRigidBody(body);
    return body;
  };
  addOwn(0, new ammo.btBoxShape(new ammo.btVector3(9, 1, 9)), 0, -1);
  const ball = addOwn(1, new ammo.btSphereShape(0.5), 4, 3);

  await assert.rejects(ammoPhysics({ world: own }), { code: "invalid-value" });
  const world = await ammoPhysics({ ammo, world: own });
  world.addStatic({ shape: box(2), position: vec.of(4, 1, 0) });
  const crate = addBody(world, box(1), vec.of(0, 3, 0));
  for (let step = 0; step < 100; step++) world.engine.step(1 / 60);

  assert.equal(world.gravity.y, -10);
  assertNear(positionOf(world, crate).y, 0.5, 0.01);
  assertNear(ball.getWorldTransform().getOrigin().y(), 2.5, 0.01);

  world.dispose();
  ball.activate();
  for (let step = 0; step < 100; step++) own.stepSimulation(1 / 60, 0);
  assertNear(ball.getWorldTransform().getOrigin().y(), 0.5, 0.01);
  lender.dispose();
});
