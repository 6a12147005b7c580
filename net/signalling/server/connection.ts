import type { PeerId } from "../../transport/transport.ts";
import { Allowance } from "./allowance.ts";
import type { LocalRoom, Occupant } from "./local_room.ts";
import {
  type CallMessage,
  type ClientMessage,
  type Greeting,
  type ListAnswer,
  type ListQuery,
  readClientMessage,
  type Refusal,
  refusal,
  type ServerMessage,
  SIGNALLING_VERSION,
} from "../protocol/messages.ts";
import type { ServerContext } from "./context.ts";
import {
  BACKED_UP_BYTES,
  isUnreliable,
  readRelayFrame,
  writeRelayFrame,
} from "../protocol/relay_frame.ts";
import type { Entry } from "./room_rules.ts";
import { type Frame, frameSize, type Socket } from "../protocol/socket.ts";

// All in milliseconds.

/** Three missed heartbeats. It is below the 3 s after which members report a silent host. */
const QUIET_AFTER = 2500;
const GREETING_LIMIT = 5000;
const SILENCE_LIMIT = 30_000;
const ICE_INTERVAL = 120_000;

/** Each rate may be exceeded by this many seconds' worth at once. */
const BURST_SECONDS = 8;

/** Charged for each forwarded frame, so that the byte rates also bound the number of frames. */
const FRAME_COST_BYTES = 64;

/** A message that changes the room reaches all its sockets, so it counts as this many. */
const ROOM_MESSAGE_COST = 10;

/** Each dial costs the host a peer connection. */
const DIALS_PER_SECOND = 2;

/** The server's end of a socket. */
export type Outlet = Pick<Socket, "send" | "close" | "buffered">;

/** What a connection needs from its signal router. */
export interface Reception {
  /** Counts one try at entering a room from this address, and says whether it is allowed. */
  mayTry(): boolean;
  /** The same for one page of the room list. */
  mayList(): boolean;
  room(code: string): LocalRoom;
}

/** One socket on the server: it checks and meters all that arrives, and passes it to the room. */
export class Connection implements Occupant {
  readonly connection: string;
  peer: PeerId = "";

  readonly #context: ServerContext;
  readonly #outlet: Outlet;
  readonly #reception: Reception;
  readonly #allowances: Record<"messages" | "dials" | "hostBytes" | "clientBytes", Allowance>;
  readonly #openedAt: number;
  #stage: "new" | "listing" | "entering" | "seated" | "closed" = "new";
  #room: LocalRoom | undefined;
  #secret = "";
  #heardAt: number;
  #iceSentAt = 0;
  #isQuiet = false;

