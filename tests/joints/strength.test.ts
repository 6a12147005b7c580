import assert from "node:assert/strict";
import { pose, quat, vec } from "../../common/mod.ts";
import { at, box, record } from "../scene.ts";
import {
  anyHeading,
  anyRotation,
  assertBelow,
  assertWithin,
  forSeeds,
  G,
  jointScene,
  runToRest,
  site,
  widestGap,
  X,
  Y,
  Z,
} from "./rig.ts";

const readOf = ({ joints }, joint) => joints.angle(joint) ?? joints.travel(joint);

Deno.test("limits stop a body that is flung at them, and draw it in when they are changed", () =>
  forSeeds(9, async (dice) => {
    using game = await jointScene();
    const { host } = game,
      kind = ["hinge", "slider", "ball"][dice.seed % 3],
      size = dice.spread(0.2, 3);
    const mass = dice.spread(0.5, 500),
      { body, joint, direction, point } = site(host, at(0, 20, 0), anyRotation(dice));
    const part = body(
      box(size, size / 3, size / 2),
      mass,
      at(kind === "hinge" ? size / 2 : 0, 0, 0),
    );
    const limits = { min: -dice.between(0.1, 1.2), max: dice.between(0.1, 1.2) };
    const held = joint(kind, part, null, at(), Z, { limits });

    let beyond = -Infinity;
    for (const sign of [1, -1, 1]) {
      const speed = sign * dice.between(10, 30),
        arm = vec.subtract(host.bodies.pose(part).position, point(at()));
      const along = vec.scale(direction(Z), speed);
      host.bodies.setMotion(
        part,
        kind === "slider" ? { linear: along } : { angular: along, linear: vec.cross(along, arm) },
      );
      game.run(0.4, () => {
        beyond = Math.max(beyond, readOf(host, held) - limits.max, limits.min - readOf(host, held));
      });
    }
    assertBelow(Math.abs(beyond), 0.02, "the furthest from a limit that it stopped");

    host.joints.set(held, { limits: { min: 1.5, max: 1.5 } });
    let fastest = 0;
    runToRest(
      game,
      host,
      10,
      () => fastest = Math.max(fastest, vec.length(host.bodies.motion(part).angular)),
    );
    assertBelow(Math.abs(readOf(host, held) - 1.5), 0.005, "the distance from a pinned limit");
    assertBelow(fastest, 4, "the spin on the way there");
  }));

Deno.test("a cone holds a ball against gravity and against blows", () =>
  forSeeds(6, async (dice) => {
    using game = await jointScene();
    const { host } = game, size = dice.spread(0.2, 3), mass = dice.spread(0.5, 500);
    const { body, joint } = site(host, at(0, 20, 0), anyRotation(dice));
    const rod = body(box(size / 5, size, size / 5), mass, at(0, size / 2, 0));
    const ball = joint("ball", rod, null, at(), Y);

    for (const cone of [dice.between(0.1, 0.6), dice.between(0.7, 2.2)]) {
      host.joints.set(ball, { cone });
      let tilt = 0;
      for (let blow = 0; blow < 5; blow++) {
        host.bodies.applyImpulse(
          rod,
          quat.rotate(anyRotation(dice), at(10 * mass * Math.sqrt(size), 0, 0)),
        );
        game.run(0.4, () => tilt = Math.max(tilt, host.joints.tilt(ball)));
      }
      assertBelow(Math.abs(tilt - cone), 0.03, "the furthest from the cone that it stopped");
    }
    assertBelow(widestGap(host), 0.005, "the gap");
  }));

