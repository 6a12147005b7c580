import assert from "node:assert/strict";
import { useFrame } from "@react-three/fiber";
import { createElement as h, createRef, Profiler, StrictMode } from "react";
import * as THREE from "three";
import { Follow, RoomFrame, RopeTubes } from "../../react/mod.ts";
import { at, Boundary, CRATE, openPage } from "./page.ts";

async function join(page) {
  const options = { code: page.game.host.code };
  const show = (...children) =>
    page.render(h(StrictMode, null, h(page.RoomProvider, { options }, ...children)));
  await show();
  await page.run(4);
  return show;
}

Deno.test("groups are where this frame's update put things, with no render", async () => {
  await using page = await openPage();
  const { host } = page.game, show = await join(page), { room } = page;
  const body = host.bodies.spawn({ shape: CRATE, position: at(3, 9, 0) });
  const pawn = host.pawns.spawn({ player: room.player, position: at(-3, 0, 0) });
  host.bodies.setMotion(body, { angular: at(1, 2, 3) });
  await page.run(0.5);

  const crate = createRef(), walker = createRef(), gaps = [];
  function measure() {
    const { position, rotation } = room.bodies.pose(body), view = room.pawns.view(pawn);
    gaps.push(
      crate.current.position.distanceTo(position),
      new THREE.Vector4().copy(crate.current.quaternion).sub(rotation).length(),
      walker.current.position.distanceTo(view.position),
      Math.abs(walker.current.rotation.y - view.yaw),
    );
  }
  let commits = 0, inputs = 0;
  const input = () => {
    inputs++;
    room.pawns.input({ move: { forward: 1 }, look: { yaw: 1, pitch: 0 } });
  };

  // The game's own callback is mounted first, and the update last.
  await show(h(
    Profiler,
    { id: "scene", onRender: () => commits++ },
    h(() => useFrame(measure)),
    h(Follow, { body, ref: crate }),
    h(Follow, { pawn, ref: walker }),
    h(RoomFrame, { input }),
  ));
  measure();
  const { tick } = room, mounting = commits, update = room.update;
  let updates = 0;
  room.update = (now) => (updates++, update(now));
  await page.run(2);

  assert.deepEqual([inputs, updates, gaps.length], [120, 120, 4 * 121]);
  assert.equal(Math.max(...gaps), 0);
  assert.ok(mounting > 0 && commits === mounting);
  assert.ok(Math.abs(room.tick - tick - 120) < 10);
  assert.ok(crate.current.position.y < 1);

  const walked = walker.current.position.clone().sub(at(-3, 0, 0));
  const facing = new THREE.Vector3(0, 0, -1).applyQuaternion(walker.current.quaternion);
  assert.ok(walked.length() > 3 && walked.angleTo(facing) < 0.05);

  // The provider takes the updates back.
  await show();
  await page.run(1);
  assert.deepEqual([inputs, updates], [120, 180]);
});

Deno.test("a group is hidden when it is asked to be, and when its body is gone", async () => {
  await using page = await openPage();
  const { host } = page.game, ref = createRef();
  const [first, second] = [0, 2].map((x) =>
    host.bodies.spawn({ shape: CRATE, position: at(x, 0.3, 0) })
  );
  const show = await join(page);
  async function isShown(props) {
    await show(h(RoomFrame), h(Follow, { ref, ...props }), h(RopeTubes));
    await page.run(1);
    return ref.current.visible;
  }

  assert.equal(await isShown({ body: first, visible: false }), false);
  assert.equal(await isShown({ body: first }), true);
  host.bodies.remove(first);
  assert.equal(await isShown({ body: first }), false);
  assert.equal(await isShown({ body: second }), true);
  assert.ok(Math.abs(ref.current.position.x - 2) < 0.01);

  // Children outlive the room, and frames go on.
  const pawn = host.pawns.spawn({ position: at(5, 0, 0) });
  host.ropes.spawn({ from: at(0, 3, 0), to: at(2, 3, 0) });
  assert.equal(await isShown({ pawn }), true);
  page.room.close();
  await isShown({ pawn });
  await isShown({ body: second });
});

Deno.test("rope tubes draw the ropes that were there first, and free all that they made", async () => {
  await using page = await openPage();
  page.game.host.ropes.spawn({ from: at(0, 3, 0), to: at(2, 3, 0) });
  const show = await join(page), ref = createRef(), { scene } = page.three.getState();
  async function meshesWith(color) {
    await show(h(RoomFrame), color && h(RopeTubes, { ref, style: { color } }));
    await page.run(0.1);
    return scene.getObjectsByProperty("isMesh", true);
  }

  const [red, ...others] = await meshesWith("red"), view = ref.current;
  assert.ok(red.geometry.drawRange.count > 0 && others.length === 0);
  assert.equal((await meshesWith("red"))[0], red);
  assert.equal(ref.current, view);

  const [blue, ...left] = await meshesWith("blue");
  assert.ok(blue !== red && left.length === 0);
  let isFreed = false;
  blue.geometry.addEventListener("dispose", () => isFreed = true);
  assert.deepEqual(await meshesWith(null), []);
  assert.ok(isFreed);
});

Deno.test("a component that lacks what it needs says what", async () => {
  await using page = await openPage();
  const caught = [], options = { transport: undefined, features: [] };
  const children = [h(Follow), h(Follow, { body: 1 }), h(RopeTubes)]
    .map((child) => h(Boundary, { caught }, child));
  await page.render(h(page.RoomProvider, { options }, ...children));
  await page.run(0.1);
  assert.deepEqual(caught.map(({ message }) => message), [
    "<Follow> takes either a body or a pawn.",
    "<Follow body> needs bodies() among the room's features.",
    "<RopeTubes> needs ropes() among the room's features.",
  ]);
});