  constructor(context: ServerContext, outlet: Outlet, reception: Reception) {
    const { limits } = context;
    this.connection = context.tokens.token();
    this.#context = context;
    this.#outlet = outlet;
    this.#reception = reception;
    this.#openedAt = this.#heardAt = context.now();
    this.#allowances = {
      messages: new Allowance(limits.messagesPerSecond, BURST_SECONDS),
      dials: new Allowance(DIALS_PER_SECOND, BURST_SECONDS),
      hostBytes: new Allowance(limits.hostBytesPerSecond, BURST_SECONDS),
      clientBytes: new Allowance(limits.clientBytesPerSecond, BURST_SECONDS),
    };
  }

  /** Takes in one untrusted frame. */
  receive(frame: Frame): void {
    if (this.#stage === "closed") return;
    if (frameSize(frame) > this.#context.limits.messageBytes) return this.#cutOff("messageBytes");

    this.#heardAt = this.#context.now();
    this.#setQuiet(false);
    if (typeof frame === "string") this.#receiveText(frame);
    else this.#relay(frame);
  }

  /** Does what is due by now. */
  tick(now: number): void {
    if (this.#stage === "closed") return;

    if (this.#outlet.buffered > this.#context.limits.backlogBytes) this.#cutOff("backlogBytes");
    else if (now - this.#heardAt > SILENCE_LIMIT) this.dismiss();
    else if (this.#stage !== "seated" && now - this.#openedAt > GREETING_LIMIT) this.dismiss();
    if (this.#stage !== "seated") return;

    if (now - this.#heardAt > QUIET_AFTER) this.#setQuiet(true);
    if (now - this.#iceSentAt > ICE_INTERVAL) this.#sendIceServers();
  }

  show(view: ServerMessage & { type: "room" }): void {
    if (this.#stage === "entering" && this.#room) {
      this.#stage = "seated";
      this.#context.log("entered", { room: this.#room.code, peer: this.peer, host: view.host });
      this.#send({ type: "welcome", code: this.#room.code, self: this.peer, secret: this.#secret });
      this.#sendIceServers();
    }
    this.#send(view);
  }

  deliver(frame: Frame): void {
    const isDroppable = typeof frame !== "string" && isUnreliable(frame);
    if (isDroppable && this.#outlet.buffered > BACKED_UP_BYTES) return;
    if (this.#stage !== "closed") this.#outlet.send(frame);
  }

  dismiss(refusal?: Refusal): void {
    if (refusal && this.#stage === "entering") {
      this.#context.log("refused", { cause: refusal.cause });
    }
    if (refusal) this.#send(refusal);
    this.#close("disconnect");
  }

  #receiveText(text: string): void {
    const message = readClientMessage(text);
    if (message === undefined) return this.#cutOff("malformed");
    if (message === "other-version") {
      const why = `The server speaks version ${SIGNALLING_VERSION} of the signalling protocol, ` +
        "and this game speaks another.";
      return this.dismiss(refusal("version-mismatch", why));
    }

    const cost = "epoch" in message ? ROOM_MESSAGE_COST : 1;
    if (this.#allowances.messages.spend(cost, this.#heardAt)) this.#obey(message);
    else this.#cutOff("messagesPerSecond");
  }

  #obey(message: ClientMessage): void {
    if (message.type === "ping") return this.#send({ type: "pong" });
    if (message.type === "leave") return this.#close("leave");

    const isGreeting = "version" in message;
    if (isGreeting && this.#stage === "new") {
      return message.type === "list" ? this.#list(message) : this.#greet(message);
    }
    if (isGreeting || this.#stage !== "seated" || !this.#room) return this.#cutOff("out of turn");

    if ("epoch" in message) this.#room.act(this, message);
    else this.#forward(this.#room, message);
  }

  #list(query: ListQuery): void {
    const { store, log } = this.#context;
    if (!this.#reception.mayList()) {
      log("limit", { limit: "listsPerMinute" });
      const why = "This address has asked for the room list too often. Wait a minute.";
      return this.dismiss(refusal("refused", why));
    }

    this.#stage = "listing";
    store.list(query, (rooms) => {
      if (rooms) this.#send({ type: "rooms", rooms });
      this.dismiss();
    });
  }

  #greet(greeting: Greeting): void {
    const { tokens, log } = this.#context;
    if (!this.#reception.mayTry()) {
      log("limit", { limit: "joinsPerMinute" });
      // A game in progress must not end because its neighbours are guessing codes.
      if (greeting.type === "resume") return this.dismiss();
      return this.dismiss(refusal("refused", "Too many tries from this address. Wait a minute."));
    }

    this.#secret = greeting.type === "resume" ? greeting.secret : tokens.token();
    this.peer = tokens.peerOf(this.#secret);

    const { code, entry } = this.#entryFor(greeting);
    this.#stage = "entering";
    this.#room = this.#reception.room(code);
    this.#room.enter(this, entry);
  }

  #entryFor(greeting: Greeting): { code: string; entry: Entry } {
    const { tokens } = this.#context;
    if (greeting.type === "host") {
      const key = tokens.token();
      return { code: tokens.codeOf(key), entry: { type: "open", key } };
    }

    const { code } = greeting;
    if (greeting.type === "join") return { code, entry: { type: "join" } };

    const { ticket } = greeting;
    const isValid = ticket && tokens.honours(ticket, code, this.#heardAt);
    return { code, entry: { type: "resume", ticket: isValid ? ticket : undefined } };
  }

  #forward(room: LocalRoom, message: CallMessage): void {
    const { peer, link } = message;
    if (message.type === "dial" && !this.#allowances.dials.spend(1, this.#heardAt)) {
      return this.#send({ type: "hang-up", peer, link });
    }

    const text = JSON.stringify({ ...message, peer: this.peer });
    if (!this.#spendBytes(text, 0)) return this.#cutOff(this.#byteLimit);
    if (!room.forward(peer, text) && message.type === "dial") this.#send({ type: "away", peer });
  }

  #relay(bytes: Uint8Array): void {
    const frame = readRelayFrame(bytes);
    if (!frame) return this.#cutOff("malformed");
    if (this.#stage !== "seated") return this.#cutOff("out of turn");

    // Motion stops at half the allowance, so that it never costs a link its reliable channel.
    if (this.#spendBytes(bytes, frame.channel === "unreliable" ? 0.5 : 0)) {
      this.#room?.forward(frame.peer, writeRelayFrame({ ...frame, peer: this.peer }));
    } else if (frame.channel === "reliable") {
      this.#cutOff(this.#byteLimit);
    }
  }

  get #byteLimit(): string {
    return this.#room?.host === this.peer ? "hostBytesPerSecond" : "clientBytesPerSecond";
  }

  #spendBytes(frame: Frame, reserve: number): boolean {
    const { hostBytes, clientBytes } = this.#allowances;
    const allowance = this.#room?.host === this.peer ? hostBytes : clientBytes;
    return allowance.spend(frameSize(frame) + FRAME_COST_BYTES, this.#heardAt, reserve);
  }

  #setQuiet(quiet: boolean): void {
    if (quiet === this.#isQuiet) return;
    this.#isQuiet = quiet;
    this.#room?.act(this, { type: "quiet", quiet });
  }

  #sendIceServers(): void {
    this.#iceSentAt = this.#context.now();
    this.#send({ type: "ice", servers: this.#context.iceServers(this.peer) });
  }

  #send(message: ServerMessage | ListAnswer): void {
    this.deliver(JSON.stringify(message));
  }

  #cutOff(limit: string): void {
    this.#context.log("limit", { limit, peer: this.peer });
    this.dismiss();
  }

  #close(how: "leave" | "disconnect"): void {
    if (this.#stage === "closed") return;
    if (this.#stage === "seated" && this.#room) {
      const event = how === "leave" ? "left" : "disconnected";
      this.#context.log(event, { room: this.#room.code, peer: this.peer });
    }

    this.#stage = "closed";
    this.#outlet.close();
    this.#room?.remove(this, how);
  }
}
