// What the animation shows, in order. A player does all of it, with the playground's own keys.

import type { Vec3 } from "ropekit";
import { at } from "../../examples/playground/level/ground.ts";
import type { PlaygroundRoom } from "../../examples/playground/level/setup.ts";
import { GANTRIES, HOISTS, PILLAR, WINDLASS } from "../../examples/playground/level/structures.ts";
import type { Studio } from "./studio.ts";

/** The page's own, for the functions that are sent to run there. */
declare const room: PlaygroundRoom;

async function tackle(studio: Studio): Promise<void> {
  const { keyboard } = studio.page;
  await studio.frame("Haul through pulleys", at(10.4, 2.2, 4), at(13.1, 2.1, -2));
  await studio.place(at(14.6, 0, 0), HOISTS.tackle.head);
  await keyboard.press("e");
  await keyboard.down("q");
  await studio.skip(1);
  await studio.film(2.2);
  await keyboard.up("q");
  await keyboard.press("e");
}

async function drawbridge(studio: Studio): Promise<void> {
  const { keyboard } = studio.page;
  await studio.frame("Winch a drawbridge", at(20.2, 2.9, 12), at(18.9, 2, 3));
  await studio.place(at(17, 0, 6.2), WINDLASS);
  await keyboard.down("e");
  await studio.skip(0.3);
  await studio.film(2.4);
  await keyboard.up("e");
}

async function pillar(studio: Studio): Promise<void> {
  const { keyboard } = studio.page, { centre } = PILLAR;
  await studio.frame("Wrap round things", at(-25, 3.9, -3.4), { ...centre, y: 3 });
  await keyboard.press("2");
  await studio.place(at(centre.x, 1, centre.z - 5.2), { ...centre, y: 5 });
  await studio.skip(0.5);
  await keyboard.press("q");
  await studio.skip(0.6);

  // The player runs after a point that circles the pillar. The first turn takes up the slack.
  let angle = 1.2;
  const chase = (seconds: number) => {
    angle += 3.4 * seconds;
    return studio.aim(at(centre.x + 1.5 * Math.sin(angle), 2.6, centre.z - 1.5 * Math.cos(angle)));
  };
  await chase(0);
  await keyboard.down("w");
  await studio.skip(0.8);
  await studio.skip(1.3, chase);
  await studio.film(1.7, chase);
  await keyboard.up("w");
  await keyboard.press("Space");
  await keyboard.press("2");
}

async function ragdoll(studio: Studio): Promise<void> {
  const { hook } = GANTRIES.ragdoll;
  const cut = async (side: number) => {
    await studio.aim(at(hook.x, 3.3, hook.z + 0.28 * side));
    await studio.page.keyboard.press("f");
  };

  await studio.frame("Cut a ragdoll down", at(28.5, 2, 4), at(hook.x, 1.8, hook.z - 0.5));
  await studio.place(at(33.6, 0, 1.9), hook);
  await studio.film(0.3);
  await cut(1);
  await studio.film(0.8);
  await cut(-1);
  await studio.film(1.2);
}

async function bridge(studio: Studio): Promise<void> {
  const nearEnds: Vec3[] = await studio.page.evaluate(() =>
    room.playground.station("bridge")!.ropes.slice(0, 2)
      .map((cable) => room.ropes.pointAt(cable, room.ropes.get(cable)!.length - 0.6)!)
  );

  await studio.frame("Bring down a bridge", at(-10, -1.2, -25.5), at(-12.4, -3.4, -36));
  await studio.place(at(-7.4, -4, -36), nearEnds[0]);
  await studio.film(0.3);
  for (const place of nearEnds) {
    await studio.aim(place);
    await studio.page.keyboard.press("f");
    await studio.film(0.6);
  }
  await studio.film(0.7);
}

export const SHOTS = [tackle, pillar, drawbridge, ragdoll, bridge];
