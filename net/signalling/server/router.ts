import { Allowance } from "./allowance.ts";
import { Connection, type Outlet } from "./connection.ts";
import { LocalRoom } from "./local_room.ts";
import type { ServerContext } from "./context.ts";
import type { Frame } from "../protocol/socket.ts";

/** Addresses remembered at once. Past this the oldest idle ones get a fresh allowance. */
const MAX_IDLE_ADDRESSES = 100_000;

/** Where the owner of a socket reports what happens on it. */
export interface Inlet {
  receive(frame: Frame): void;
  closed(): void;
}

interface Caller {
  connections: number;
  tries: Allowance;
  lists: Allowance;
}

/**
 * A signalling server without its I/O: the real one and the test network both feed it sockets and
 * call `tick`.
 */
export class SignalRouter {
  readonly #context: ServerContext;
  readonly #connections = new Set<Connection>();
  readonly #rooms = new Map<string, LocalRoom>();
  readonly #callers = new Map<string, Caller>();

  constructor(context: ServerContext) {
    this.#context = context;
  }

  /** How many sockets this instance has, and how many rooms they are in. */
  get load(): { rooms: number; connections: number } {
    return { rooms: this.#rooms.size, connections: this.#connections.size };
  }

  /** The limit that one more socket from this address would break, if any. */
  limitReached(address: string): "connections" | "connectionsPerAddress" | undefined {
    const { limits } = this.#context;
    if (this.#connections.size >= limits.connections) return "connections";

    const open = this.#callers.get(address)?.connections ?? 0;
    return open >= limits.connectionsPerAddress ? "connectionsPerAddress" : undefined;
  }

  /** Takes on a socket. It counts against the limits until it is reported closed. */
  accept(address: string, outlet: Outlet): Inlet {
    const { limits, now } = this.#context;
    const caller = this.#callers.get(address) ??
      {
        connections: 0,
        tries: new Allowance(limits.joinsPerMinute / 60, 60),
        lists: new Allowance(limits.listsPerMinute / 60, 60),
      };
    this.#callers.set(address, caller);
    caller.connections++;

    const connection = new Connection(this.#context, outlet, {
      mayTry: () => caller.tries.spend(1, now()),
      mayList: () => caller.lists.spend(1, now()),
      room: (code) => this.#room(code),
    });
    this.#connections.add(connection);

    return {
      receive: (frame) => connection.receive(frame),
      closed: () => {
        connection.dismiss();
        if (this.#connections.delete(connection)) caller.connections--;
      },
    };
  }

  /** Does what is due. Call it at least four times a second. */
  tick(): void {
    const now = this.#context.now();
    for (const connection of this.#connections) connection.tick(now);
    for (const room of this.#rooms.values()) room.tick(now);

    for (const [address, { connections, tries, lists }] of this.#callers) {
      const isCrowded = this.#callers.size > this.#connections.size + MAX_IDLE_ADDRESSES;
      const isAsNew = tries.isFull(now) && lists.isFull(now);
      if (connections === 0 && (isCrowded || isAsNew)) this.#callers.delete(address);
    }
  }

  /** Closes every socket. Rooms do not end: their sessions look for a server again. */
  close(): void {
    for (const connection of this.#connections) connection.dismiss();
  }

  #room(code: string): LocalRoom {
    const room = this.#rooms.get(code) ??
      new LocalRoom(this.#context, code, () => this.#rooms.delete(code));
    this.#rooms.set(code, room);
    return room;
  }
}
