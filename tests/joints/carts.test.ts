import { quat, vec } from "../../common/mod.ts";
import { ropes } from "../../mod.ts";
import { at, box } from "../scene.ts";
import { winch } from "../rope/rigs/rig.ts";
import {
  anyHeading,
  assertBelow,
  assertWithin,
  cart,
  forSeeds,
  G,
  jointScene,
  runToRest,
  site,
  widestGap,
  Z,
} from "./rig.ts";

/** A cart on ground that rises along its +X. Every third one is 300 times as heavy as a wheel. */
async function cartScene(dice, slope, { lift = 0, ...options } = {}) {
  const rotation = quat.multiply(anyHeading(dice), quat.fromAxisAngle(Z, slope));
  const position = quat.rotate(rotation, at(0, -0.5, 0));
  const level = (physics) => physics.addStatic({ shape: box(120, 1, 40), position, rotation });
  const game = await jointScene({ floor: false, level, ...options });

  const radius = dice.spread(0.12, 0.7), wheelMass = dice.spread(0.5, 20);
  const mass = wheelMass * (dice.seed % 3 === 0 ? 300 : dice.spread(3, 100));
  const ground = site(game.host, at(0, lift, 0), rotation),
    shape = dice.pick(["cylinder", "sphere"]);
  const parts = cart(ground, { mass, wheelMass, radius, shape });
  return Object.assign(game, parts, {
    ground,
    radius,
    mass: mass + 4 * wheelMass,
    /** In kg: what the turning of its wheels adds to its mass. */
    wheelInertia: 4 * wheelMass * (shape === "sphere" ? 0.4 : 0.5),
    along: () => ground.local(game.host.bodies.pose(parts.chassis).position).x,
    speed: () =>
      vec.dot(game.host.bodies.motion(parts.chassis).linear, ground.direction(at(1, 0, 0))),
    drive: (motor) => parts.axles.forEach((axle) => game.host.joints.set(axle, { motor })),
  });
}

Deno.test("a cart rolls down a slope, stays put when braked, and rolls on when let go", () =>
  forSeeds(6, async (dice) => {
    const slope = dice.between(0.12, 0.3);
    using game = await cartScene(dice, slope);
    const { host, radius, mass, axles } = game;
    game.run(1.5);
    // Round bodies have a rolling resistance of 3%.
    const rolled = game.along(), pull = G * (Math.sin(slope) - 0.03 * Math.cos(slope));
    assertWithin(
      -rolled,
      pull * mass / (mass + game.wheelInertia) * 1.5 ** 2 / 2,
      0.07,
      "the way rolled",
    );
    assertWithin(host.joints.angle(axles[0]) * radius, rolled, 0.05, "the way that a wheel turned");

    game.drive({ speed: 0, force: mass * G * radius });
    runToRest(game, host, 8);
    const parked = game.along();
    game.run(2, () => host.bodies.applyImpulse(game.chassis, at(0, -0.01 * mass, 0)));
    assertBelow(Math.abs(game.along() - parked), 0.005, "the creep while it is kept awake");
    assertBelow(widestGap(host), 0.01, "the gap");

    runToRest(game, host, 4);
    game.drive(null);
    game.run(1.5);
    assertWithin(game.along() - parked, rolled, 0.1, "the way rolled again");
  }));

Deno.test("motors drive a cart up a slope and back, and stall if they are too weak", () =>
  forSeeds(6, async (dice) => {
    const slope = dice.between(0.1, 0.25);
    using game = await cartScene(dice, slope);
    const { host, radius, mass } = game, needed = mass * G * Math.sin(slope) * radius / 4;
    for (const speed of [dice.between(1, 4), -dice.between(0.5, 3)]) {
      game.drive({ speed: speed / radius, force: needed + mass * 2.5 * radius / 4 });
      game.run(3);
      const from = game.along();
      game.run(1);
      assertWithin(game.along() - from, speed, 0.03, "the speed");
      assertBelow(widestGap(host), 0.01, "the gap");
    }

    game.drive({ speed: 0, force: 4 * needed });
    game.run(2);
    game.drive({ speed: 5, force: 0.5 * needed });
    game.run(1.5);
    assertBelow(game.speed(), -0.1, "the speed with half of the force that it needs");
  }));

Deno.test("a rope holds a cart on a slope with the tension of statics, and tows it up", () =>
  forSeeds(6, async (dice) => {
    const slope = dice.between(0.25, 0.45), presets = { rope: { massPerMetre: 0.005 } };
    using game = await cartScene(dice, slope, { features: [ropes({ presets })] });
    const { host, radius, mass, chassis, ground } = game;
    const rope = host.ropes.spawn({
      from: ground.point(at(3 * radius + 8, 1.2 * radius, 0)),
      to: { body: chassis, point: at(3 * radius, 0, 0) },
      length: 8,
    });
    runToRest(game, host, 10);
    // Rolling resistance may bear 3% of its weight.
    assertWithin(host.ropes.tension(rope), mass * G * Math.sin(slope), 0.15, "the tension");

    winch(game, rope, 4, dice.between(0.8, 2));
    runToRest(game, host, 10);
    assertWithin(game.along(), 4, 0.02, "the way towed");
    assertWithin(host.joints.angle(game.axles[3]) * radius, 4, 0.05, "the way that a wheel turned");
  }));

Deno.test("a cart that is dropped lands in one piece, hardly bounces, and sleeps", () =>
  forSeeds(6, async (dice) => {
    using game = await cartScene(dice, 0, { lift: 1 });
    const { host, radius, chassis } = game, heights = [];
    let gap = 0;
    runToRest(game, host, 6, () => {
      gap = Math.max(gap, widestGap(host));
      heights.push(host.bodies.pose(chassis).position.y - 1.2 * radius);
    });
    assertBelow(gap, 0.1, "the gap as it lands");
    assertBelow(Math.max(...heights.slice(30)), 0.1, "the bounce");
    assertBelow(widestGap(host), 0.01, "the gap");
  }));
