// What every peer opens its room with, be it a page, a bot, a Deno host or a test.

import {
  bodies,
  carry,
  gear,
  hauling,
  interactables,
  type PhysicsWorld,
  prediction,
  type Room,
  ropes,
  standardGear,
  swings,
  targets,
  ziplines,
} from "ropekit";
import { names, PROFILE_FIELDS } from "../../shared/names.ts";
import { ABYSS } from "./ground.ts";
import { playground } from "./rules.ts";

function features() {
  return [
    bodies({ fallLimit: ABYSS }),
    targets({ aimCone: 0.3 }),
    ropes({
      presets: {
        rubber: { stretchStiffness: 500 },
        swing: { reach: 3.5 },
        frayed: { stretchStiffness: 8000, breakingTension: 1050 },
        hawser: { radius: 0.04, massPerMetre: 0.5, segmentLength: 0.2, collidesWithPawns: true },
        // Short segments follow the curve of the pillar, where long ones would be drawn inside it.
        grapple: { segmentLength: 0.25 },
        tackle: { segmentLength: 0.2, damping: 2 },
        drawbridge: { radius: 0.03, damping: 2 },
        dummy: { damping: 4, reach: 3.5 },
        net: { bearsBodies: true, damping: 2 },
        // A plank that spans a cut in the cables would hold the bridge up, if its hangers did not tear.
        hanger: { damping: 6, breakingTension: 3000 },
        "main-cable": { radius: 0.04, massPerMetre: 0.5, damping: 4, reach: 3.5 },
      },
    }),
    ziplines({ presets: { zipline: { twoWay: true, maxRiders: 4, exitScale: 0.5 } } }),
    swings({ mayGrapple: false }),
    hauling(),
    prediction(),
    carry({
      presets: {
        light: { throwSpeed: 9 },
        medium: { throwSpeed: 7 },
        furniture: { hold: "spring", strength: 450, holders: 2, weight: "heavy", throwSpeed: 3 },
      },
    }),
    gear(standardGear),
    interactables({
      presets: {
        winch: { behaviour: "hold", holdTime: 2, radius: 0.6 },
        windlass: { behaviour: "hold", holdTime: 4, radius: 0.6 },
        switch: { behaviour: "lever", positions: 2, cooldown: 0.3, radius: 0.5 },
        gate: { behaviour: "door", openTime: 2 },
        lift: { behaviour: "door", openTime: 3.6 },
      },
    }),
    names(),
    playground(),
  ] as const;
}

export type PlaygroundRoom = Room<ReturnType<typeof features>, typeof PROFILE_FIELDS>;

/** The options of `hostRoom` and `joinRoom`, but for the transport and the code. */
export function setup(physics: PhysicsWorld, name: string) {
  return {
    game: "playground@1",
    features: features(),
    physics,
    profileFields: PROFILE_FIELDS,
    profile: { name },
  };
}
