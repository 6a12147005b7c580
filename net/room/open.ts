import { RopekitError } from "../../common/mod.ts";
import type { Feature } from "../feature.ts";
import { readContents } from "../save/contents.ts";
import { restoreRoom } from "../save/restore.ts";
import { saveRoom } from "../save/save.ts";
import type { Fields, Values } from "../schema/field.ts";
import { Core } from "./core.ts";
import type { BareRoom, Room } from "./room.ts";
import { Runner } from "./runner.ts";
import { readSettings } from "./settings.ts";

/** Hosts or joins a room. `implied` features are run as well as those that the options list. */
export async function openRoom<List extends readonly Feature[], Profile extends Fields>(
  call: "hostRoom" | "joinRoom",
  options: unknown,
  implied: readonly Feature[],
): Promise<Room<List, Profile>> {
  const settings = readSettings(call, options);
  if (settings.signal?.aborted) throw new RopekitError("aborted", "The join was aborted.");

  // A save is judged before the server hears of the room.
  const { restore, ...rest } = settings, saved = restore && readContents(restore, settings.game);
  const core = new Core({ ...rest, features: [...implied, ...settings.features] });
  // A joiner has no use for its save, unless the server gives it back the room that it hosted alone.
  const install = () => saved && restoreRoom(core, saved), isJoining = call === "joinRoom";
  try {
    if (!isJoining) install();
  } catch (error) {
    core.close();
    throw error;
  }

  const runner = new Runner(core, saved ? "restored" : "founded", () => isJoining && install());
  await runner.opened;

  const { replica, roster, outbox } = core;
  const room: BareRoom<Values<Fields>> = {
    code: runner.code,
    get isHost() {
      return replica.isHost;
    },
    player: replica.player,
    players: roster,
    get listing() {
      return roster.houseRules.listing;
    },
    setListing: (listing) => roster.setListing(listing),
    requests: outbox,
    get status() {
      return runner.status;
    },
    get serverStatus() {
      return runner.serverStatus;
    },
    get tick() {
      return replica.tick;
    },
    on(name, listener) {
      // A tab that opens in the background has no frames, and must still hear who joins.
      runner.isListening ||= name === "player-joined";
      return core.emitter.on(name, listener);
    },
    update: (now) => runner.update(now),
    save: () => saveRoom(core),
    stats: () => runner.stats(),
    measure: (stopwatch) => core.measure(stopwatch),
    close: () => runner.close(),
  };
  // Each listed feature has put its namespace under its own name, even if that is `save`.
  const namespaces = Object.getOwnPropertyDescriptors(core.namespaces);
  return Object.defineProperties(room, namespaces) as Room<List, Profile>;
}
