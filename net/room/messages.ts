// The messages of the reliable channel, as CBOR maps told apart by `kind`.

import {
  invalid,
  readOptions,
  RopekitError,
  type Rule,
  rule,
  type Rules,
} from "../../common/mod.ts";
import { MAX_SERIAL } from "../input/frame.ts";
import { REMEMBERED_VERDICTS } from "../input/request_results.ts";
import type { Verdict } from "../input/outbox.ts";
import { MAX_ID } from "../state/replica.ts";
import { decodeCbor } from "../wire/cbor.ts";
import { Malformed } from "../wire/malformed.ts";
import type { Transaction } from "../wire/packets.ts";
import { type FeatureManifest, type Manifest, PROTOCOL_VERSION } from "./manifest.ts";

/** The largest message that each side accepts, in bytes. */
export const MAX_FROM_CLIENT = 256 * 1024;
export const MAX_FROM_HOST = 32 * 1024 * 1024;

export interface Hello {
  kind: "hello";
  protocol: number;
  manifest: Manifest;
  profile: unknown;
  /** From an earlier welcome to this room. */
  secret: string | null;
  /** The player that this page has been playing as. */
  player?: number;
  /**
   * `new` has no claim. `resume` is the same page on a fresh link. `reload` is a page whose
   * predecessor unloaded. `copy` found a secret that another page may still be using.
   */
  claim: "new" | "resume" | "reload" | "copy";
  /** The number of the first input frame that it will send. */
  frame: number;
}

export type ClientMessage =
  | Hello
  /** A hello in another version of the protocol, of which nothing more can be read. */
  | { kind: "foreign"; protocol: number }
  /** `away` keeps the player's place. */
  | { kind: "bye"; reason: "left" | "away" };

export interface Welcome {
  kind: "welcome";
  player: number;
  secret: string;
  epoch: number;
  verdicts: readonly Verdict[];
  snapshot: Uint8Array;
}

export interface Refusal {
  kind: "refusal";
  cause: "room-full" | "refused" | "version-mismatch";
  message: string;
}

export type Farewell = "removed" | "replaced" | "host-left" | "handover";

export type HostMessage =
  | Welcome
  | Refusal
  /** Transactions that are too much for a packet. `last` is the number of the last. */
  | { kind: "backlog"; last: number; transactions: readonly Transaction[] }
  | { kind: "bye"; reason: Farewell };

const whole = (max: number) => rule.number({ min: 0, max, integer: true });
const secret = rule.text({ max: 64 });

const bytes: Rule<Uint8Array> = (value, key) => {
  if (value instanceof Uint8Array) return value;
  throw invalid(key, "bytes", value);
};

/** Text by key. Unlike `rule.record`, it takes the long keys that paths of settings make. */
const texts: Rule<Record<string, string>> = (value, key) => {
  if (typeof value !== "object" || value === null) throw invalid(key, "a map", value);
  const checked: Record<string, string> = Object.create(null);
  for (const [name, text] of Object.entries(value)) {
    checked[name] = rule.text({ max: 64 })(text, key);
  }
  return checked;
};

type Schemas<Message extends { kind: string }> = {
  [Kind in Message["kind"]]?: Rules<Omit<Extract<Message, { kind: Kind }>, "kind">>;
};

const FROM_CLIENT: Schemas<ClientMessage> = {
  hello: {
    protocol: whole(2 ** 32),
    manifest: rule.object<Manifest>({
      game: rule.text({ max: 200 }),
      features: rule.list(
        rule.object<FeatureManifest>({
          name: rule.text({ max: 40 }),
          version: whole(1e9),
          schema: texts,
          settings: texts,
        }),
        { max: 1000 },
      ),
    }),
    profile: (value) => value,
    secret: rule.nullable(secret),
    player: rule.optional(whole(MAX_ID)),
    claim: rule.choice(["new", "resume", "reload", "copy"]),
    frame: rule.number({ min: 1, max: 2 ** 30, integer: true }),
  },
  bye: { reason: rule.choice(["left", "away"]) },
};

const FROM_HOST: Schemas<HostMessage> = {
  welcome: {
    player: whole(MAX_ID),
    secret,
    epoch: whole(2 ** 32),
    verdicts: rule.list(rule.object({ serial: whole(MAX_SERIAL), outcome: whole(1000) }), {
      max: REMEMBERED_VERDICTS,
    }),
    snapshot: bytes,
  },
  refusal: {
    cause: rule.choice(["room-full", "refused", "version-mismatch"]),
    message: rule.text({ max: 1000 }),
  },
  backlog: {
    last: whole(2 ** 32),
    transactions: rule.list(rule.object({ tick: whole(2 ** 32), bytes }), { max: 4096 }),
  },
  bye: { reason: rule.choice(["removed", "replaced", "host-left", "handover"]) },
};

export function decodeClientMessage(message: Uint8Array): ClientMessage {
  const value = decodeMap(message), { kind, protocol } = value;
  const isForeign = kind === "hello" && typeof protocol === "number" &&
    protocol !== PROTOCOL_VERSION;
  return isForeign ? { kind: "foreign", protocol } : check(FROM_CLIENT, value);
}

export function decodeHostMessage(message: Uint8Array): HostMessage {
  return check(FROM_HOST, decodeMap(message));
}

function decodeMap(message: Uint8Array): Record<string, unknown> {
  const value = decodeCbor(message);
  if (
    typeof value !== "object" || value === null || Array.isArray(value) ||
    value instanceof Uint8Array
  ) {
    throw new Malformed("it is not a map");
  }
  return { ...value };
}

function check<Message extends { kind: string }>(
  schemas: Schemas<Message>,
  { kind, ...rest }: Record<string, unknown>,
): Message {
  if (typeof kind !== "string" || !Object.hasOwn(schemas, kind)) {
    throw new Malformed("its kind is unknown");
  }
  try {
    // The rules for a kind give exactly the rest of that kind's message.
    return {
      kind,
      ...readOptions<object>(kind, schemas[kind as Message["kind"]]!, rest),
    } as Message;
  } catch (error) {
    throw error instanceof RopekitError ? new Malformed(error.message) : error;
  }
}
