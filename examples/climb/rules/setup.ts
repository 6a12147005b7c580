// What every peer opens its room with, be it a page or a test.

import { bodies, type PhysicsWorld, type Room, ropes, type SavedPlayer } from "ropekit";
import { names, PROFILE_FIELDS } from "../../shared/names.ts";
import type { ReadFile } from "./course.ts";
import { ABYSS, climb } from "./feature.ts";
import { PLAYERS } from "./lobby.ts";

function features(read: ReadFile) {
  return [
    bodies({ fallLimit: 2 * ABYSS }),
    ropes({
      presets: {
        lifeline: { cuttable: false },
        hoist: { cuttable: false, radius: 0.03, reach: 3 },
        zipline: { cuttable: false, reach: 7 },
      },
    }),
    names(),
    climb(read),
  ] as const;
}

type Profile = { readonly name: string };

export type ClimbRoom = Room<ReturnType<typeof features>, typeof PROFILE_FIELDS>;

/** The options of `hostRoom` and `joinRoom`, but for the transport and the code. */
export function setup(physics: PhysicsWorld, name: string, read: ReadFile) {
  return {
    game: "climb@1",
    features: features(read),
    physics,
    maxPlayers: PLAYERS.max,
    profileFields: PROFILE_FIELDS,
    profile: { name },
    // Among friends, someone under another name may fill in for a saved climber.
    reclaim: (profile: Profile, waiting: SavedPlayer<Profile>[]) =>
      waiting.find((saved) => saved.profile.name === profile.name) ?? waiting[0],
  };
}
