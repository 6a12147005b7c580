import { describe, type JoinFailure, RopekitError } from "../../../common/mod.ts";
import type { IceSettings, Linker } from "../../transport/linker.ts";
import type {
  Clock,
  PeerId,
  Session,
  SessionEvent,
  SessionOptions,
} from "../../transport/transport.ts";
import { Answers } from "./answers.ts";
import { needsServer, RelayCall } from "./calls.ts";
import { parseRoomCode } from "../protocol/codes.ts";
import type { Advert } from "../protocol/listing.ts";
import { type Credentials, readCredentials, writeCredentials } from "./credentials.ts";
import { Dialler } from "./dialler.ts";
import { Exchange, type RelayPolicy } from "./exchange.ts";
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
export const ENTRY_LIMIT = 5000;

export const SERVER_SILENT =
  "The signalling server did not answer. Check its address, that it is running, and that " +
  "it allows this page's origin.";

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
export type Intent = ({ kind: "host" } | { kind: "join"; code: string }) & SessionOptions;

/** Starts a session. It connects at its first `poll()`, and needs one about 60 times a second. */
export function openSession(parts: SessionParts, intent: Intent): Session {
  return new SignallingSession(parts, intent);
}

/** What this peer has said in the present epoch. It is said again on each new socket. */
interface Standing {
  members?: PeerId[];
  advert?: Advert | null;
  lost?: boolean;
  abstains?: boolean;
  resigned?: boolean;
}

class SignallingSession implements Session {
  readonly #clock: SessionParts["clock"];
  readonly #line: ServerLine;
  readonly #exchange: Exchange;
  readonly #answers: Answers;
  readonly #dialler: Dialler;
  readonly #events: SessionEvent[] = [];
  readonly #wantedCode: string | undefined;

