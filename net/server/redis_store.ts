// Each room is one JSON value, changed by compare-and-set, and one channel. The channel carries the
// room's states and its peers' frames in a single order, so every instance sees the same story.
// Each game has an index of the codes of its rooms that ask to be listed.

import type { ServerContext } from "../signalling/server/context.ts";
import { isRoom, lifetime, type Room, type Verdict } from "../signalling/server/room_rules.ts";
import type { ListedRoom } from "../signalling/protocol/listing.ts";
import type { ListQuery } from "../signalling/protocol/messages.ts";
import {
  type Change,
  listedAs,
  type RoomStore,
  type RoomWatcher,
} from "../signalling/server/room_store.ts";
import type { Frame } from "../signalling/protocol/socket.ts";
import type { PeerId } from "../transport/transport.ts";
import { waitAtMost, within } from "./deadline.ts";
import { connectRedis, type RedisClient } from "./redis_client.ts";

/** Every room's code, scored by when it expires, so that rooms can be counted. */
const CENSUS = "ropekit:rooms";

/** KEYS: room, census. ARGV: now. Returns the room's text and the number of rooms. */
const READ = `
  redis.call("ZREMRANGEBYSCORE", KEYS[2], "-inf", ARGV[1])
  return { redis.call("GET", KEYS[1]) or "", redis.call("ZCARD", KEYS[2]) }`;

/**
 * KEYS: room, census, and the game's index if the room is listed. ARGV: old text, new text, lifetime,
 * expiry, room limit. Returns 1 if done.
 */
const WRITE = `
  if (redis.call("GET", KEYS[1]) or "") ~= ARGV[1] then return 0 end
  if ARGV[1] == "" and redis.call("ZCARD", KEYS[2]) >= tonumber(ARGV[5]) then return 0 end
  if ARGV[3] == "0" then redis.call("DEL", KEYS[1])
  else redis.call("SET", KEYS[1], ARGV[2], "PX", ARGV[3]) end
  redis.call("ZADD", KEYS[2], ARGV[4], KEYS[1])
  if KEYS[3] then
    redis.call("ZADD", KEYS[3], 0, KEYS[1])
    redis.call("PEXPIRE", KEYS[3], ARGV[3])
  end
  redis.call("PUBLISH", KEYS[1], ARGV[2])
  return 1`;

/**
 * KEYS: a game's index. ARGV: a room's key, a count, and what a listed room's text holds.
 * Takes that many of the keys that follow, and returns each with its room's text. One whose room is gone or unlisted leaves the index.
 */
const LIST = `
  local found = {}
  for _, key in ipairs(redis.call("ZRANGEBYLEX", KEYS[1], "(" .. ARGV[1], "+", "LIMIT", 0, ARGV[2])) do
    local text = redis.call("GET", key) or ""
    if not string.find(text, ARGV[3], 1, true) then redis.call("ZREM", KEYS[1], key) end
    found[#found + 1] = { key, text }
  end
  return found`;

// A message on a channel is a room's JSON, or one of these bytes, a peer id, and a frame.
const TEXT_FRAME = 0;
const BINARY_FRAME = 1;
const FRAME_OFFSET = 17;

const MAX_WAITING_CHANGES = 1024;
const MAX_COLLISIONS = 50;

/** Milliseconds for the last changes to reach Redis at shutdown. */
const CLOSING_LIMIT = 1000;

/** Milliseconds in which a working Redis gets through a probe's four round trips. */
const PROBE_LIMIT = 2000;

interface Request {
  change: Change;
  done(verdict: Verdict): void;
}

/** This instance's work on one room. It is done one step at a time. */
interface Lane {
  watcher?: RoomWatcher;
  isSubscribed: boolean;
  waiting: Request[];
  working?: Promise<void>;
}

