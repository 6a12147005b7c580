import { quat, vec } from "../../common/mod.ts";
import { at, box } from "../scene.ts";
import {
  anyHeading,
  anyRotation,
  assertBelow,
  assertWithin,
  forSeeds,
  G,
  jointScene,
  periodOf,
  runToRest,
  site,
  widestGap,
  X,
  Y,
  Z,
} from "./rig.ts";

/** A box's moment of inertia about its own Z, for each kg. */
const gyration = ({ size }) => (size.x ** 2 + size.y ** 2) / 12;

function record(game, seconds, read) {
  const samples = [];
  game.run(seconds, () => samples.push(read()));
  return samples;
}

Deno.test("a hinged bar has a compound pendulum's period, at any mass", () =>
  forSeeds(8, async (dice) => {
    using game = await jointScene();
    const { host } = game, length = dice.spread(0.2, 8), start = dice.between(0.2, 0.5);
    const shape = box(length * dice.between(0.05, 0.4), length, length * dice.between(0.05, 0.4));
    const arm = length * dice.between(0.25, 0.6), slant = dice.between(0, 0.8);
    const slanted = quat.multiply(anyHeading(dice), quat.fromAxisAngle(X, slant));
    const { body, joint } = site(
      host,
      at(3, 20, -5),
      quat.multiply(slanted, quat.fromAxisAngle(Z, start)),
    );
    const bar = body(shape, dice.spread(0.1, 3000), at(0, -arm, 0));
    const hinge = joint("hinge", bar, null, at(), Z);

    const small = 2 * Math.PI *
      Math.sqrt((gyration(shape) + arm ** 2) / (G * Math.cos(slant) * arm));
    for (const mass of [null, dice.spread(0.1, 3000)]) {
      if (mass) host.bodies.setMass(bar, mass);
      const angles = record(game, 3.8 * small, () => host.joints.angle(hinge) + start);
      const amplitude = Math.sqrt(2 * angles.reduce((sum, a) => sum + a * a, 0) / angles.length);
      assertWithin(periodOf(angles, 0), small * (1 + amplitude ** 2 / 16), 0.02, "the period");
    }
    assertBelow(widestGap(host), 0.001, "the gap");
  }));

Deno.test("a chain of bars with mass ratios up to 300 gains no energy, and stays together", () =>
  forSeeds(8, async (dice) => {
    using game = await jointScene();
    const { host } = game,
      length = dice.spread(0.2, 2),
      shape = box(length, length / 6, length / 6);
    const { body, joint } = site(host, at(0, 30, 0), anyHeading(dice));
    const bars = [];
    for (let index = 0; index <= dice.seed % 5; index++) {
      const mass = dice.pick([1, 300, dice.spread(1, 300)]), last = bars.at(-1)?.bar ?? null;
      const bar = body(shape, mass, at(length * (index + 0.5), 0, 0), { mask: 0 });
      const axis = at(dice.between(-0.3, 0.3), dice.between(-0.5, 0.5), 1);
      joint(dice.pick(["hinge", "ball"]), bar, last, at(length * index, 0, 0), axis);
      bars.push({ bar, mass });
    }

    const inertia = vec.scale(at(2 / 36, 37 / 36, 37 / 36), length ** 2 / 12);
    const energy = () =>
      bars.reduce((sum, { bar, mass }) => {
        const { position, rotation } = host.bodies.pose(bar),
          { linear, angular } = host.bodies.motion(bar);
        const { x, y, z } = quat.rotateBack(rotation, angular);
        const spin = inertia.x * x * x + inertia.y * y * y + inertia.z * z * z;
        return sum + mass * (G * (position.y - 30) + (vec.dot(linear, linear) + spin) / 2);
      }, 0);
    const stake = bars.reduce((sum, { mass }, index) => sum + mass * G * length * (index + 0.5), 0);

    let gap = 0;
    const energies = record(
      game,
      8,
      () => (gap = Math.max(gap, widestGap(host)), energy() / stake),
    );
    assertBelow(Math.max(...energies), 0.03, "the energy gained");
    assertBelow(energies.at(-1), 0, "the energy at the end");
    assertBelow(gap, 0.02, "the gap");
  }));

