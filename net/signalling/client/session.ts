import { describe, type JoinFailure, RopekitError } from "../../../common/mod.ts";
import type { IceServer, Linker } from "../../transport/linker.ts";
import type { Clock, PeerId, Session, SessionEvent } from "../../transport/transport.ts";
import { Answers } from "./answers.ts";
import { Calls, type Exchange, needsServer, RelayCall, type RelayPolicy } from "./calls.ts";
import { parseRoomCode } from "../protocol/codes.ts";
import { Dial, type Route } from "./dial.ts";
import {
  type Greeting,
  MAX_MEMBERS,
  type ServerMessage,
  SIGNALLING_VERSION,
  type Ticket,
} from "../protocol/messages.ts";
import { ServerLine } from "./server_line.ts";
import type { Socket } from "../protocol/socket.ts";

export type { RelayPolicy };

/** Milliseconds that a session tries to get into its room. */
const ENTRY_LIMIT = 5000;

/** What a session is made of. It does no I/O and keeps no timer of its own. */
export interface SessionParts {
  /** Opens a fresh socket to the server. It must not throw. */
  connect(): Socket;
  /** Makes direct links. Without one, only the relay is used. */
  linker?: Linker;
  /** The only source of time. */
  clock: Pick<Clock, "now">;
  /** When to use the relay. Default `"fallback"`. */
  relay?: RelayPolicy;
  /** In [0, 1), to spread out retries. Default `Math.random`. */
  random?: () => number;
}

/** To open a room, or to enter the one with this code, as a person typed or pasted it. */
export type Intent = { kind: "host" } | { kind: "join"; code: string };

/** Starts a session. It connects at its first `poll()`, and needs one about 60 times a second. */
export function openSession(parts: SessionParts, intent: Intent): Session {
  return new SignallingSession(parts, intent);
}

/** What this peer has said in the present epoch. It is said again on each new socket. */
interface Standing {
  members?: PeerId[];
  lost?: boolean;
  resigned?: boolean;
}

class SignallingSession implements Session {
  readonly #clock: SessionParts["clock"];
  readonly #line: ServerLine;
  readonly #exchange: Exchange;
  readonly #answers: Answers;
  readonly #calls = new Calls();
  readonly #events: SessionEvent[] = [];
  readonly #wantedCode: string | undefined;

  #entryDeadline: number | undefined;
  #identity: { code: string; self: PeerId; secret: string } | undefined;
  #room: { epoch: number; host: PeerId } | undefined;
  #ticket: Ticket | undefined;
  #iceServers: readonly IceServer[] = [];
  #stance: Standing = {};
  #dial: Dial | undefined;
  #dialled = 0;
  /** The route that this peer's last dial came to. */
  #lastRoute: Route = "direct";
  #isOver = false;

