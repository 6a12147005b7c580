import assert from "node:assert/strict";
import { bodies, carry, defineFeature, prediction } from "../../mod.ts";
import { pose, quat, seededRandom, vec } from "../../common/mod.ts";
import { at, box, distance, scene } from "../scene.ts";

const KINDS = ["train", "lift", "turntable", "turning train"];

/** Seconds for which the deck gathers speed, from 1 s on. */
const RUN_UP = 3;

/** A client drops or throws a crate on a moving deck. Returns its paths in the deck's frame. */
async function release(seed, hold = "attached") {
  const random = seededRandom(seed), between = (min, max) => min + (max - min) * random();
  const kind = KINDS[seed % 4], isThrown = seed % 8 >= 4, roundTrip = between(0.05, 0.3);
  const heading = between(-Math.PI, Math.PI), sign = seed % 3 ? 1 : -1;
  const velocity = kind === "lift" ? at(0, sign * between(1, 5)) : vec.scale(
    at(Math.cos(heading), 0, Math.sin(heading)),
    kind === "turntable" ? 0 : between(3, 12),
  );
  const spin = kind.startsWith("turn") ? sign * between(0.2, 0.7) : 0;

  let deck = null, start;
  const mover = defineFeature({
    name: "mover",
    version: 1,
    needs: [bodies()],
    setup(net, { bodies }) {
      net.step("prepare", {
        host() {
          if (!deck) return;
          const time = Math.max(0, (net.tick - (start ??= net.tick)) / 60 - 1);
          const gone = time < RUN_UP ? time * time / (2 * RUN_UP) : time - RUN_UP / 2;
          const rotation = quat.fromAxisAngle(vec.UP, spin * gone);
          bodies.move(deck, { position: vec.scale(velocity, gone), rotation });
        },
      });
    },
  });

  const link = { roundTrip, jitter: 0.01 };
  const features = [carry({ presets: { crate: { hold } } }), mover];
  if (hold === "spring") features.push(prediction());
  using game = await scene({ features, link, seed, floor: false, spawn: null });
  const { host, clients: [player] } = game;
  deck = host.bodies.spawn({ shape: box(30, 0.5, 30), kinematic: true, position: at() });
  host.pawns.spawn({ player: player.player, position: at(2, 0.3) });
  const crate = host.carry.spawn({ preset: "crate", shape: box(0.5), position: at(2, 0.5, -1) });
  game.run(0.7);
  assert.ok((await game.settle(player.carry.grab(crate).result)).accepted);
  player.pawns.input({ look: { yaw: between(-3, 3), pitch: 0.2 } });
  game.run(RUN_UP + 0.6);

  const onDeck = (room) => pose.toLocal(room.bodies.pose(deck), room.bodies.pose(crate).position);
  const drawn = [onDeck(player)], real = [];
  if (isThrown) player.carry.throw({ strength: 0.35 });
  else player.carry.drop();
  game.run(2.2, () => {
    drawn.push(onDeck(player));
    real.push(onDeck(host));
  });
  return {
    drawn,
    real,
    isTurning: spin !== 0,
    name: `seed ${seed}: ${isThrown ? "thrown" : "dropped"} on a ${kind}`,
  };
}

Deno.test("a release on a moving deck is drawn along the host's path on that deck", async () => {
  for (let seed = 0; seed < 16; seed++) {
    const { drawn, real, isTurning, name } = await release(seed);
    const strays = drawn.map((a) => Math.min(...real.map((b) => distance(a, b))));
    const stray = Math.max(...strays);
    const stride = Math.max(...drawn.slice(1).map((place, i) => distance(place, drawn[i])));
    const lowest = Math.min(...drawn.map(({ y }) => y));

    assert.ok(stray < (isTurning ? 0.3 : 0.15), `${name}, it strays ${stray} m`);
    assert.ok(stride < 0.15, `${name}, it jumps ${stride} m`);
    assert.ok(lowest > 0.45, `${name}, it sinks to ${lowest} m`);
    assert.ok(distance(drawn[1], drawn[8]) > 0.03, `${name}, it waits for the host`);
    assert.ok(strays.at(-1) < 0.05, `${name}, it ends elsewhere`);
  }
});

Deno.test("so is the end of a hold by force", async () => {
  for (let seed = 0; seed < 8; seed++) {
    const { drawn, real, name } = await release(seed, "spring");
    const path = drawn.slice(0, 1).concat(real);
    const stray = Math.max(...drawn.map((a) => Math.min(...path.map((b) => distance(a, b)))));
    assert.ok(stray < 0.15, `${name}, it strays ${stray} m`);
  }
});
