import { invalid, readOptions, type Rule, rule } from "../../common/mod.ts";
import { LIMIT_RULES, type ServerLimits } from "../signalling/server/limits.ts";
import { DEFAULT_PATH } from "../signalling/client/web_socket.ts";
import { iceAddress } from "./ice_address.ts";

/** A TURN server that checks credentials against a shared secret, as coturn does. */
export interface TurnOptions {
  /** 1 to 16 addresses, such as `"turn:turn.example.com:3478"`. */
  urls: readonly string[];
  /** coturn's `static-auth-secret`. It never leaves the server. */
  secret: string;
  /** Seconds for which a credential can open a link. Default 3,600; 300 to 86,400. */
  lifetime?: number;
}

/**
 * Asks a hosted TURN service for credentials that work for `lifetime` seconds. It returns the
 * service's parsed answer: a list of ICE servers, or an object with one as `iceServers` or
 * `ice_servers`. `signal` aborts after 5 s, and when the server closes.
 */
export type IceProvider = (request: { lifetime: number; signal: AbortSignal }) => unknown;

/** How a signalling server is set up. */
export interface SignallingServerOptions {
  /** Where its routes are. Default `"/ropekit"`. */
  path?: string;
  /**
   * 16 to 1,024 characters, the same on every instance and after every restart. It keeps room codes
   * and tickets from being forged while rooms are rebuilt. Default none; set it in production.
   */
  secret?: string;
  /** The origins whose pages may connect, such as `"https://example.com"`. Default: any. */
  origins?: readonly string[];
  /** Up to 16 STUN addresses for players, such as `"stun:stun.example.com:3478"`. Default none. */
  stun?: readonly string[];
  /** A TURN server for players. Default none. */
  turn?: TurnOptions;
  /**
   * Gets more STUN and TURN servers for players. It is called at start, and again halfway through
   * each answer's lifetime. Default none.
   */
  iceServers?: IceProvider;
  /** Seconds for which an answer of `iceServers` works. Default 86,400; 300 to 172,800. */
  iceLifetime?: number;
  /** A `redis://` or `rediss://` address at which instances share rooms. Default: in memory. */
  redis?: string;
  /** How many proxies in front of it add to `X-Forwarded-For`. Default 0; 0 to 8. */
  proxies?: number;
  /** What it allows. */
  limits?: Partial<ServerLimits>;
  /** Gets one line of JSON, all ASCII, for each event. Default: nothing is logged. */
  log?: (line: string) => void;
}

/** The options, checked and with their defaults. */
export interface Settings {
  path: string;
  secret: string | undefined;
  origins: string[] | undefined;
  stun: string[];
  turn: Required<TurnOptions> | undefined;
  iceServers: IceProvider | undefined;
  iceLifetime: number;
  redis: string | undefined;
  proxies: number;
  limits: ServerLimits;
  log: (line: string) => void;
}

/** Checks a server's options. */
export function readSettings(options: SignallingServerOptions | undefined): Settings {
  return readOptions<Settings>("server", {
    path: (value = DEFAULT_PATH, key) => path(value, key),
    secret: rule.optional(hidden(/^.{16,1024}$/s, "text of 16 to 1024 characters")),
    origins: rule.optional(rule.list(origin, { min: 1, max: 256 })),
    stun: rule.list(iceAddress("stun"), { max: 16 }),
    turn: rule.optional(rule.object<Required<TurnOptions>>({
      urls: rule.list(iceAddress("turn"), { min: 1, max: 16 }),
      secret: hidden(/^.{1,1024}$/s, "text of 1 to 1024 characters"),
      lifetime: rule.number({ min: 300, max: 86_400, unit: "seconds", default: 3600 }),
    })),
    iceServers: rule.optional(rule.callback<IceProvider>()),
    iceLifetime: rule.number({ min: 300, max: 172_800, unit: "seconds", default: 86_400 }),
    redis: rule.optional(hidden(/^rediss?:\/\/\S+$/, "a redis:// or rediss:// address")),
    proxies: rule.number({ min: 0, max: 8, integer: true, default: 0 }),
    limits: rule.object(LIMIT_RULES),
    log: rule.callback<Settings["log"]>(() => {}),
  }, options);
}

function path(value: unknown, key: string): string {
  if (typeof value === "string" && /^(\/[\w-][\w.-]*)+$/.test(value)) return value;
  throw invalid(key, 'a path such as "/ropekit", with no slash at its end', value);
}

function origin(value: unknown, key: string): string {
  const url = typeof value === "string" ? URL.parse(value) : null;
  if (url?.host && url.pathname.length <= 1 && !url.host.includes("*")) {
    return `${url.protocol}//${url.host}`;
  }
  throw invalid(key, 'an origin such as "https://example.com", with no path or wildcard', value);
}

/** For text that may hold a password, and so must not be repeated in an error. */
function hidden(pattern: RegExp, expected: string): Rule<string> {
  return (value, key) => {
    if (typeof value === "string" && pattern.test(value)) return value;
    throw invalid(key, expected, typeof value === "string" ? "*".repeat(value.length) : value);
  };
}