Deno.test("a sleeping door at its limit stops a ball of up to 30 times its mass", () =>
  forSeeds(6, async (dice) => {
    using game = await jointScene();
    const { host } = game, mass = dice.spread(5, 100);
    const { body, joint, direction, local } = site(host, at(0, 1.1, 0), anyHeading(dice));
    const door = body(box(1.2, 2, 0.1), mass, at(0.6, 0, 0));
    const hinge = joint("hinge", door, null, at(), Y, { limits: { min: -1.5, max: 0 } });
    runToRest(game, host, 3);

    const velocity = direction(at(0, 2, -dice.between(5, 12))),
      ratio = dice.seed % 3 ? dice.spread(0.2, 30) : 30;
    const ball = body({ kind: "sphere", radius: 0.3 }, mass * ratio, at(0.8, 0, 2.5), { velocity });
    let angle = 0, gap = 0;
    game.run(1.5, () => {
      angle = Math.max(angle, host.joints.angle(hinge));
      gap = Math.max(gap, widestGap(host));
    });
    assertBelow(angle, 0.15, "the angle beyond the limit");
    assertBelow(gap, 0.06, "the gap");
    assert.ok(local(host.bodies.pose(ball).position).z > 0, "the ball got through");
    assertBelow(host.joints.angle(hinge), 0.005, "the angle afterwards");
  }));

Deno.test("a motor lifts what its force can, and stalls against what it cannot", () =>
  forSeeds(8, async (dice) => {
    using game = await jointScene();
    const { host } = game, kind = dice.seed % 2 ? "hinge" : "slider", size = dice.spread(0.3, 5);
    const mass = dice.spread(0.5, 1000),
      { body, joint } = site(host, at(0, 20, 0), anyHeading(dice));
    const arm = body(box(size, size / 8, size / 8), mass, at(size / 2, 0, 0));
    const driven = joint(kind, arm, null, at(), kind === "hinge" ? Z : Y, {
      limits: { min: 0, max: 1 },
    });
    const weight = mass * G * (kind === "hinge" ? size / 2 : 1), speed = dice.between(0.05, 0.2);

    host.joints.set(driven, { motor: { speed, force: 0.97 * weight } });
    runToRest(game, host, 3);
    assertBelow(readOf(host, driven), 0.001, "the way that a weak motor got");

    host.joints.set(driven, { motor: { speed, force: 1.05 * weight } });
    game.run(2);
    const from = readOf(host, driven);
    game.run(1);
    assertWithin(readOf(host, driven) - from, speed, 0.01, "the speed");

    host.bodies.setMass(arm, 2 * mass);
    runToRest(game, host, 5);
    assertBelow(readOf(host, driven), 0.001, "the height of a load that is too heavy");
  }));

Deno.test("a very slow motor does not fall asleep", async () => {
  using game = await jointScene();
  const { body, joint } = site(game.host, at(0, 5, 0));
  const hand = joint("hinge", body(box(1, 0.1, 0.1), 2, at(0.5, 0, 0)), null, at(), Z, {
    motor: { speed: 0.01, force: 100 },
  });
  game.run(10);
  assertWithin(game.host.joints.angle(hand), 0.1, 0.02, "the angle");
});

Deno.test("a joint breaks at its force or its torque, and not before", () =>
  forSeeds(8, async (dice) => {
    using game = await jointScene({ clients: 1 });
    const { host } = game,
      heard = game.rooms.map((room) => record(room, ["joints.broke", "joints.removed"]));
    const reason = dice.seed % 2 ? "force" : "torque",
      size = dice.spread(0.3, 4),
      mass = dice.spread(1, 1000);
    const kind = reason === "force"
      ? ["hinge", "slider", "ball", "fixed"][dice.seed >> 1 & 3]
      : dice.pick(["hinge", "slider", "fixed"]);
    const { body, joint } = site(host, at(0, 30, 0), anyHeading(dice));
    const load = body(box(size / 4), mass, reason === "force" ? at(0, -size, 0) : at(size, 0, 0));
    const limit = reason === "force"
      ? { breakForce: 2 * mass * G }
      : { breakTorque: 2 * mass * G * size };
    const held = joint(kind, load, null, at(), X, limit);

    for (const times of [1, 1.5, 1.94]) {
      host.bodies.setMass(load, times * mass);
      runToRest(game, host, 3);
      assertWithin(
        host.joints.load(held)[reason],
        times * mass * G * (reason === "force" ? 1 : size),
        0.01,
        "the load",
      );
    }
    assert.deepEqual(heard, [[], []]);

    host.bodies.setMass(load, 2.06 * mass);
    game.run(1);
    assert.deepEqual(heard, [0, 1].map(() => [`broke: ${reason}`, "removed"]));
    assert.ok(host.bodies.pose(load).position.y < 27 - (reason === "force" ? size : 0));
  }));

