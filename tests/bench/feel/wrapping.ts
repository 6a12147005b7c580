// A client swings off a platform on a rope that meets a beam, wraps it, and unwraps on the way back.
// Every correction from the press until a second after letting go is counted.

import { seededRandom } from "../../../common/mod.ts";
import { at, box, distance } from "../../scene.ts";
import { scriptedClient } from "./player.ts";

const HOOK = at(0, 13, -2), LYING = { x: 0, y: 0, z: Math.SQRT1_2, w: Math.SQRT1_2 };

/** In m: a hand that comes this much nearer to the hook than its rope is long swings from the beam. */
const WRAPPED = 0.2;

async function play(seed) {
  const radius = 0.05 + 0.2 * seededRandom(seed)();
  const beam = seed % 2
    ? { shape: { kind: "cylinder", radius, height: 20 }, rotation: LYING }
    : { shape: box(20, 2 * radius, 2 * radius) };

  using script = await scriptedClient(seed, at(0, 3, 3), (physics) => {
    physics.addStatic({ shape: box(3, 3, 4), position: at(0, 1.5, 3) });
    physics.addStatic({ ...beam, position: at(0, 9, HOOK.z - radius - 0.1) });
  });
  const { game: { host }, player, pawn } = script;
  const rope = host.ropes.spawn({ preset: "swing", from: HOOK, to: { free: at(0, 3, HOOK.z) } });
  script.run(2);

  player.pawns.input({ move: { forward: 1 } });
  script.runUntil("the rope", () => !player.swings.check.takeHold(rope));
  const before = script.corrections();
  script.ask(() => player.swings.takeHold(rope));

  const hand = () => host.swings.swingOf(pawn).hand;
  script.runUntil("the way back", () => hand().z > HOOK.z + 1);
  const length = distance(HOOK, hand()), shortfall = () => length - distance(HOOK, hand());

  for (let swing = 0; swing < 2; swing++) {
    player.pawns.input({ move: { forward: 1, right: 0.1 } });
    script.runUntil("a wrap", () => hand().z < HOOK.z && shortfall() > WRAPPED);
    player.pawns.input({ move: { forward: -1, right: -0.1 } });
    script.runUntil("an unwrap", () => hand().z > HOOK.z + 1 && shortfall() < WRAPPED / 10);
  }
  player.pawns.input({ move: {} });
  script.ask(() => player.swings.letGo());
  return script.corrections() - before;
}

export async function measureWrapping(seeds) {
  let wrapCorrections = 0;
  for (const seed of seeds) wrapCorrections = Math.max(wrapCorrections, await play(seed));
  return { wrapCorrections };
}
