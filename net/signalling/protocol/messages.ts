// The JSON messages between a session and the server, and their checks. Unknown keys are dropped,
// so that either side can gain a field without breaking the other.

import { invalid, type Rule, rule, type Rules } from "../../../common/mod.ts";
import type { IceServer } from "../../transport/linker.ts";
import type { PeerId } from "../../transport/transport.ts";
import { CODE_PATTERN } from "./codes.ts";
import { type Advert, listedData, listedName, type ListedRoom, PAGE_SIZE } from "./listing.ts";

/** Raised when a session and a server of different versions could not work together. */
export const SIGNALLING_VERSION = 1;

/** The longest list of members that a host may set. */
export const MAX_MEMBERS = 64;

/** The longest signal, in characters. A session description for data channels is under 2,000. */
export const MAX_SIGNAL_LENGTH = 12_000;

/** The longest text that either side will parse, in characters. */
export const MAX_TEXT_LENGTH = 64 * 1024;

/** A peer id: 96 bits in base64url. */
export const PEER_PATTERN = /^[\w-]{16}$/;

/** The server's sealed record of a room, from which a member can rebuild it after a restart. */
export interface Ticket {
  key: string;
  epoch: number;
  host: PeerId;
  members: PeerId[];
  /** Milliseconds on the server's clock. */
  issuedAt: number;
  seal: string;
}

/** What one session says to another. `peer` is the receiver going up, and the sender coming down. */
export type CallMessage =
  | { type: "dial"; peer: PeerId; link: number; route: "direct" | "relay" }
  | { type: "signal"; peer: PeerId; link: number; signal: string }
  | { type: "accept"; peer: PeerId; link: number }
  | { type: "hang-up"; peer: PeerId; link: number };

/** The first message on a socket. */
export type Greeting =
  | { type: "host"; version: number }
  | { type: "join"; version: number; code: string }
  | { type: "resume"; version: number; code: string; secret: string; ticket: Ticket | undefined };

/** Takes a greeting's place on a socket that only reads the room list. */
export interface ListQuery {
  type: "list";
  version: number;
  game: string;
  after: string | undefined;
  limit: number;
}

/** The server's answer to that. */
export type ListAnswer = { type: "rooms"; rooms: ListedRoom[] } | Refusal;

/** What a session sends. */
export type ClientMessage =
  | Greeting
  | ListQuery
  | CallMessage
  | { type: "members"; epoch: number; members: PeerId[] }
  | { type: "report"; epoch: number; lost: boolean; abstains?: boolean }
  | { type: "advertise"; epoch: number; advert: Advert | undefined }
  | { type: "resign"; epoch: number }
  | { type: "leave" }
  | { type: "ping" };

const REFUSAL_CAUSES = ["no-such-room", "room-full", "refused", "version-mismatch"] as const;

/** A final no. */
export interface Refusal {
  type: "refused";
  cause: typeof REFUSAL_CAUSES[number];
  message: string;
}

/** What the server sends. */
export type ServerMessage =
  | CallMessage
  | Refusal
  | { type: "welcome"; code: string; self: PeerId; secret: string }
  | { type: "room"; epoch: number; host: PeerId; ticket: Ticket | undefined }
  | { type: "ice"; servers: IceServer[] }
  | { type: "away"; peer: PeerId }
  | { type: "pong" };

type Shapes<Message extends { type: string }> = {
  [Type in Message["type"]]: Rule<Omit<Extract<Message, { type: Type }>, "type">>;
};

function matching(pattern: RegExp): Rule<string> {
  return (value, key) => {
    if (typeof value === "string" && pattern.test(value)) return value;
    throw invalid(key, `text like ${pattern}`, value);
  };
}

function fields<T>(rules: Rules<T>): Rule<T> {
  return (value, key) => {
    if (typeof value !== "object" || value === null) throw invalid(key, "an object", value);
    const checked = {} as T;
    for (const name in rules) checked[name] = rules[name](Reflect.get(value, name), name);
    return checked;
  };
}

const counter = rule.number({ min: 0, max: 2 ** 32 - 1, integer: true });
const time = rule.number({ min: 0, max: Number.MAX_SAFE_INTEGER });
const peer = matching(PEER_PATTERN);
export const roomCode = matching(CODE_PATTERN);
const token = matching(/^[\w-]{24}$/);
const members = rule.list(peer, { max: MAX_MEMBERS });
const ticket = rule.optional(
  fields<Ticket>({ key: token, epoch: counter, host: peer, members, issuedAt: time, seal: token }),
);