Deno.test("a joint that a blow breaks takes no more from the blow than its strength", async () => {
  using game = await jointScene();
  const { host } = game,
    { body, joint } = site(host, at(0, 20, 0)),
    plank = body(box(1, 1, 0.1), 10, at());
  const nail = joint("fixed", plank, null, at(), Y, { breakForce: 600 });
  game.run(1);
  host.bodies.applyImpulse(plank, at(0, 0, 8));
  game.run(1);
  assert.ok(host.joints.get(nail));
  host.bodies.applyImpulse(plank, at(0, 0, 100));
  game.run(0.1);
  assert.equal(host.joints.get(nail), undefined);
  assertWithin(host.bodies.motion(plank).linear.z, 9, 0.05, "the speed");
});

Deno.test("a door on two or three hinges swings as on one, and they share its weight", () =>
  forSeeds(5, async (dice) => {
    using game = await jointScene();
    const { host } = game,
      mass = dice.spread(1, 300),
      size = dice.spread(0.3, 3),
      heading = anyHeading(dice);
    const doors = [[0], [-0.8, 0.8], [-0.8, 0, 0.8]].map((heights, index) => {
      const { body, joint, direction } = site(host, at(10 * index, 5, 0), heading);
      const door = body(box(size, 2 * size, size / 10), mass, at(size / 2, 0, 0));
      const hinges = heights.map((y) => joint("hinge", door, null, at(0, y * size, 0), Y));
      host.bodies.applyImpulse(door, direction(at(0, 0, -2 * mass * size)));
      return hinges;
    });
    game.run(3);
    for (const hinges of doors) {
      for (const hinge of hinges) {
        assertWithin(host.joints.angle(hinge), host.joints.angle(doors[0][0]), 0.02, "the angle");
        assertBelow(
          host.joints.load(hinge).force / (mass * G),
          1 + size / 2,
          "the share of the weight",
        );
      }
    }
    assertBelow(widestGap(host), 0.001, "the gap");
  }));

Deno.test("a closed loop of a crank, a rod and a piston follows its geometry", () =>
  forSeeds(6, async (dice) => {
    using game = await jointScene();
    const { host } = game, crank = dice.spread(0.1, 1), rod = crank * dice.between(2, 4);
    const { body, joint } = site(host, at(0, 20, 0), anyRotation(dice)),
      mass = () => dice.spread(1, 300);
    const link = (from, to) =>
      body(box(to - from, crank / 5, crank / 5), mass(), at((from + to) / 2, 0, 0), { mask: 0 });
    const [first, second] = [link(0, crank), link(crank, crank + rod)];
    const piston = body(box(crank / 2), mass(), at(crank + rod, 0, 0), { mask: 0 });
    const shaft = joint("hinge", first, null, at(), Z);
    joint("hinge", second, first, at(crank, 0, 0), Z);
    joint("hinge", piston, second, at(crank + rod, 0, 0), Z);
    const bore = joint("slider", piston, null, at(crank + rod, 0, 0), X);

    let error = 0;
    for (const speed of [dice.between(3, 8), -dice.between(3, 8)]) {
      host.joints.set(shaft, { motor: { speed, force: 1e6 } });
      const from = host.joints.angle(shaft);
      game.run(2.5, () => {
        const angle = host.joints.angle(shaft);
        const reach = crank * Math.cos(angle) +
          Math.sqrt(rod ** 2 - (crank * Math.sin(angle)) ** 2);
        error = Math.max(
          error,
          Math.abs(host.joints.travel(bore) + crank + rod - reach),
          widestGap(host),
        );
      });
      assertWithin(host.joints.angle(shaft) - from, 2.5 * speed, 0.02, "the turn of the crank");
    }
    assertBelow(error, 0.005, "the piston's error");
  }));

