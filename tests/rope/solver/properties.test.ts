import assert from "node:assert/strict";
import fc from "npm:fast-check@4";
import { seededRandom, vec, type Vec3 } from "../../../common/mod.ts";
import {
  createRopeWorld,
  type RopeDefinition,
  typescriptEngine,
} from "../../../rope/solver/mod.ts";
import type { RopeHandle, RopeWorld } from "../../../rope/solver/mod.ts";
import { below, FLOOR, LYING, near, pointsOf, run, topSpeed, v, velocitiesOf } from "./scene.ts";

/** Draws from one seed. Spreading values over their magnitudes reaches the ends of each range. */
function dice(seed: number) {
  const random = seededRandom(seed);
  return {
    chance: (share: number) => random() < share,
    between: (min: number, max: number) => min * (max / min) ** random(),
    around: (centre: Vec3, reach: number) =>
      vec.addScaled(centre, v(random() * 2 - 1, random() * 2 - 1, random() * 2 - 1), reach),
  };
}

type Stuff = Required<Pick<RopeDefinition, "endMass" | "stretchStiffness" | "bendStiffness">> & {
  massPerMetre: number;
};

/** In J for each kg: its motion, its height, and the most that its stretch and bends could add. */
function energyOf(world: RopeWorld, rope: RopeHandle, stuff: Stuff) {
  const points = pointsOf(world, rope), velocities = velocitiesOf(world, rope);
  const segments = world.segments(rope), length = world.length(rope), rest = length / segments;
  const whole = stuff.massPerMetre * length + stuff.endMass;

  // Mending an old stretch may lift the whole rope by that much.
  let motion = 0, height = 0, stored = 9.81 * world.stretch(rope) * length;
  points.forEach((point, index) => {
    const own = stuff.massPerMetre * rest * (index % segments === 0 ? 0.5 : 1);
    const share = (own + (index === segments ? stuff.endMass : 0)) / whole;
    motion += share * vec.length(velocities[index]) ** 2 / 2;
    height += share * 9.81 * point.y;
    if (index === 0) return;

    const strain = vec.distance(point, points[index - 1]) - rest;
    if (stuff.stretchStiffness < Infinity) {
      stored += stuff.stretchStiffness / rest * strain ** 2 / 2 / whole;
    }
    if (index === segments) return;
    const turn = vec.addScaled(vec.add(points[index - 1], points[index + 1]), point, -2);
    stored += stuff.bendStiffness / rest ** 3 * vec.dot(turn, turn) / 2 / whole;
  });
  return { motion, height, stored };
}

/** Mistreats three ropes for a while, then leaves them alone, and checks that they gain no energy. */
async function mistreat(seed: number, centre: Vec3, hasObstacles: boolean): Promise<void> {
  const { chance, between, around } = dice(seed);
  const world = await createRopeWorld();
  if (hasObstacles) {
    world.addCollider({
      shape: { kind: "box", size: v(4000, 10, 4000) },
      position: vec.add(centre, v(0, -8)),
    });
    world.addCollider({ shape: { kind: "box", size: v(1, 1, 3) }, position: around(centre, 2) });
    world.addCollider({
      shape: { kind: "capsule", radius: 0.2, height: 5 },
      position: around(centre, 2),
    });
  }

  const stuffs = new Map<RopeHandle, Stuff>();
  const ropes = [0, 1, 2].map(() => {
    const length = between(0.2, 500), mass = between(0.05, 100), from = around(centre, 2);
    const definition = {
      from,
      to: chance(0.1) ? from : around(from, length * between(0.1, 1.2)),
      length,
      mass,
      segments: Math.round(between(1, 256)),
      endMass: chance(0.5) ? mass * between(0.1, 1000) : 0,
      stretchStiffness: chance(0.5) ? Infinity : mass * between(1e3, 1e8),
      bendStiffness: chance(0.3) ? between(0.001, 100) : 0,
      damping: 2,
      pinned: chance(0.5) ? "both" : "from",
    } as const;
    const rope = world.add(definition);
    stuffs.set(rope, { ...definition, massPerMetre: mass / length });
    return rope;
  });

  for (let tick = 0; tick < 90; tick++) {
    const index = tick % ropes.length, rope = ropes[index], length = world.length(rope);
    if (chance(0.1)) world.pin(rope, "from", around(world.pointAt(rope, 0), between(0.01, 50)));
    if (chance(0.03)) world.applyImpulse(rope, length / 2, around(v(), between(0.01, 5)));
    if (chance(0.03) && length > 0.1) {
      const [first, second] = world.split(rope, length * between(0.15, 0.85));
      stuffs.set(first, { ...stuffs.get(rope)!, endMass: 0 }).set(second, stuffs.get(rope)!);
      ropes.splice(index, 1, first, second);
    }
    world.step(chance(0.8) ? 1 / 60 : between(1e-5, 2));
  }
  run(world, 1);

  const ceilings = ropes.map(() => Infinity);
  for (let check = 0; check < 14; check++) {
    run(world, 0.5);
    ropes.forEach((rope, index) => {
      const { motion, height, stored } = energyOf(world, rope, stuffs.get(rope)!);
      assert.ok(Number.isFinite(motion + height));
      below(motion + height, ceilings[index] + 0.05);

      // A collider does honest work when it lifts out a rope that a jump left inside it.
      const isLifted = hasObstacles && world.firstContact(rope, "from") !== null;
      ceilings[index] = isLifted ? Infinity : Math.min(ceilings[index], motion + height + stored);
    });
  }

  // Stretch counts as stored energy above, so it could hide a snagged rope that shakes for ever.
  // Nothing but a fall, at 4.9 m/s against this damping, may keep one moving.
  for (const rope of ropes) {
    if (world.stretch(rope) > 0.02) below(topSpeed(world, rope), 5);
  }
}

