import { type Logger, readOptions, rule, type Rules } from "../../common/mod.ts";
import { type Feature, featureList } from "../feature.ts";
import { saveBytes } from "../save/file.ts";
import type { Fields, Values } from "../schema/field.ts";
import { type Listing, listingRule } from "../signalling/protocol/listing.ts";
import { type Transport, transportRule as transport } from "../transport/transport.ts";
import type { SavedPlayer } from "./players.ts";

/** How long each silence may last, in seconds. */
export interface Timeouts {
  /** A silent client shows as `stalled`. 0.1 to 60; default 1. */
  stalled: number;
  /** A silent client is `lost`, which ends its hold and its ride. 1 to 300; default 10. */
  lost: number;
  /** A silent host is reported lost. 1 to 60; default 3. */
  hostLost: number;
  /** A lost player may return, and a client looks for its host. 1 to 3,600; default 30. */
  return: number;
  /** A join that makes no progress fails. 1 to 120; default 15. */
  join: number;
  /** A request ends `timeout`. 0.5 to 30; default 2. All peers must agree on it. */
  request: number;
}

/** How far a join has come: to the signalling server, to a link with the host, or to its answer. */
export type JoinStage = "server" | "link" | "handshake";

/** What hosting and joining both take. Any peer may become the host, so give all the same. */
export interface RoomOptions<List extends readonly Feature[], Profile extends Fields> {
  /** The game's name and version, such as `"canyon@1"`. Peers that differ cannot play together. */
  game: string;
  /** What the room runs, in any order. Default: nothing. */
  features?: List;
  /** The fields of what each player brings, such as `{ name: field.text(24) }`. Default: none. */
  profileFields?: Profile;
  /** This player's values for `profileFields`. */
  profile?: Values<Profile>;
  /** On the host: true lets a newcomer in, and false or a text for them to read refuses. */
  admit?(profile: Values<Profile>): boolean | string | Promise<boolean | string>;
  /**
   * On the host, while players from a save wait: which of them this is, if any. It is asked of the
   * host's own player, and of each newcomer that `admit` has let in. Default: nobody.
   */
  reclaim?(
    profile: Values<Profile>,
    waiting: SavedPlayer<Values<Profile>>[],
  ): SavedPlayer<Values<Profile>> | undefined;
  /** 1 to 32; default 16. The first host's value holds for the life of the room. */
  maxPlayers?: number;
  /** Whether a client takes over when the host goes. Default true. The first host's value holds. */
  migration?: boolean;
  /** Puts the room in the list that `listRooms` reads. Default: unlisted. The first host's value holds. */
  listing?: Listing | null;
  /** Metres from a player's viewpoint within which it is sent motion. 1 to 100,000; default 150. */
  relevance?: number;
  /** What the host may send one client. 2,000 to 22,000; default 16,000. */
  clientBytesPerSecond?: number;
  /** What the host may send in all, with packet headers. 10,000 to 100,000,000; default 250,000. */
  hostBytesPerSecond?: number;
  /** For each player. 1 to 60; default 8. All peers must agree on it. */
  requestsPerSecond?: number;
  /** Any of the timeouts. */
  timeouts?: Partial<Timeouts>;
  /** Where warnings and caught errors go. Default: the console. */
  logger?: Logger;
  /** Gives up hosting or joining. It has no effect once the room is open. */
  signal?: AbortSignal;
  /** Told of each stage on the way in. */
  onStage?(stage: JoinStage): void;
  /** Told what share of the game's state has arrived, up to 1, as it grows during a join. */
  onProgress?(share: number): void;
}

/** The options of either call, checked and with their defaults. */
export interface Settings {
  game: string;
  features: Feature[];
  profileFields: Fields;
  profile: unknown;
  admit(profile: Values<Fields>): boolean | string | Promise<boolean | string>;
  reclaim: RoomOptions<[], Fields>["reclaim"];
  maxPlayers: number;
  migration: boolean;
  listing: Required<Listing> | null;
  relevance: number;
  clientBytesPerSecond: number;
  hostBytesPerSecond: number;
  requestsPerSecond: number;
  timeouts: Timeouts;
  logger: Logger | undefined;
  signal: AbortSignal | undefined;
  onStage(stage: JoinStage): void;
  onProgress(share: number): void;
  transport: Transport | undefined;
  play: boolean;
  code: string | undefined;
  restore?: Uint8Array;
  discard: readonly string[];
}

export function readSettings(call: "hostRoom" | "joinRoom", given: unknown): Settings {
  const seconds = (min: number, max: number, fallback: number) =>
    rule.number({ min, max, unit: "s", default: fallback });

  const shared: Rules<Omit<Settings, "transport" | "play" | "code">> = {
    game: rule.text({ min: 1, max: 200 }),
    features: featureList,
    profileFields: rule.record(rule.instance("a field, such as field.text(24)", ["accept"])),
    profile: (value = {}) => value,
    admit: rule.callback<Settings["admit"]>(() => true),
    reclaim: rule.optional(rule.callback<NonNullable<Settings["reclaim"]>>()),
    maxPlayers: rule.number({ min: 1, max: 32, integer: true, default: 16 }),
    migration: rule.boolean(true),
    listing: listingRule,
    relevance: rule.number({ min: 1, max: 100_000, unit: "m", default: 150 }),
    clientBytesPerSecond: rule.number({ min: 2000, max: 22_000, default: 16_000 }),
    hostBytesPerSecond: rule.number({ min: 10_000, max: 100_000_000, default: 250_000 }),
    requestsPerSecond: rule.number({ min: 1, max: 60, default: 8 }),
    timeouts: rule.object<Timeouts>({
      stalled: seconds(0.1, 60, 1),
      lost: seconds(1, 300, 10),
      hostLost: seconds(1, 60, 3),
      return: seconds(1, 3600, 30),
      join: seconds(1, 120, 15),
      request: seconds(0.5, 30, 2),
    }),
    logger: rule.optional(rule.instance<Logger>("a logger with warn and error", ["warn", "error"])),
    signal: rule.optional(rule.instance<AbortSignal>("an AbortSignal", ["throwIfAborted"])),
    onStage: rule.callback<Settings["onStage"]>(() => {}),
    onProgress: rule.callback<Settings["onProgress"]>(() => {}),
    restore: rule.optional(saveBytes),
    discard: rule.list(rule.text({ min: 1, max: 1000 }), { max: 1000 }),
  };

  if (call === "hostRoom") {
    const rules = { ...shared, transport: rule.optional(transport), play: rule.boolean(true) };
    return { ...readOptions<Omit<Settings, "code">>(call, rules, given), code: undefined };
  }
  const rules = { ...shared, transport, code: rule.text({ max: 2000 }) };
  return { ...readOptions<Omit<Settings, "play">>(call, rules, given), play: true };
}
