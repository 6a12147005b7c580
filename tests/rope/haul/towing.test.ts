import assert from "node:assert/strict";
import { hauling, swings, ziplines } from "../../../mod.ts";
import { assertNear, at, box, distance, FAR, scene } from "../../scene.ts";
import { assertBelow } from "../rope_scene.ts";
import { forSeeds } from "../rigs/rig.ts";
import { feetOf, placeOf } from "./scene.ts";

/** In m, along x, up to its `edge`. */
const TOWER = 40;

/** Metres of stretch. A remote player's steps come three ticks at a time. */
const allowedAt = (speed) => 0.25 + speed * 3 / 60;

/** Two to four idle pawns in a row on a tower or on the ground. On odd seeds they are clients'. */
async function teamScene({ seed, between }, { height = 0, edge = 2, features = [] }) {
  const count = 2 + seed % 3, length = between(2, 5);
  const game = await scene({
    features: [hauling(), ...features],
    clients: seed % 2 ? count : 0,
    link: FAR,
    spawn: null,
    floor: false,
    level(physics) {
      physics.addStatic({ shape: box(900, 1, 900), position: at(0, -0.5, 0) });
      if (height) {
        physics.addStatic({
          shape: box(TOWER, height, 9),
          position: at(edge - TOWER / 2, height / 2, 0),
        });
      }
    },
  });
  const { pawns, ropes } = game.host;
  const team = Array.from({ length: count }, (_, index) => {
    const player = game.clients[index]?.player;
    return pawns.spawn({ position: at(-1.5 * index, height, 0), ...player && { player } });
  });
  team.slice(1).forEach((pawn, index) => {
    ropes.spawn({ from: { pawn: team[index] }, to: { pawn }, length });
  });

  /** Runs the game, and returns the most metres by which the host stretches a rope of the team. */
  function stretchOver(seconds, each = () => {}) {
    let worst = 0;
    game.run(seconds, () => {
      each();
      const waists = team.map((pawn) => pawns.socket(pawn, "waist"));
      const spans = waists.slice(1).map((waist, index) => distance(waist, waists[index]));
      worst = Math.max(worst, ...spans.map((span) => span - length));
    });
    return worst;
  }
  return Object.assign(game, { team, length, stretchOver });
}

Deno.test("a rider tows a whole chain, along the ground or off a tower", () =>
  forSeeds(12, async (dice) => {
    const height = dice.seed % 4 < 2 ? 0 : 30, speed = dice.spread(2, 20);
    const features = [ziplines({ presets: { zipline: { speed } } })];
    using game = await teamScene(dice, { height, features });
    const { host, team } = game;
    const ends = { from: at(-1, height + 3, 0), to: at(200, height + 2.8, 0) };
    const line = host.ropes.spawn({ preset: "zipline", ...ends });
    game.run(1);

    assert.equal(host.ziplines.host.mount(team[0], line), undefined);
    assertBelow(game.stretchOver(7), allowedAt(speed));
    assert.ok(feetOf(host, team[0]).x > 5 * speed);
  }));

Deno.test("a moving point tows a whole chain, through a turn and to a stop", () =>
  forSeeds(12, async (dice) => {
    const height = dice.seed % 4 < 2 ? 0 : 30, speed = dice.spread(0.5, 20);
    using game = await teamScene(dice, { height });
    const { host, team } = game, turning = dice.between(-0.4, 0.4) / 60;
    let tip = at(1, height + 2, 0), pace = 0, heading = 0;
    const rope = host.ropes.spawn({ from: { moving: tip }, to: { pawn: team[0] }, length: 3 });
    game.run(1);

    const drive = (wanted, turn) => () => {
      pace += Math.sign(wanted - pace) * Math.min(Math.abs(wanted - pace), speed / 120);
      heading += turn;
      tip = at(tip.x + Math.cos(heading) * pace / 60, tip.y, tip.z + Math.sin(heading) * pace / 60);
      host.ropes.moveAnchor(rope, "from", tip);
    };
    for (const leg of [drive(speed, 0), drive(speed, turning), drive(0, 0)]) {
      assertBelow(game.stretchOver(4, leg), allowedAt(speed));
    }
    assertBelow(distance(tip, host.pawns.socket(team[0], "waist")), 3.1);
  }));

Deno.test("a winch lifts a whole chain off the ground", () =>
  forSeeds(6, async (dice) => {
    using game = await teamScene(dice, {});
    const { host, team } = game, top = at(0, 41, 0), speed = dice.spread(2, 10);
    const rope = host.ropes.spawn({ from: top, to: { pawn: team[0] }, length: 40 });
    game.run(1);

    let length = 40;
    const wind = () => host.ropes.setLength(rope, length = Math.max(20, length - speed / 60));
    assertBelow(game.stretchOver(13, wind), allowedAt(speed));
    assertBelow(distance(top, host.pawns.socket(team[0], "waist")), 20.1);
    assert.ok(feetOf(host, team.at(-1)).y > 19.5 - (team.length - 1) * game.length);
  }));

Deno.test("a swinger takes a whole chain off a tower", () =>
  forSeeds(6, async (dice) => {
    using game = await teamScene(dice, { height: 30, edge: -1, features: [swings()] });
    const { host, team } = game, from = at(dice.between(8, 14), 40, 0);
    const rope = host.ropes.spawn({ preset: "swing", from, to: { free: at(0, 32.3, 0) } });
    assert.equal(host.swings.host.takeHold(team[0], rope), undefined);

    assertBelow(game.stretchOver(8), 0.5);
    assertBelow(feetOf(host, team[0]).y, 29.5);
  }));

Deno.test("a heavy body that runs away tows a whole chain", () =>
  forSeeds(6, async (dice) => {
    using game = await teamScene(dice, {});
    const { host, team } = game, speed = dice.spread(4, 20);
    const cart = host.bodies.spawn({ shape: box(1), mass: 3000, position: at(2, 0.5, 0) });
    host.ropes.spawn({ from: { body: cart }, to: { pawn: team[0] }, length: 3 });
    game.run(1);

    let pace = 0;
    const drive = () => {
      pace = Math.min(speed, pace + speed / 120);
      host.bodies.setMotion(cart, { linear: at(pace, 0, 0), angular: at() });
    };
    assertBelow(game.stretchOver(8, drive), allowedAt(speed));
    assertBelow(placeOf(host, cart).x - feetOf(host, team[0]).x, 4 + 0.35 * speed);
  }));

Deno.test("a tow brings the last of a chain up over the edge that it hangs from", () =>
  forSeeds(6, async (dice) => {
    const last = -1.5 * (1 + dice.seed % 3), speed = dice.spread(1, 4);
    using game = await teamScene(dice, { height: 30, edge: last + 1 + TOWER });
    const { host, team } = game;
    let tip = at(2.5, 31, 0);
    const rope = host.ropes.spawn({ from: { moving: tip }, to: { pawn: team[0] }, length: 3 });
    game.run(3);
    assertBelow(feetOf(host, team.at(-1)).y, 29.5);

    const drive = () => host.ropes.moveAnchor(rope, "from", tip = at(tip.x + speed / 60, 31, 0));
    assertBelow(game.stretchOver(20 / speed, drive), allowedAt(speed));
    assertNear(feetOf(host, team.at(-1)).y, 30, 0.05);
  }));
