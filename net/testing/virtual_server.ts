import { readOptions } from "../../common/mod.ts";
import { LIMIT_RULES } from "../signalling/server/limits.ts";
import { Tokens } from "../signalling/server/tokens.ts";
import { MemoryStore } from "../signalling/server/room_store.ts";
import { type Frame, frameSize, type Socket } from "../signalling/protocol/socket.ts";
import { type Inlet, SignalRouter } from "../signalling/server/router.ts";
import type { Carrier, Ether, Machine } from "./machine.ts";
import { Wire } from "./wire.ts";

/** The signalling server of a test network. It runs the same rules as the real one. */
export interface TestServer {
  /** Closes every socket, forgets every room, and refuses new sockets. */
  stop(): void;
  /** Starts it again, with no memory of any room. */
  start(): void;
}

const OPEN = Symbol("open");
const CLOSE = Symbol("close");

type Segment = Frame | typeof OPEN | typeof CLOSE;

/** Milliseconds for which a closed socket goes on trying to deliver what it holds. */
const LINGER = 30_000;

/** The real signal router, behind sockets that cross the test network. */
export class VirtualServer implements TestServer {
  readonly #ether: Ether;
  readonly #tokens: Tokens;
  #signalRouter: SignalRouter | undefined;

  constructor(ether: Ether) {
    const random = ether.newRandom();
    const randomBytes = (length: number) => Uint8Array.from({ length }, () => 256 * random());
    this.#ether = ether;
    this.#tokens = new Tokens("test network", randomBytes);
    this.start();
  }

  start(): void {
    const now = () => this.#ether.now;
    const limits = readOptions("limits", LIMIT_RULES);
    this.#signalRouter ??= new SignalRouter({
      store: new MemoryStore(limits.rooms, now),
      tokens: this.#tokens,
      limits,
      now,
      iceServers: () => [],
      log: () => {},
    });
  }

  stop(): void {
    this.#signalRouter?.close();
    this.#signalRouter = undefined;
  }

  tick(): void {
    this.#signalRouter?.tick();
  }

  /** Opens a socket from a machine. */
  connect(machine: Machine, address: string): Socket {
    const socket = new VirtualSocket(this.#ether, machine, address, () => this.#signalRouter);
    this.#ether.carriers.add(socket);
    return socket;
  }
}

class VirtualSocket implements Socket, Carrier {
  state: Socket["state"] = "connecting";

  readonly #ether: Ether;
  readonly #address: string;
  readonly #signalRouter: () => SignalRouter | undefined;
  readonly #up: Wire<Segment>;
  readonly #down: Wire<Segment>;
  readonly #arrived: Frame[] = [];
  #connection: Inlet | undefined;
  #closedAt = Infinity;

  constructor(
    ether: Ether,
    machine: Machine,
    address: string,
    signalRouter: () => SignalRouter | undefined,
  ) {
    this.#ether = ether;
    this.#address = address;
    this.#signalRouter = signalRouter;
    this.#up = new Wire(machine.serverPath("up"));
    this.#down = new Wire(machine.serverPath("down"));
    this.#up.send("reliable", OPEN, 0);
  }

  get buffered(): number {
    return this.#up.buffered("reliable");
  }

  send(frame: Frame): void {
    if (this.state === "open") this.#up.send("reliable", frame, frameSize(frame));
  }

  receive(): Frame | undefined {
    return this.#arrived.shift();
  }

  close(): void {
    if (this.state === "closed") return;
    this.state = "closed";
    this.#closedAt = this.#ether.now;
    this.#up.send("reliable", CLOSE, 0);
  }

  advance(): boolean {
    this.#up.deliver((_, segment) => {
      if (segment === OPEN) this.#accept();
      else if (segment === CLOSE) this.#connection?.closed();
      else this.#connection?.receive(segment);
    });

    this.#down.deliver((_, segment) => {
      if (this.state === "closed") return;
      if (segment === OPEN) this.state = "open";
      else if (segment === CLOSE) this.close();
      else this.#arrived.push(segment);
    });

    const isLingering = !this.#up.idle && this.#ether.now < this.#closedAt + LINGER;
    if (this.state !== "closed" || isLingering) return true;
    this.#connection?.closed();
    return false;
  }

  #accept(): void {
    const down = this.#down;
    const signalRouter = this.#signalRouter();
    if (!signalRouter || signalRouter.limitReached(this.#address)) {
      return down.send("reliable", CLOSE, 0);
    }

    down.send("reliable", OPEN, 0);
    this.#connection = signalRouter.accept(this.#address, {
      send: (frame) => down.send("reliable", frame, frameSize(frame)),
      close: () => down.send("reliable", CLOSE, 0),
      get buffered() {
        return down.buffered("reliable");
      },
    });
  }
}