Deno.test("a swing outlasts ten periods, and ends in sleep", async () => {
  using game = await jointScene();
  const { host } = game, { body, joint } = site(host, at(0, 5, 0), quat.fromAxisAngle(Z, 1));
  const hinge = joint("hinge", body(box(0.1, 1, 0.1), 5, at(0, -0.5, 0)), null, at(), Z);
  game.run(16);
  const amplitude = Math.max(...record(game, 2, () => host.joints.angle(hinge) + 1));
  assertBelow(1 - amplitude, 0.3, "the amplitude lost");
  runToRest(game, host, 120);
  assertBelow(Math.abs(host.joints.angle(hinge) + 1), 0.01, "the angle from plumb");
});

Deno.test("a spring has its frequency and its rest, before and after it is changed", () =>
  forSeeds(9, async (dice) => {
    using game = await jointScene();
    const { host } = game, kind = ["hinge", "slider", "ball"][dice.seed % 3];
    const size = dice.spread(0.2, 3),
      shape = box(size, size / 2, size / 3),
      mass = dice.spread(0.3, 300);
    const { body, joint, direction } = site(host, at(0, 30, 0), anyRotation(dice));
    const spring = joint(kind, body(shape, mass, at()), null, at(), Z);
    const inertia = kind === "slider" ? mass : mass * gyration(shape);
    const read = () => host.joints.angle(spring) ?? host.joints.travel(spring);

    for (const rest of [0.6, -0.4]) {
      const frequency = dice.spread(0.7, 5), stiffness = inertia * (2 * Math.PI * frequency) ** 2;
      const sag = kind === "slider" ? -mass * G * direction(Z).y / stiffness : 0;
      host.joints.set(spring, { spring: { stiffness, rest } });
      const period = periodOf(record(game, 4.2 / frequency, read), rest + sag);
      assertWithin(period, 1 / frequency, 0.02, "the period");

      const damping = 2 * Math.sqrt(stiffness * inertia);
      host.joints.set(spring, { spring: { stiffness, rest, damping } });
      runToRest(game, host, 5);
      assertBelow(Math.abs(read() - rest - sag), 0.01, "the distance from rest");
    }
  }));

Deno.test("a ball's spring rights it, however stiff", () =>
  forSeeds(5, async (dice) => {
    using game = await jointScene();
    const { host } = game, mass = dice.spread(1, 300);
    const { body, joint } = site(host, at(0, 5, 0), anyHeading(dice));
    const post = body(box(0.1, 1, 0.1), mass, at(0, 0.5, 0));
    const spring = { stiffness: mass * 20 * 100 ** (dice.seed % 5), damping: mass };
    const ball = joint("ball", post, null, at(), Y, { spring });
    host.bodies.applyImpulse(post, at(2 * mass, 0, mass), at(0.1, 6, 0));
    runToRest(game, host, 10);
    assertBelow(host.joints.tilt(ball) + Math.abs(host.joints.angle(ball)), 0.02, "the tilt");
  }));

Deno.test("a body swings about its centre of mass, and within its locked axes", () =>
  forSeeds(4, async (dice) => {
    using game = await jointScene();
    const { host } = game, { body, joint } = site(host, at(0, 20, 0), quat.fromAxisAngle(Z, 0.2));
    const arm = dice.spread(0.5, 3),
      shape = { kind: "sphere", radius: 0.2 },
      mass = dice.spread(1, 300);
    const flat = { locked: { position: ["z"], rotation: ["x", "y"] } },
      isFlat = dice.seed % 2 === 0;
    const bob = body(shape, mass, at(0.05, -arm, 0), {
      centreOfMass: at(-0.05, 0, 0),
      ...isFlat && flat,
    });
    const pivot = joint(isFlat ? "ball" : "hinge", bob, null, at(), Z);
    host.bodies.applyImpulse(bob, at(0, 0, mass));

    const period = 2 * Math.PI * Math.sqrt((0.016 / arm + arm) / G);
    assertWithin(
      periodOf(record(game, 4 * period, () => host.joints.angle(pivot)), -0.2),
      period,
      0.02,
      "the period",
    );
    assertBelow(Math.abs(host.bodies.pose(bob).position.z) + widestGap(host), 0.001, "the stray");
  }));
