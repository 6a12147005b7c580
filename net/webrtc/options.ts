import { invalid, type Logger, readOptions, type Rule, rule } from "../../common/mod.ts";
import { socketAddress } from "../signalling/client/web_socket.ts";
import type { IceServer } from "../transport/linker.ts";
import { parseUrl } from "../url.ts";

/** The settings of {@link webrtc}. */
export interface WebrtcOptions {
  /**
   * The signalling server's http(s) or ws(s) address. Its origin is enough, unless it was given a
   * path of its own. In a page it may be relative.
   */
  server: string;
  /**
   * Up to 16 STUN and TURN servers, used beside those that the signalling server hands out. Default
   * none: no third party is contacted, and direct links then reach only peers on the same network
   * or at a public address.
   */
  iceServers?: readonly IceServer[];
  /**
   * When to send the game's traffic through the signalling server: where WebRTC cannot connect
   * (`"fallback"`, the default), `"never"`, or `"always"`, which loads no WebRTC at all.
   */
  relay?: "fallback" | "never" | "always";
  /**
   * `"relay"` uses TURN servers alone. In a browser that hides this player's address. In Deno and
   * Node it does not, and the other side needs a TURN server too. Default `"all"`.
   */
  iceTransportPolicy?: "all" | "relay";
  /** In Deno and Node, the one local IP address to use. Default all. Browsers ignore it. */
  bindAddress?: string;
  /**
   * Whether the tab keeps this player's secret, so that a reload returns to the same pawn. Give
   * false for a second player in one page, such as a bot. Default true.
   */
  remember?: boolean;
  /** Hears why WebRTC could not be loaded. Default `console`. */
  logger?: Logger;
}

/** The options with their defaults, and `server` as the address of its socket. */
export type WebrtcSettings =
  & Required<Omit<WebrtcOptions, "bindAddress">>
  & { bindAddress: string | undefined };

/** Checks the options. A wrong one throws, and the message names it. */
export function readWebrtcOptions(options: WebrtcOptions): WebrtcSettings {
  const logger = rule.instance<Logger>("a logger, such as console", ["warn", "error"]);

  return readOptions<WebrtcSettings>("webrtc", {
    server: (value, key) => socketAddress(rule.text({ min: 1, max: 2048 })(value, key), key),
    iceServers: rule.list(iceServer, { max: 16 }),
    relay: rule.choice(["fallback", "never", "always"], "fallback"),
    iceTransportPolicy: rule.choice(["all", "relay"], "all"),
    bindAddress: rule.optional(ipAddress),
    remember: rule.boolean(true),
    logger: (value = console, key) => logger(value, key),
  }, options);
}

function iceServer(value: unknown, key: string): IceServer {
  const secret = rule.optional(rule.text({ min: 1, max: 512 }));
  const urls: Rule<string[]> = (given, key) =>
    Array.isArray(given) ? rule.list(iceUrl, { min: 1, max: 8 })(given, key) : [iceUrl(given, key)];
  const server = readOptions(key, { urls, username: secret, credential: secret }, value);

  if (server.urls.some((url) => url.startsWith("turn"))) {
    for (const name of ["username", "credential"] as const) {
      if (!server[name]) throw invalid(`${key}.${name}`, "given for a TURN server", undefined);
    }
  }
  return server;
}

function iceUrl(value: unknown, key: string): string {
  const host = String.raw`([\w.-]+|\[[\da-fA-F:.]+\])(:\d{1,5})?`;
  const form = new RegExp(String.raw`^(stuns?:${host}|turns?:${host}(\?transport=(udp|tcp))?)$`);

  if (typeof value === "string" && form.test(value)) return value;
  throw invalid(key, 'a STUN or TURN address, such as "stun:stun.example.com:3478"', value);
}

function ipAddress(value: unknown, key: string): string {
  if (typeof value === "string") {
    const isVersion4 = /^\d+(\.\d+){3}$/.test(value) && parseUrl(`http://${value}`);
    const isVersion6 = /^[\da-f:.]+$/i.test(value) && parseUrl(`http://[${value}]`);
    if (isVersion4 || isVersion6) return value;
  }
  throw invalid(key, 'an IP address, such as "127.0.0.1"', value);
}