const RUNS = { seed: 7, numRuns: 30 };

for (const [where, centre] of [["at the origin", v()], ["10 km out", v(1e4, 1e4, -1e4)]] as const) {
  for (const hasObstacles of [false, true]) {
    const among = hasObstacles ? "among obstacles" : "in the air";
    Deno.test(`any mix of ropes, jumps, cuts and steps gains no energy, ${among} ${where}`, () =>
      fc.assert(
        fc.asyncProperty(fc.noShrink(fc.nat()), (seed) => mistreat(seed, centre, hasObstacles)),
        RUNS,
      ));
  }
}

Deno.test("long ropes that jumps drag through a thick floor do not shake", async () => {
  for (const seed of [137, 183, 217, 245, 254, 264]) await mistreat(seed, v(), true);
});

Deno.test("a rope 10 km out swings onto a floor just as it does at the origin", async () => {
  const [home, away] = await Promise.all([v(), v(1e4, 1e4, 1e4)].map(async (centre) => {
    const world = await createRopeWorld();
    world.addCollider({ ...FLOOR, position: vec.add(centre, v(0, -3.5)) });
    const rope = world.add({ from: centre, to: vec.add(centre, v(4)), pinned: "from" });
    run(world, 1);
    return pointsOf(world, rope).map((point) => vec.subtract(point, centre));
  }));
  away.forEach((point, index) => near(point, home[index], 1e-4));
});

Deno.test("the kernel and the reference agree", () =>
  fc.assert(
    // Contacts that come and go magnify rounding, so ropes that collide are compared sooner.
    fc.asyncProperty(fc.noShrink(fc.nat()), fc.boolean(), async (seed, collides) => {
      const { chance, between } = dice(seed);
      const definitions = [0, 1, 2, 3, 4].map((): RopeDefinition => ({
        from: v(-between(1, 3), 0.4),
        to: v(between(1, 3), 0.4, between(0.01, 0.3)),
        segments: Math.round(between(12, 40)),
        endMass: chance(0.5) ? between(1, 200) : 0,
        stretchStiffness: chance(0.5) ? Infinity : between(1e4, 1e6),
        bendStiffness: chance(0.3) ? between(0.01, 1) : 0,
        collisionMask: collides ? 1 : 0,
        damping: 4,
        drag: between(0.1, 1),
        pinned: "from",
      }));
      const play = (world: RopeWorld) => {
        world.addCollider({ shape: { kind: "cylinder", radius: 0.3, height: 4 }, rotation: LYING });
        const ropes = definitions.map((definition) => world.add(definition));
        run(world, collides ? 0.3 : 1);
        return ropes.flatMap((rope) => pointsOf(world, rope));
      };

      const kernel = play(await createRopeWorld({ wind: v(1, 0, 1) }));
      const reference = play(
        await createRopeWorld({ engines: [typescriptEngine], wind: v(1, 0, 1) }),
      );
      kernel.forEach((point, index) => near(point, reference[index], collides ? 0.005 : 0.0005));
    }),
    { seed: 7, numRuns: 12 },
  ));
