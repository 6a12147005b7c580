import assert from "node:assert/strict";
import { ropes } from "../../../mod.ts";
import { seededRandom, vec } from "../../../common/mod.ts";
import { chainScene } from "../../bench/feel/chain.ts";
import { assertNear, at, box } from "../../scene.ts";
import { feetOf, TOP, walk, WEST } from "./scene.ts";

const JERK = { jerk: true };
const velocityOf = ({ host }, pawn) => host.pawns.seam.read(pawn).motion.velocity;
const waistOf = ({ host }, pawn) => host.pawns.seam.read(pawn).socket("waist");

/**
 * Runs until the second pawn moves. Returns its velocity then, and from the tick before: the first
 * pawn's speed along the rope, and the rope's direction at the second.
 */
function snap(game, seconds, each = () => {}) {
  const { host, pawns: [mover, partner], ropes: [rope] } = game;
  let before, result;
  game.run(seconds, () => {
    each();
    const gained = velocityOf(game, partner);
    if (vec.length(gained) > 0) result ??= { gained, ...before };

    const [from, to] = [mover, partner].map((pawn) => waistOf(game, pawn));
    const [first, last] = host.ropes.seam.tautPath(rope)?.vias ?? [to, from];
    before = {
      speed: vec.dot(velocityOf(game, mover), vec.normalize(vec.subtract(from, first))),
      way: vec.normalize(vec.subtract(last, to)),
    };
  });
  return result;
}

/** The first player sprints away from the second, and jumps 2 m before the rope's end. */
function leap(game) {
  const { players: [leaper], pawns: [pawn], length } = game;
  walk(leaper, WEST, { sprint: true });
  return snap(game, 2.5, () => leaper.pawns.input({ jump: feetOf(leaper, pawn).x < 3 - length }));
}

/** The first player drops off a cliff, whose edge the second stands back from. */
async function cliff({ masses = [80, 80], ...rest }) {
  const level = (physics) =>
    physics.addStatic({ shape: box(40, TOP, 40), position: at(20, TOP / 2) });
  const pawn = (index) => ({ position: at(0.5 + 1.5 * index, TOP), mass: masses[index] });
  const game = await chainScene({ level, pawn, length: 7, ...rest });
  walk(game.players[0], WEST, { move: { forward: 0.3 } });
  game.run(0.8);
  game.players[0].pawns.input({ move: {} });
  return game;
}

/** What an inelastic impulse along the rope gives a partner whom the ground bears. */
function closedForm({ speed, way }, [m1, m2]) {
  const free = Math.hypot(way.x, Math.max(0, way.y), way.z);
  return free * speed / (1 / m1 + free * free / m2) / m2;
}

Deno.test("a leap or a fall gives an unbraced partner its share of the momentum", async () => {
  for (let seed = 0; seed < 8; seed++) {
    const random = seededRandom(seed), between = (min, max) => min + (max - min) * random();
    const masses = [between(60, 90), between(75, 120)], length = between(5, 10);
    const players = [between(0.05, 0.3), between(0.05, 0.3)];
    if (seed % 4 < 2) players[seed % 2] = "host";
    const setup = { seed, players, length, options: JERK }, isFall = seed >= 4;

    using game = isFall
      ? await cliff({ ...setup, masses })
      : await chainScene({ ...setup, pawn: (index) => ({ mass: masses[index] }) });
    const result = isFall ? snap(game, 2) : leap(game), expected = closedForm(result, masses);

    assert.ok(result.speed > 5, `seed ${seed}: the rope came taut at ${result.speed} m/s`);
    assertNear(vec.length(result.gained), expected, 0.07 * expected);
    assert.ok(result.gained.x < 0);
  }
});

Deno.test("a partner who crouches is not jerked, and nobody is without the setting", async () => {
  for (const [options, crouch] of [[JERK, true], [{}, false]]) {
    using game = await chainScene({ seed: 1, players: [0.15, 0.15], length: 5, options });
    game.players[1].pawns.input({ crouch });
    game.run(0.3);
    assert.equal(leap(game), undefined);
    assertNear(feetOf(game.host, game.pawns[1]), at(1), 0.02);
  }
});

Deno.test("a fall's jerk tears a rope that bears the weight", async () => {
  for (
    const [options, breakingTension, tears] of [[JERK, 3000, true], [JERK, 30000, false], [
      {},
      3000,
      false,
    ]]
  ) {
    const features = [ropes({ presets: { rope: { breakingTension } } })];
    using game = await cliff({ seed: 1, players: [0.15, "host"], options, features });
    game.run(3);
    assert.equal(game.host.ropes.get(game.ropes[0]) === undefined, tears);
    assert.equal(feetOf(game.host, game.pawns[0]).y < 0.1, tears);
  }
});
