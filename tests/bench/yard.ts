// The yard, which the `bandwidth` and `host` benchmarks share. Players walk and turn in the middle.
// Around them hang 100 ropes and lie 100 crates, of which every fifth is kicked about every 2 s, and
// four riders go down four ziplines. All of it is within 40 m, and every setting is the default.

import { seededRandom, vec } from "../../common/mod.ts";
import { carry, defineFeature, ropes, ziplines } from "../../mod.ts";
import { at, box, scene } from "../scene.ts";

export const LINK = { roundTrip: 0.15, loss: 0.02 };
export const CRATE = { shape: box(0.8), mass: 10 };
export const ROPE = { length: 8, segments: 32, mass: 1, height: 9 };

/** In m/s. */
const KICK = 3;
/** Metres from the middle beyond which a player turns back. */
const ROAMING = 8;
/** Metres between the middles of two yards. */
const YARD_SPACING = 60;

/** Where the things of one or more yards start. Those that are kicked stand clear of the rest. */
export function layOut(yards = 1) {
  const crates = [], ropes = [], lines = [];
  for (let yard = 0; yard < yards; yard++) {
    const x = YARD_SPACING * (yard % 4 - (yards > 1 ? 1.5 : 0));
    const z = YARD_SPACING * ((yard >> 2) - (yards > 1 ? 1 : 0));

    for (let n = 0; n < 100; n++) {
      const isKicked = n % 5 === 0, k = n / 5;
      crates.push({
        isKicked,
        position: isKicked
          ? at(x + 4 * (k % 10) - 18, 0.4, z + 19 + 4 * Math.floor(k / 10))
          : at(x + 2 * (n % 20) - 19, 0.4, z - 16 - 2 * Math.floor(n / 20)),
      });
      ropes.push({
        isKicked,
        position: at(
          x + (n < 50 ? -1 : 1) * (16 + 2 * (Math.floor(n / 10) % 5)),
          ROPE.height,
          z + 2 * (n % 10) - 9,
        ),
      });
    }
  }
  for (let n = 0; n < 4; n++) {
    lines.push({ from: at(-15, 16, 3 * n - 4.5), to: at(15, 12, 3 * n - 4.5) });
  }
  return { crates, ropes, lines };
}

/** Calls `kick(index, velocity, random)` for each kicked thing when its time has come. */
export function kicker(things, seed, kick) {
  const random = seededRandom(seed);
  const due = things.map(({ isKicked }) => isKicked ? Math.floor(120 * random()) : -1);
  let tick = 0;

  return () => {
    due.forEach((when, index) => {
      if (when !== tick) return;
      due[index] += 90 + Math.floor(60 * random());
      const heading = 2 * Math.PI * random(), rise = random();
      const direction = vec.normalize(at(Math.cos(heading), rise, Math.sin(heading)));
      kick(index, vec.scale(direction, KICK), random);
    });
    tick++;
  };
}

/** A kick lands off centre, so that the crate tumbles, and is turned back if the crate has strayed. */
export function crateKick(home, position, velocity, random) {
  const astray = vec.subtract(position, home);
  const sign = vec.length(astray) > 2 && vec.dot(astray, velocity) > 0 ? -1 : 1;
  return {
    impulse: vec.scale(at(sign * velocity.x, velocity.y, sign * velocity.z), CRATE.mass),
    arm: at(0.4 * (random() - 0.5), 0.4 * (random() - 0.5), 0.4 * (random() - 0.5)),
  };
}

/** Returns what gives a room's player its input for one frame: always walking, with a shaky hand. */
export function walker(room, seed) {
  const random = seededRandom(seed);
  let yaw = 2 * Math.PI * random(), pitch = 0, turning = 0;

  return () => {
    const view = room.status === "playing" && room.pawns.view(room.pawns.own);
    if (!view) return;

    if (random() < 1 / 45) turning = 4 * (random() - 0.5);
    const { x, z } = view.position, isOutward = x * Math.sin(yaw) + z * Math.cos(yaw) < 0;
    const rate = Math.hypot(x, z) > ROAMING && isOutward ? 3 * (Math.sign(turning) || 1) : turning;

    yaw += rate / 60 + 0.01 * (random() - 0.5);
    pitch = 0.98 * pitch + 0.01 * (random() - 0.5);
    room.pawns.input({ move: { forward: 1 }, look: { yaw, pitch } });
  };
}