Deno.test("a ring of fixed joints tumbles and lands as one rigid thing", () =>
  forSeeds(4, async (dice) => {
    using game = await jointScene();
    const { host } = game,
      size = dice.spread(0.3, 1.5),
      { body } = site(host, at(0, 3 * size, 0), anyRotation(dice));
    const corners = [[0, 0], [1, 0], [1, 1], [0, 1]].map(([x, y]) =>
      body(box(0.9 * size), dice.spread(1, 300), at(x * size, y * size, 0))
    );
    corners.forEach((body, index) =>
      host.joints.spawn({ kind: "fixed", body, to: corners.at(index - 1) })
    );
    runToRest(game, host, 10);
    const across = pose.toLocal(
      host.bodies.pose(corners[0]),
      host.bodies.pose(corners[2]).position,
    );
    assertBelow(vec.distance(across, at(size, size, 0)), 0.01, "the distortion");
  }));

Deno.test("a crate lies on a light shelf that only its limit holds up", () =>
  forSeeds(5, async (dice) => {
    using game = await jointScene();
    const { host } = game,
      mass = dice.spread(1, 10),
      ratio = dice.seed % 2 ? dice.spread(3, 100) : 300;
    const { body, joint } = site(host, at(0, 3, 0), anyHeading(dice));
    const shelf = joint("hinge", body(box(2, 0.2, 2), mass, at(1, 0, 0)), null, at(), Z, {
      limits: { min: 0, max: 1 },
    });
    body(box(0.8), ratio * mass, at(1.2, 0.52, 0));
    runToRest(game, host, 10);
    assertBelow(-host.joints.angle(shelf), 0.03, "the droop");
    assertBelow(widestGap(host), 0.02, "the gap");
    assertWithin(host.joints.load(shelf).force, (1 + ratio) * mass * G, 0.1, "the load");
  }));

Deno.test("a thing that is driven or slides into the ground jams there, and sleeps", () =>
  forSeeds(6, async (dice) => {
    using game = await jointScene();
    const { host } = game,
      mass = dice.spread(2, 300),
      { body, joint } = site(host, at(0, 1, 0), anyHeading(dice));
    if (dice.seed % 2) {
      const sledge = body(box(1), mass, at());
      joint("slider", sledge, null, at(), at(1, -dice.between(0.15, 1), 0));
      joint("fixed", body(box(0.5), dice.spread(2, 300), at(0, 0.8, 0)), sledge, at(0, 0.5, 0), Y);
    } else {
      const motor = { speed: -2, force: 30 * mass * G };
      joint("hinge", body(box(2, 0.2, 1), mass, at(1, 0, 0)), null, at(), Z, { motor });
    }
    runToRest(game, host, 10);
    assertBelow(widestGap(host), 0.02, "the gap when jammed");
  }));

Deno.test("a door whose two hinges have limits that disagree stays on them", async () => {
  using game = await jointScene();
  const { host } = game,
    { body, joint } = site(host, at(0, 1.1, 0)),
    door = body(box(1, 2, 0.1), 20, at(0.5, 0, 0));
  const hinges = [-0.8, 0.8].map((y) =>
    joint("hinge", door, null, at(0, y, 0), Y, { limits: { min: 0, max: 0 } })
  );
  host.joints.set(hinges[0], { limits: { min: 1, max: 1.5 } });
  let gap = 0;
  game.run(5, () => gap = Math.max(gap, widestGap(host)));
  assertBelow(gap, 0.02, "the gap");
  host.joints.set(hinges[1], { limits: null });
  runToRest(game, host, 60);
  assert.ok(host.joints.angle(hinges[0]) > 0.99);
});
