import { readOptions, rule } from "../../common/mod.ts";
import type { BareRoom } from "../room/room.ts";
import type { Transport } from "../transport/transport.ts";
import { type LinkConditions, PERFECT } from "./conditions.ts";
import { createTestNetwork, type TestNetwork } from "./network.ts";
import { readPeerOptions, type TestPeer, type TestPeerOptions } from "./peer.ts";

/** What the harness needs of a room. */
export type TestRoom = Pick<BareRoom, "code" | "update" | "close">;

/** How a test game is set up. */
export interface TestGameOptions<Room extends TestRoom, Local> {
  /** Loads what each peer needs of its own, such as its physics world. It runs in real time. */
  load?(): Local | Promise<Local>;
  /** Calls `hostRoom`, or with a `code`, `joinRoom`. It must wait for nothing else. */
  open(way: { transport: Transport; code: string | undefined }, local: Local): Promise<Room>;
  /** Frees what `load` made, after the peer's room has closed. */
  unload?(local: Local): void;
  /** How many clients join at the start. 0 to 31; default 1. */
  clients?: number;
  /** The conditions between each client and the host. Default: a perfect link. */
  link?: LinkConditions;
  /** The same seed gives the same run. Default 1. */
  seed?: number;
  /** The first host's own connection, such as its uplink. */
  hostPeer?: TestPeerOptions;
}

/** A host and its clients in one process. Declare it with `using`, or call `close`. */
export interface TestGame<Room extends TestRoom> extends Disposable {
  /** The network that they are on. */
  readonly network: TestNetwork;
  /** The room that was hosted first. After a migration another one is the host. */
  readonly host: Room;
  /** The rooms that joined, in order. */
  readonly clients: readonly Room[];
  /** The host, then the clients. */
  readonly rooms: readonly Room[];
  /** A room's transport, to change its link, stall it or cut it off. */
  peerOf(room: Room): TestPeer;
  /** Runs every peer at 60 frames a second. `beforeFrame` is the place to give input. */
  run(seconds: number, beforeFrame?: (now: number) => void): void;
  /** Runs the game until a promise, such as a ticket's result, settles. */
  settle<T>(promise: PromiseLike<T>): Promise<T>;
  /** Has one more client join while the game runs, from a new peer or from the one given. */
  join(peer?: TestPeer): Promise<Room>;
  /** Stops giving a room frames, as a hidden tab does, or starts again. */
  hide(room: Room, hidden?: boolean): void;
  /** Has a room's machine die without a word. */
  crash(room: Room): void;
  /** Reloads a room's page, and joins again. */
  reload(room: Room): Promise<Room>;
  /** Closes every room. */
  close(): void;
}

/** Hosts a room on a new test network, and has its clients join. */
export async function createTestGame<Room extends TestRoom, Local = undefined>(
  options: TestGameOptions<Room, Local>,
): Promise<TestGame<Room>> {
  const passed = (value: unknown) => value, code = rule.optional(rule.callback());
  const { clients } = readOptions("createTestGame", {
    load: code,
    open: rule.callback(),
    unload: code,
    clients: rule.number({ min: 0, max: 31, integer: true, default: 1 }),
    link: passed,
    seed: passed,
    hostPeer: (value, key) => readPeerOptions(key, value, PERFECT),
  }, options);

  const network = createTestNetwork({ link: options.link, seed: options.seed });
  const rooms: Room[] = [], locals: Local[] = [];
  const peers = new Map<Room, TestPeer>(), withoutFrames = new Set<Room>();

  function frame(now: number): void {
    for (const room of rooms) if (!withoutFrames.has(room)) room.update(now);
  }

  /** Opens rooms side by side. They get no frames until all are in, so that no event is missed. */
  async function enter(transports: readonly TestPeer[], onFrame?: typeof frame): Promise<Room[]> {
    const loaded: Local[] = [];
    // Without `load`, `Local` is `undefined`.
    for (const _ of transports) loaded.push(await options.load?.() as Local);
    locals.push(...loaded);

    const opening = transports.map((transport, index) =>
      options.open({ transport, code: rooms[0]?.code ?? undefined }, loaded[index])
    );
    const opened = await network.settle(Promise.all(opening), onFrame);
    opened.forEach((room, index) => peers.set(room, transports[index]));
    rooms.push(...opened);
    return opened;
  }

  await enter([network.peer(options.hostPeer)]);
  await enter(Array.from({ length: clients }, () => network.peer()));

  const game: TestGame<Room> = {
    network,
    host: rooms[0],
    rooms,
    get clients() {
      return rooms.slice(1);
    },
    peerOf: (room) => peers.get(room)!,

    run(seconds, beforeFrame) {
      network.run(seconds, (now) => {
        beforeFrame?.(now);
        frame(now);
      });
    },
    settle: (promise) => network.settle(promise, frame),
    join: async (peer = network.peer()) => (await enter([peer], frame))[0],
    hide: (room, hidden = true) =>
      void (hidden ? withoutFrames.add(room) : withoutFrames.delete(room)),

    crash(room) {
      withoutFrames.add(room);
      game.peerOf(room).crash();
    },
    reload(room) {
      withoutFrames.add(room);
      return game.join(game.peerOf(room).reload());
    },

    close() {
      for (const room of rooms.toReversed()) room.close();
      for (const local of locals.splice(0)) options.unload?.(local);
    },
    [Symbol.dispose]: () => game.close(),
  };
  return game;
}