/** Shares rooms between instances through Redis or Valkey. */
export class RedisStore implements RoomStore {
  readonly #redis: RedisClient;
  readonly #roomLimit: number;
  readonly #log: ServerContext["log"];
  readonly #lanes: Map<string, Lane>;
  /** The probe under way. There is one at a time, however often a frozen Redis is asked after. */
  #probing: Promise<boolean> | undefined;

  /** Connects, or throws. */
  static async connect(
    url: string,
    roomLimit: number,
    log: ServerContext["log"],
  ): Promise<RedisStore> {
    const lanes = new Map<string, Lane>();
    const redis = await connectRedis(url, (error) => {
      log("redis lost", { error });
      // Sessions come back with their tickets, so this also mends a Redis that lost its data.
      for (const { watcher } of [...lanes.values()]) watcher?.interrupted();
    });
    return new RedisStore(redis, lanes, roomLimit, log);
  }

  private constructor(
    redis: RedisClient,
    lanes: Map<string, Lane>,
    roomLimit: number,
    log: ServerContext["log"],
  ) {
    this.#redis = redis;
    this.#lanes = lanes;
    this.#roomLimit = roomLimit;
    this.#log = log;
  }

  get available(): boolean {
    return this.#redis.ready;
  }

  /** Whether a room could be hosted now. An open connection does not say so. */
  isWorking(): Promise<boolean> {
    return this.#probing ??= within(
      PROBE_LIMIT,
      this.#probe().finally(() => this.#probing = undefined),
    )
      .then(() => true, (error) => {
        this.#log("redis failed", { error: String(error) });
        return false;
      });
  }

  change(code: string, change: Change, done: (verdict: Verdict) => void): void {
    const lane = this.#lane(code);
    if (lane.waiting.length >= MAX_WAITING_CHANGES) done("later");
    else lane.waiting.push({ change, done });
  }

  watch(code: string, watcher: RoomWatcher): () => void {
    this.#lane(code).watcher = watcher;
    return () => void (this.#lane(code).watcher = undefined);
  }

  list(query: ListQuery, done: (rooms: ListedRoom[] | undefined) => void): void {
    this.#page(query).then(done, (error) => {
      if (this.available) this.#log("redis failed", { error: String(error) });
      done(undefined);
    });
  }

  carry(code: string, to: PeerId, frame: Frame): void {
    const isText = typeof frame === "string";
    const body = isText ? new TextEncoder().encode(frame) : frame;
    const message = new Uint8Array(FRAME_OFFSET + body.length);
    message[0] = isText ? TEXT_FRAME : BINARY_FRAME;
    message.set(new TextEncoder().encode(to), 1);
    message.set(body, FRAME_OFFSET);

    // A reliable channel may end, but may not have a gap.
    this.#redis.publish(roomKey(code), message)
      .catch(() => this.#lanes.get(code)?.watcher?.interrupted());
  }

  async close(): Promise<void> {
    const work = Array.from(this.#lanes.values(), ({ working }) => working);
    await waitAtMost(CLOSING_LIMIT, Promise.all(work));
    this.#redis.close();
  }

  /** Does all that hosting does, to a room that has no valid code and expires at once. */
  async #probe(): Promise<void> {
    const key = roomKey(`probe-${crypto.randomUUID()}`), keys = [key, CENSUS];
    let isHeard = false;

    await this.#redis.subscribe(key, () => isHeard = true);
    try {
      await this.#redis.run(READ, keys, [`${Date.now()}`]);
      await this.#redis.run(WRITE, keys, ["", "{}", 1, 0, Number.MAX_SAFE_INTEGER].map(String));
    } finally {
      // Its reply comes after all that was published before it.
      await this.#redis.unsubscribe(key);
    }
    if (!isHeard) throw new Error("What was published did not reach its subscriber.");
  }

  async #page({ game, after = "", limit }: ListQuery): Promise<ListedRoom[]> {
    const page: ListedRoom[] = [], mark = `"game":${JSON.stringify(game)}`;

    for (let last = roomKey(after); page.length < limit;) {
      const found = await this.#redis.run(LIST, [indexKey(game)], [
        last,
        `${limit}`,
        mark,
      ]) as string[][];
      for (const [key, text] of found) {
        const code = (last = key).slice(roomKey("").length);
        const listed = text && listedAs(code, JSON.parse(text), game, Date.now());
        if (listed) page.push(listed);
      }
      if (found.length < limit) break;
    }
    return page.slice(0, limit);
  }

  /** The lane of a room, which will look for work as soon as the caller has given it some. */
  #lane(code: string): Lane {
    const lane = this.#lanes.get(code) ?? { isSubscribed: false, waiting: [] };
    this.#lanes.set(code, lane);
    lane.working ??= Promise.resolve().then(() => this.#work(code, lane));
    return lane;
  }

  async #work(code: string, lane: Lane): Promise<void> {
    while (lane.waiting.length > 0 || (lane.isSubscribed && !lane.watcher)) {
      const batch = lane.waiting.splice(0);
      let verdicts: Verdict[] = [];
      try {
        await this.#follow(code, lane);
        if (batch.length > 0) verdicts = await this.#commit(code, batch);
      } catch (error) {
        if (this.available) this.#log("redis failed", { error: String(error) });
      }
      batch.forEach(({ done }, index) => done(verdicts[index] ?? "later"));
    }

    lane.working = undefined;
    if (!lane.watcher) this.#lanes.delete(code);
  }

  /** Subscribes before the first change, so that its result is heard, and leaves after the last. */
  async #follow(code: string, lane: Lane): Promise<void> {
    if (lane.isSubscribed && !lane.watcher) {
      lane.isSubscribed = false;
      await this.#redis.unsubscribe(roomKey(code));
    } else if (!lane.isSubscribed && lane.watcher) {
      await this.#redis.subscribe(roomKey(code), (message) => this.#hear(lane, message));
      lane.isSubscribed = true;
    }
  }

  /** Applies all of a batch in one write, so that a crowd returning at once does not collide. */
  async #commit(code: string, batch: Request[]): Promise<Verdict[]> {
    const keys = [roomKey(code), CENSUS];

    for (let collisions = 0; collisions < MAX_COLLISIONS; collisions++) {
      const [text, count] = await this.#redis.run(READ, keys, [`${Date.now()}`]) as [
        string,
        number,
      ];
      const before: Room | undefined = text ? JSON.parse(text) : undefined;

      let room = before;
      const verdicts = batch.map(({ change }) => {
        const verdict = change(room, count < this.#roomLimit);
        if (isRoom(verdict)) room = verdict;
        return verdict;
      });
      if (!room || room === before) return verdicts;

      const kept = lifetime(room);
      const values = [text, JSON.stringify(room), kept, Date.now() + kept, this.#roomLimit];
      const index = room.advert && room.state !== "ended" ? [indexKey(room.advert.game)] : [];
      if (await this.#redis.run(WRITE, [...keys, ...index], values.map(String)) === 1) {
        return verdicts;
      }
    }
    throw new Error(`Other instances changed the room first, ${MAX_COLLISIONS} times in a row.`);
  }

  #hear({ watcher }: Lane, message: Uint8Array): void {
    const text = (from: number, to?: number) =>
      new TextDecoder().decode(message.subarray(from, to));
    try {
      if (message[0] > BINARY_FRAME) return watcher?.changed(JSON.parse(text(0)));
      const frame = message[0] === TEXT_FRAME ? text(FRAME_OFFSET) : message.subarray(FRAME_OFFSET);
      watcher?.carried(text(1, FRAME_OFFSET), frame);
    } catch (error) {
      this.#log("fault", { error: String(error) });
    }
  }
}

function roomKey(code: string): string {
  return `ropekit:room:${code}`;
}

function indexKey(game: string): string {
  return `ropekit:listed:${game}`;
}