  constructor(parts: SessionParts, intent: Intent) {
    const { linker, relay = "fallback" } = parts;
    this.#clock = parts.clock;

    this.#line = new ServerLine({
      connect: () => parts.connect(),
      random: parts.random ?? Math.random,
      greeting: () => this.#greeting(),
      heard: (message) => this.#hear(message),
      relayed: (frame) => {
        const call = this.#calls.find(frame.peer, frame.link);
        if (call instanceof RelayCall) call.deliver(frame);
      },
      dropped: () => {
        this.#dial?.interrupt();
        this.#calls.end(needsServer);
      },
    });

    this.#exchange = {
      line: this.#line,
      calls: this.#calls,
      allows: (route) => route === "relay" ? relay !== "never" : relay !== "always",
      begin: (side) => linker?.begin(side, this.#iceServers),
      opened: (call, link) => {
        if (!this.#isHost) this.#lastRoute = call instanceof RelayCall ? "relay" : "direct";
        this.#calls.end((other) => other.peer === call.peer && other !== call);
        this.#events.push({ kind: "link", peer: call.peer, link });
      },
    };
    this.#answers = new Answers(this.#exchange);

    if (intent.kind === "host") return;
    this.#wantedCode = parseRoomCode(intent.code);
    if (this.#wantedCode) return;
    this.#fail("no-such-room", `${describe(intent.code)} is not a room code or an invite link.`);
  }

  poll(): SessionEvent | undefined {
    if (this.#events.length === 0 && !this.#isOver) this.#work(this.#clock.now());
    return this.#events.shift();
  }

  reachesServer(): boolean {
    return this.#line.isReachable;
  }

  dial(): void {
    if (this.#isOver) return;
    if (!this.#room || !this.#identity) {
      throw new RopekitError("wrong-state", "A session cannot dial before it has entered a room.");
    }
    if (this.#isHost) return;

    // Two peers may call each other in different epochs, so each has its own half of the numbers.
    const half = this.#identity.self < this.#room.host ? 0 : 1;
    const nextNumber = () => 2 * this.#dialled++ + half;

    // What barred a direct link before most likely still does, and the game is waiting.
    const first = this.#lastRoute;

    this.#dial?.cancel();
    this.#dial = new Dial(this.#exchange, this.#room.host, first, nextNumber, this.#clock.now());
    this.#pollDial(this.#clock.now());
    this.#calls.poll();
  }

  setMembers(peers: readonly PeerId[]): void {
    const members = peers.slice(0, MAX_MEMBERS);
    if (this.#isHost && members.join() !== this.#stance.members?.join()) this.#say({ members });
  }

  reportHost(lost: boolean): void {
    if (!this.#isHost && lost !== (this.#stance.lost ?? false)) this.#say({ lost });
  }

  resign(): void {
    if (this.#isHost && !this.#stance.resigned) this.#say({ resigned: true });
  }

  close(): void {
    this.#calls.end(() => true);
    this.#stop();
    this.#events.length = 0;
  }

  get #isHost(): boolean {
    return this.#room !== undefined && this.#room.host === this.#identity?.self;
  }

  #work(now: number): void {
    this.#entryDeadline ??= now + ENTRY_LIMIT;
    this.#line.poll(now);
    if (this.#isOver) return;

    if (!this.#room && now >= this.#entryDeadline) {
      return this.#fail(
        "server-unreachable",
        "The signalling server did not answer. Check its address, that it is running, and that " +
          "it allows this page's origin.",
      );
    }

    this.#pollDial(now);
    this.#answers.poll(now);
    this.#calls.poll();
  }

  #pollDial(now: number): void {
    const result = this.#dial?.poll(now);
    if (result === "no-route") this.#events.push({ kind: "no-route" });
    if (result !== "searching") this.#dial = undefined;
  }

  #greeting(): Greeting {
    const version = SIGNALLING_VERSION;
    if (this.#room && this.#identity) {
      const { code, secret } = this.#identity;
      return { type: "resume", version, code, secret, ticket: this.#ticket };
    }
    const code = this.#wantedCode;
    return code ? { type: "join", version, code } : { type: "host", version };
  }

  #hear(message: ServerMessage): void {
    switch (message.type) {
      case "welcome":
        if (!this.#room) this.#identity = message;
        return;
      case "ice":
        this.#iceServers = message.servers;
        return;
      case "room":
        return this.#hearRoom(message);
      case "refused":
        return this.#fail(message.cause, message.message);
      case "away":
        if (message.peer === this.#room?.host) this.#dial?.interrupt();
        return this.#calls.end((call) => call.peer === message.peer && needsServer(call));
      case "dial":
        if (this.#isHost) this.#answers.answer(message, this.#clock.now());
        return;
      case "signal":
      case "accept":
      case "hang-up":
        return this.#calls.find(message.peer, message.link)?.hear(message);
    }
  }

  #hearRoom({ epoch, host, ticket }: ServerMessage & { type: "room" }): void {
    const before = this.#room;
    if (!this.#identity || (before && epoch < before.epoch)) return;
    this.#ticket = ticket ?? this.#ticket;

    if (!before) {
      const { code, self } = this.#identity;
      this.#room = { epoch, host };
      this.#events.push({ kind: "entered", code, self, host, epoch });
    } else if (epoch > before.epoch) {
      this.#room = { epoch, host };
      this.#stance = {};
      this.#cancelUnfinishedCalls();
      this.#events.push({ kind: "host-changed", host, epoch });
    }

    if (this.#line.ready) return;
    this.#line.seated();
    this.#say(this.#stance);
  }

  /** Sends at once, not at the next poll: a page that resigns as it unloads gets no next poll. */
  #say(change: Standing): void {
    if (!this.#room) return;
    const { epoch } = this.#room;
    const { members, lost, resigned } = change;
    Object.assign(this.#stance, change);

    if (members) this.#line.send({ type: "members", epoch, members });
    if (lost !== undefined) this.#line.send({ type: "report", epoch, lost });
    if (resigned) this.#line.send({ type: "resign", epoch });
  }

  #fail(cause: JoinFailure, message: string): void {
    // Direct links stay until `close()`: the host's last words may still be on their way.
    this.#calls.end(needsServer);
    this.#stop();
    this.#events.push({ kind: "failed", cause, message });
  }

  #stop(): void {
    this.#cancelUnfinishedCalls();
    this.#line.close();
    this.#isOver = true;
  }

  #cancelUnfinishedCalls(): void {
    this.#dial?.cancel();
    this.#dial = undefined;
    this.#answers.cancel();
  }
}
