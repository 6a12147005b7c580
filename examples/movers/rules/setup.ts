// What every peer opens its room with, be it a page or a test.

import type { PhysicsWorld, Room } from "ropekit";
import { PROFILE_FIELDS } from "../../shared/names.ts";
import { MAX_PLAYERS } from "./crew.ts";
import { movers } from "./feature.ts";

export const GAME = "movers@1";

const features = (physics: PhysicsWorld) => [movers(physics)] as const;

export type MoversRoom = Room<ReturnType<typeof features>, typeof PROFILE_FIELDS>;

/** The options of `hostRoom` and `joinRoom`, but for the transport and the code. */
export function setup(physics: PhysicsWorld, name: string) {
  return {
    game: GAME,
    features: features(physics),
    physics,
    maxPlayers: MAX_PLAYERS,
    profileFields: PROFILE_FIELDS,
    profile: { name },
    reclaim: () => undefined,
  };
}
