// The scenes of stretch and energy as a game meets them: a body on a room's rope.

import { vec } from "../../../common/mod.ts";
import { drawn, ropeScene } from "../../rope/rope_scene.ts";
import { GRAVITY, raised, ROPE_MASS, SEGMENTS } from "./scenes.ts";

const ANCHOR = vec.of(0, 10, 0);

/** In kg. Beside it the rope's own energy is too little to count. */
const LOAD = 1000;

/** A ball, tied by its centre to the 8 m rope, and let go `tilt` radians from hanging. */
async function pendulum(tilt: number) {
  const { points, length } = raised(ANCHOR, tilt), position = points[SEGMENTS];
  const game = await ropeScene({
    presets: { rope: { massPerMetre: ROPE_MASS / length, damping: 0, drag: 0 } },
    clients: 0,
    spawn: null,
    floor: false,
  });

  const { bodies, ropes } = game.host;
  const body = bodies.spawn({ shape: { kind: "sphere", radius: 0.25 }, mass: LOAD, position });
  const rope = ropes.spawn({ from: ANCHOR, to: { body }, length, segments: SEGMENTS });
  return Object.assign(game, { length, body, rope });
}

/** The worst stretch in 10 s, along the drawn rope or straight to the body. */
export async function roomStretchPercent(): Promise<number> {
  using game = await pendulum(Math.PI / 2);
  const { host, body, rope, length } = game;

  let longest = 0;
  game.run(10, () => {
    const points = drawn(host, rope);
    const along = points.slice(1).reduce((sum, next, i) => sum + vec.distance(next, points[i]), 0);
    longest = Math.max(longest, along, vec.distance(ANCHOR, host.bodies.pose(body).position));
  });
  return (longest / length - 1) * 100;
}

/** What a body let go from 20° keeps after 5 s, of its energy above hanging still. */
export async function roomEnergyKeptPercent(): Promise<number> {
  const tilt = 20 * Math.PI / 180;
  using game = await pendulum(tilt);
  const { host, body, length } = game;

  game.run(298 / 60);
  const [before, now, after] = [0, 1, 2].map(() => {
    game.run(1 / 60);
    return { ...host.bodies.pose(body).position };
  });
  const speed = vec.distance(before, after) * 30, height = now.y - ANCHOR.y + length;
  return (height + speed ** 2 / (2 * GRAVITY)) / (length * (1 - Math.cos(tilt))) * 100;
}
