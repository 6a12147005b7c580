import assert from "node:assert/strict";
import { at, box } from "../scene.ts";
import { jointScene, Y } from "./rig.ts";

Deno.test("a wrong joint gets an error that names the cause, and nothing changes", async () => {
  using game = await jointScene({ clients: 1 });
  const { joints, bodies } = game.host;
  const [body, gone, lift] = [false, false, true].map((kinematic, x) =>
    bodies.spawn({ shape: box(0.5), position: at(x, 1, 0), kinematic })
  );
  bodies.remove(gone);
  const valid = { kind: "hinge", body, point: at(), axis: Y, limits: { min: 0, max: 1 } };

  for (
    const [change, message, code = "invalid-value"] of [
      [{ body: gone }, /spawn.body: there is no body/, "stale-id"],
      [{ to: gone }, /spawn.to: there is no body/, "stale-id"],
      [{ to: body }, /joined to itself/],
      [{ body: lift }, /is kinematic, and the world does not move/],
      [{ body: "door" }, /body must be an id/],
      [{ kind: "weld" }, /kind must be one of "hinge"/],
      [{ axis: at() }, /axis has no length/],
      [{ axis: undefined }, /axis must be a vector/],
      [{ point: at(NaN) }, /point.x must be a number/],
      [{ point: undefined }, /point must be a vector/],
      [{ limits: { min: 1, max: 0 } }, /limits are in the wrong order/],
      [{ limits: { min: 0 } }, /limits.max must be a number/],
      [{ kind: "ball", limits: { min: 0, max: 4 } }, /limits.max must be a number/],
      [{ kind: "fixed" }, /limits does not apply to a fixed joint/],
      [{ cone: 1 }, /cone does not apply to a hinge joint/],
      [{ motor: { speed: 1 } }, /motor.force must be a number .* N·m/],
      [{ spring: { stiffness: -1 } }, /spring.stiffness must be/],
      [{ breakForce: 0 }, /breakForce must be/],
      [{ limit: {} }, /has no key "limit"/],
    ]
  ) assert.throws(() => joints.spawn({ ...valid, ...change }), { code, message });
  for (const nothing of [undefined, null, 3]) {
    assert.throws(() => joints.spawn(nothing), { code: "invalid-value" });
  }
  assert.deepEqual([...joints.ids()], []);

  const joint = joints.spawn(valid), info = joints.get(joint);
  const half = { motor: { speed: 1, force: 1 }, limits: { min: 2, max: 1 } };
  assert.throws(() => joints.set(joint, half), { message: /wrong order/ });
  assert.throws(() => joints.set(joint, { axis: Y }), { message: /has no key "axis"/ });
  assert.equal(joints.get(joint), info);

  game.run(0.5);
  const calls = (
    { set, remove, load },
  ) => [() => set(joint, {}), () => remove(joint), () => load(joint)];
  const { joints: remote } = game.clients[0];
  for (const call of [...calls(remote), () => remote.spawn(valid)]) {
    assert.throws(call, { code: "host-only" });
  }
  joints.remove(joint);
  for (const call of calls(joints)) assert.throws(call, { code: "stale-id" });
  assert.deepEqual([joints.get(joint), joints.angle(joint)], [undefined, undefined]);
});