/** Gives the benchmarks the moment that a peer draws. */
const probe = defineFeature({
  name: "probe",
  version: 1,
  setup: (net) => ({ drawTick: () => net.drawTick }),
});

/** The yard's floor and its walking players, and nothing else. `game.play` runs it. */
export async function emptyYard({ seed, players = 8, hostPeer, link = LINK, engine, level }) {
  const game = await scene({
    features: [ropes(), ziplines(), carry(), probe],
    clients: players - 1,
    link,
    seed,
    hostPeer,
    engine,
    level,
    spawn: (index) => at(2 * (index % 6) - 5, 0, 2 * Math.floor(index / 6) - 5),
  });

  const chores = game.rooms.map((room, index) => walker(room, 1000 * seed + index));
  return Object.assign(game, {
    chores,
    play: (seconds, eachFrame) =>
      game.run(seconds, (now) => {
        for (const chore of chores) chore();
        eachFrame?.(now);
      }),
  });
}

/** Adds crates and ropes where `layOut` puts them, and returns their ids. */
export function furnish({ carry, ropes }, layout) {
  const { length, segments } = ROPE;
  return {
    crates: layout.crates.map(({ position }) => carry.spawn({ ...CRATE, position })),
    ropes: layout.ropes.map(({ position: from, end = { ...from, y: from.y - length } }) =>
      ropes.spawn({ from, to: { free: end }, length, segments })
    ),
  };
}

/** The whole yard, after a warm-up. `game.kicked` has the ids of what is kept awake. */
export async function yard(
  { seed, players, hostPeer, yards, withRopes = true, warmUp = 4, engine, isRopeLow = false },
) {
  const layout = { ...layOut(yards), ...withRopes ? {} : { ropes: [], lines: [] } };
  const level = isRopeLow ? lowerRopes(layout) : undefined;
  const game = await emptyYard({ seed, players, hostPeer, engine, level }), { host } = game;
  const { crates, ropes } = furnish(host, layout);

  const kickCrates = kicker(layout.crates, seed, (index, velocity, random) => {
    const { position } = host.bodies.pose(crates[index]);
    const { impulse, arm } = crateKick(layout.crates[index].position, position, velocity, random);
    host.bodies.applyImpulse(crates[index], impulse, vec.add(position, arm));
  });
  const kickRopes = kicker(layout.ropes, seed + 1, (index, velocity, random) => {
    host.ropes.applyImpulse(ropes[index], vec.scale(velocity, ROPE.mass), {
      at: 0.3 + 0.7 * random(),
    });
  });
  const rides = layout.lines.map((line) => keepRiding(host, line));

  game.chores.push(() => {
    if (!host.isHost || host.status !== "playing") return;
    for (const chore of [kickCrates, kickRopes, ...rides]) chore();
  });
  game.play(warmUp);

  return Object.assign(game, {
    kicked: {
      crates: crates.filter((_, index) => layout.crates[index].isKicked),
      ropes: ropes.filter((_, index) => layout.ropes[index].isKicked),
    },
  });
}

/** Hangs each rope at half its length, and returns what builds a box beside each that is kicked. */
function lowerRopes({ ropes }) {
  for (const rope of ropes) {
    const { x, z } = rope.position, y = ROPE.length / 2;
    Object.assign(rope, { position: at(x, y, z), end: at(x + Math.sign(x) * y, 0.1, z) });
  }
  return (physics) => {
    for (const { position: { x, z } } of ropes.filter(({ isKicked }) => isKicked)) {
      physics.addStatic({ shape: box(0.8), position: at(x + Math.sign(x), 0.4, z + 0.7) });
    }
  };
}

/** Strings a zipline, and returns what puts its rider back at the top whenever the ride is over. */
function keepRiding({ ropes, pawns, ziplines }, { from, to }) {
  const rope = ropes.spawn({ preset: "zipline", from, to }), pawn = pawns.spawn({ position: from });
  return () => {
    if (ziplines.rideOf(pawn)) return;
    pawns.teleport(pawn, ziplines.hangPoint(rope, 0.05));
    const refusal = ziplines.host.mount(pawn, rope);
    if (refusal) throw new Error(`A rider could not mount: ${refusal}.`);
  };
}