  #entryDeadline: number | undefined;
  /** Those of the host that this page was before a reload. They get one try. */
  #formerHost: Credentials | undefined;
  #isReopening = false;
  #identity: { code: string; self: PeerId; secret: string } | undefined;
  #room: { epoch: number; host: PeerId } | undefined;
  #ticket: Ticket | undefined;
  /** The order of succession, if this peer has a part in it. */
  #members: readonly PeerId[] = [];
  #stance: Standing = {};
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
        const call = this.#exchange.calls.find(frame.peer, frame.link);
        if (call instanceof RelayCall) call.deliver(frame);
      },
      dropped: () => {
        this.#dialler.distrust();
        this.#exchange.calls.end(needsServer);
      },
    });

    this.#exchange = new Exchange(this.#line, {
      linker,
      relay,
      log: intent.log,
      self: () => this.#identity!.self,
      linked: (peer, link) => this.#events.push({ kind: "link", peer, link }),
    });
    this.#answers = new Answers(this.#exchange);
    this.#dialler = new Dialler(
      this.#exchange,
      (isHostSilent) => this.#events.push({ kind: "no-route", isHostSilent }),
    );

    this.#formerHost = readCredentials(intent.credentials);
    if (intent.kind === "host") return;

    this.#wantedCode = parseRoomCode(intent.code);
    if (this.#formerHost?.code !== this.#wantedCode) this.#formerHost = undefined;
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

  iceSettings(): IceSettings | undefined {
    return this.#exchange.iceSettings();
  }

  dial(): void {
    if (this.#isOver) return;
    if (!this.#room || !this.#identity) {
      throw new RopekitError("wrong-state", "A session cannot dial before it has entered a room.");
    }
    if (this.#isHost) return;

    const now = this.#clock.now();
    this.#dialler.dial(this.#room.host, now);
    this.#moveCallsOn(now);
  }

  setMembers(peers: readonly PeerId[]): void {
    const members = peers.slice(0, MAX_MEMBERS);
    if (this.#isHost && members.join() !== this.#stance.members?.join()) this.#say({ members });
  }

  advertise(advert: Advert | null): void {
    if (this.#isHost) this.#say({ advert });
  }

  isMember(): boolean {
    return this.#identity !== undefined && this.#members.includes(this.#identity.self);
  }

  reportHost(lost: boolean, abstains = false): void {
    const isNews = lost !== !!this.#stance.lost || abstains !== !!this.#stance.abstains;
    if (!this.#isHost && isNews) this.#say({ lost, abstains });
  }

  resign(): void {
    if (this.#isHost && !this.#stance.resigned) this.#say({ resigned: true });
  }

  credentials(): string | undefined {
    const identity = this.#identity, ticket = this.#ticket;
    return this.#isHost && identity && ticket
      ? writeCredentials({ ...identity, ticket })
      : undefined;
  }

  close(): void {
    // The server passes on the room of a host that has named nobody, as one that never heard of it.
    if (!this.#stance.resigned && !this.#stance.members) this.setMembers([]);
    this.#exchange.calls.end(() => true);
    this.#stop();
    this.#events.length = 0;
  }

  get #isHost(): boolean {
    return this.#room !== undefined && this.#room.host === this.#identity?.self;
  }

  get #isSuccessor(): boolean {
    return this.#identity !== undefined && this.#members[0] === this.#identity.self;
  }

  #work(now: number): void {
    this.#entryDeadline ??= now + ENTRY_LIMIT;
    this.#line.poll(now);
    if (this.#isOver) return;

    if (!this.#room && now >= this.#entryDeadline) {
      return this.#fail("server-unreachable", SERVER_SILENT);
    }

    this.#moveCallsOn(now);
  }

  #moveCallsOn(now: number): void {
    if (!this.#room) return;

    const successor = this.#isHost || this.#isSuccessor ? undefined : this.#members.at(0);
    this.#dialler.prepareFor(this.#room.host, successor, now);
    this.#dialler.poll(now);
    this.#answers.poll(now, this.#isHost);
    this.#exchange.calls.poll();
  }

  /** Whether this peer keeps a spare link for that one, in case it becomes the host. */
  #standsByFor(peer: PeerId): boolean {
    return this.#isSuccessor && this.#members.includes(peer);
  }

  #greeting(): Greeting {
    const version = SIGNALLING_VERSION;
    if (this.#room && this.#identity) {
      const { code, secret } = this.#identity;
      return { type: "resume", version, code, secret, ticket: this.#ticket };
    }

    const former = this.#formerHost;
    this.#formerHost = undefined;
    this.#isReopening = former !== undefined;
    if (former) {
      const { code, secret, ticket } = former;
      return { type: "resume", version, code, secret, ticket };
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
        this.#exchange.iceServers = message.servers;
        return;
      case "room":
        if (this.#isReopening && message.host !== this.#identity?.self) return this.#line.restart();
        this.#isReopening = false;
        return this.#hearRoom(message);
      case "refused":
        if (this.#isReopening) return this.#line.restart();
        return this.#fail(message.cause, message.message);
      case "away":
        this.#dialler.distrust(message.peer);
        return this.#exchange.calls.end((call) => call.peer === message.peer && needsServer(call));
      case "dial":
        return this.#hearDial(message);
      case "signal":
      case "accept":
      case "hang-up":
        return this.#exchange.calls.find(message.peer, message.link)?.hear(message);
    }
  }

  #hearDial(dial: ServerMessage & { type: "dial" }): void {
    const isSpare = dial.route === "direct" && this.#standsByFor(dial.peer);
    if (this.#isHost || isSpare) this.#answers.answer(dial, this.#clock.now());
  }

  #hearRoom({ epoch, host, ticket }: ServerMessage & { type: "room" }): void {
    const before = this.#room;
    if (!this.#identity || (before && epoch < before.epoch)) return;
    this.#ticket = ticket ?? this.#ticket;
    this.#members = ticket?.members ?? [];

    if (!before) {
      const { code, self } = this.#identity;
      this.#room = { epoch, host };
      this.#events.push({ kind: "entered", code, self, host, epoch });
    } else if (epoch > before.epoch) {
      this.#room = { epoch, host };
      this.#stance = {};
      this.#dialler.cancel();
      this.#events.push({ kind: "host-changed", host, epoch, members: this.#members });
    }
    if (!this.#isHost) this.#answers.cancel((peer) => this.#standsByFor(peer));

    if (this.#line.ready) return;
    this.#line.seated();
    this.#say(this.#stance);
  }

  /** Sends at once, not at the next poll: a page that resigns as it unloads gets no next poll. */
  #say(change: Standing): void {
    if (!this.#room) return;
    const { epoch } = this.#room;
    const { members, advert, lost, abstains, resigned } = change;
    Object.assign(this.#stance, change);

    if (members) this.#line.send({ type: "members", epoch, members });
    if (advert !== undefined) {
      this.#line.send({ type: "advertise", epoch, advert: advert ?? undefined });
    }
    if (lost !== undefined) this.#line.send({ type: "report", epoch, lost, abstains });
    if (resigned) this.#line.send({ type: "resign", epoch });
  }

  #fail(cause: JoinFailure, message: string): void {
    // Direct links stay until `close()`: the host's last words may still be on their way.
    this.#exchange.calls.end(needsServer);
    this.#stop();
    this.#events.push({ kind: "failed", cause, message });
  }

  #stop(): void {
    this.#dialler.cancel();
    this.#dialler.distrust();
    this.#answers.cancel();
    this.#line.close();
    this.#isOver = true;
  }
}