const iceText = rule.text({ max: 512 });
const iceServer = fields<IceServer>({
  urls: rule.list(iceText, { min: 1, max: 16 }),
  username: rule.optional(iceText),
  credential: rule.optional(iceText),
});

const CALL_SHAPES: Shapes<CallMessage> = {
  "dial": fields({ peer, link: counter, route: rule.choice(["direct", "relay"]) }),
  "signal": fields({ peer, link: counter, signal: rule.text({ max: MAX_SIGNAL_LENGTH }) }),
  "accept": fields({ peer, link: counter }),
  "hang-up": fields({ peer, link: counter }),
};

function listedFields(): Rules<Omit<ListedRoom, "code">> {
  const count = rule.number({ min: 0, max: MAX_MEMBERS, integer: true });
  return { name: listedName, data: listedData, players: count, maxPlayers: count };
}

// Behind a pure call, so that a game's bundle, which reads no session's messages, leaves them out.
function clientShapes(): Shapes<ClientMessage> {
  const game = rule.text({ min: 1, max: 200 });
  const limit = rule.number({ min: 1, max: PAGE_SIZE, integer: true });
  return {
    ...CALL_SHAPES,
    host: fields({ version: counter }),
    join: fields({ version: counter, code: roomCode }),
    resume: fields({ version: counter, code: roomCode, secret: token, ticket }),
    members: fields({ epoch: counter, members }),
    report: fields({
      epoch: counter,
      lost: rule.boolean(),
      abstains: rule.optional(rule.boolean()),
    }),
    list: fields({ version: counter, game, after: rule.optional(roomCode), limit }),
    advertise: fields({
      epoch: counter,
      advert: rule.optional(fields<Advert>({ ...listedFields(), game })),
    }),
    resign: fields({ epoch: counter }),
    leave: fields({}),
    ping: fields({}),
  };
}

const CLIENT_SHAPES = /* @__PURE__ */ clientShapes();

const SERVER_SHAPES: Shapes<ServerMessage> = {
  ...CALL_SHAPES,
  refused: fields({ cause: rule.choice(REFUSAL_CAUSES), message: rule.text({ max: 300 }) }),
  welcome: fields({ code: roomCode, self: peer, secret: token }),
  room: fields({ epoch: counter, host: peer, ticket }),
  ice: fields({ servers: rule.list(iceServer, { max: 8 }) }),
  away: fields({ peer }),
  pong: fields({}),
};

/**
 * The message in a session's text, or `undefined` if it is not one. Text that names another version
 * is `"other-version"`, whatever else it holds.
 */
export function readClientMessage(text: string): ClientMessage | "other-version" | undefined {
  const value = parseObject(text);
  if (value && "version" in value && value.version !== SIGNALLING_VERSION) return "other-version";
  return check<ClientMessage>(CLIENT_SHAPES, value);
}

/** The message in the server's text, or `undefined` if it is not one. */
export function readServerMessage(text: string): ServerMessage | undefined {
  return check<ServerMessage>(SERVER_SHAPES, parseObject(text));
}

/** The answer in the server's text, or `undefined` if it is not one. */
export function readListAnswer(text: string): ListAnswer | undefined {
  const room = fields<ListedRoom>({ code: roomCode, ...listedFields() });
  const shapes: Shapes<ListAnswer> = {
    rooms: fields({ rooms: rule.list(room, { max: PAGE_SIZE }) }),
    refused: SERVER_SHAPES.refused,
  };
  return check<ListAnswer>(shapes, parseObject(text));
}

/** A final no, with a message that is fit to show to a player. */
export function refusal(cause: Refusal["cause"], message: string): Refusal {
  return { type: "refused", cause, message };
}

function parseObject(text: string): object | undefined {
  if (text.length > MAX_TEXT_LENGTH) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

function check<Message>(
  shapes: Readonly<Record<string, Rule<object>>>,
  value: object | undefined,
): Message | undefined {
  const type = value && "type" in value ? value.type : undefined;
  if (typeof type !== "string" || !Object.hasOwn(shapes, type)) return undefined;
  try {
    // `Shapes` ties each type to the rule for its own fields.
    return { type, ...shapes[type](value, type) } as Message;
  } catch {
    return undefined;
  }
}
