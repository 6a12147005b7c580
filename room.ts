// The two ways into a room. This is where the physics world is handed to the features that need it.

import {
  type Feature,
  type Fields,
  openRoom,
  type Room,
  type RoomOptions,
  type Transport,
} from "./net/mod.ts";
import { physicsFeature, type PhysicsWorld } from "./physics/mod.ts";

/** What `hostRoom` takes. */
export interface HostOptions<List extends readonly Feature[], Profile extends Fields>
  extends RoomOptions<List, Profile> {
  /** This peer's level. Pawns, bodies and all that builds on them need it. */
  physics?: PhysicsWorld;
  /** How others reach the room. Without it, the room is a solo game. */
  transport?: Transport;
  /** False hosts without being a player, as a dedicated server does. Default true. */
  play?: boolean;
  /** What `room.save()` gave, to play on from. One that cannot be opened rejects with `bad-save`. */
  restore?: Uint8Array | ArrayBuffer | DataView;
  /**
   * What the game no longer declares, and `restore` may lose: features, tables, streams or fields,
   * such as `"shop.stock.price"`. Default: nothing, so a save that holds any such thing is refused.
   */
  discard?: readonly string[];
}

/** What `joinRoom` takes. */
export interface JoinOptions<List extends readonly Feature[], Profile extends Fields>
  extends RoomOptions<List, Profile> {
  /** This peer's level. Pawns, bodies and all that builds on them need it. */
  physics?: PhysicsWorld;
  /** How to reach the room. */
  transport: Transport;
  /** The room's code as a person typed it, or the whole invite link. */
  code: string;
  /** As for `hostRoom`, but used only if this is a lone host that has reloaded, and so hosts again. */
  restore?: Uint8Array | ArrayBuffer | DataView;
  /** As for `hostRoom`: what `restore` may lose. */
  discard?: readonly string[];
}

/** Opens a new room, with this peer as its host. It rejects with a `RopekitError` that names the cause. */
export function hostRoom<
  const List extends readonly Feature[] = [],
  const Profile extends Fields = Record<never, never>,
>(
  options: HostOptions<List, Profile>,
): Promise<Room<List, Profile>> {
  return open("hostRoom", options);
}

/** Joins a room, and resolves once it shows the present. It rejects with a `RopekitError` that names the cause. */
export function joinRoom<
  const List extends readonly Feature[] = [],
  const Profile extends Fields = Record<never, never>,
>(
  options: JoinOptions<List, Profile>,
): Promise<Room<List, Profile>> {
  return open("joinRoom", options);
}

async function open<List extends readonly Feature[], Profile extends Fields>(
  call: "hostRoom" | "joinRoom",
  options: { physics?: PhysicsWorld },
): Promise<Room<List, Profile>> {
  const { physics, ...rest } = options ?? {};
  return await openRoom(call, rest, physics === undefined ? [] : [physicsFeature(physics)]);
}
