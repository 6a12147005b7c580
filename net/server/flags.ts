import { parseArgs } from "node:util";
import { readOptions, RopekitError, rule } from "../../common/mod.ts";
import { LIMIT_RULES, type ServerLimits } from "../signalling/server/limits.ts";
import { readSettings, type SignallingServerOptions } from "./options.ts";

const LIMIT_MEANINGS: Readonly<Record<keyof ServerLimits, string>> = {
  rooms: "rooms at once, over all instances",
  peersPerRoom: "sockets in one room",
  connections: "sockets on this instance",
  connectionsPerAddress: "sockets from one address",
  joinsPerMinute: "tries to host, join or resume, from one address",
  listsPerMinute: "pages of the room list, for one address",
  messageBytes: "the largest message",
  messagesPerSecond: "text messages from one socket",
  clientBytesPerSecond: "what a client sends through the server",
  hostBytesPerSecond: "what a host sends through the server",
  backlogBytes: "what may wait for a socket that does not read",
};

/** The flag behind each option whose name is not simply the flag's. */
const FLAG_OF_OPTION: Readonly<Record<string, string>> = {
  "origins": "--origin",
  "turn.urls": "--turn",
  "turn.secret": "--turn-secret",
  "turn.lifetime": "--turn-lifetime",
  "iceLifetime": "--ice-lifetime",
};

/** What the command was asked to do. */
export interface Invocation {
  port: number;
  hostname: string;
  quiet: boolean;
  /** The path of a module whose default export is the option `iceServers`. */
  iceModule: string | undefined;
  options: SignallingServerOptions;
}

/** The text of `--help`. */
export function usage(): string {
  const limits = Object.entries(readOptions("limits", LIMIT_RULES)).map(([name, fallback]) =>
    `  ${`${limitFlag(name)} N`.padEnd(34)}${Reflect.get(LIMIT_MEANINGS, name)} (${fallback})`
  );

  return `The ropekit signalling server.

Usage: deno run -A net/server/mod.ts [flags]

  --port N              the port to listen on; 0 picks a free one (8787)
  --hostname NAME       the address to listen on; 0.0.0.0 is every one (127.0.0.1)
  --path PATH           where the routes /socket and /health are (/ropekit)
  --secret TEXT         keeps codes and tickets from being forged; or set ROPEKIT_SECRET
  --origin URL          a site whose pages may connect; repeat it for more (any)
  --proxies N           how many proxies in front add to X-Forwarded-For (0)
  --stun URL            a STUN server for players; repeat it for more
  --turn URL            a TURN server for players; repeat it for more
  --turn-secret TEXT    coturn's static-auth-secret; or set ROPEKIT_TURN_SECRET
  --turn-lifetime N     seconds for which a TURN credential works (3600)
  --ice-module FILE     a module whose default export gets ICE servers from a hosted service
  --ice-lifetime N      seconds for which its answer works (86400)
  --redis URL           share rooms through Redis or Valkey; or set ROPEKIT_REDIS
  --quiet               log nothing
  -h, --help            show this

Limits:
${limits.join("\n")}`;
}

/** Reads the command line and the environment. A fault throws an error that names the flag. */
export function readFlags(
  args: string[],
  environment: (name: string) => string | undefined,
): Invocation | "help" {
  const text = { type: "string" } as const;
  const texts = { type: "string", multiple: true } as const;
  const limitNames = Object.keys(LIMIT_RULES);

  const { values } = parseArgs({
    args,
    options: {
      ...Object.fromEntries(limitNames.map((name) => [limitFlag(name).slice(2), text])),
      "port": text,
      "hostname": text,
      "path": text,
      "secret": text,
      "origin": texts,
      "proxies": text,
      "stun": texts,
      "turn": texts,
      "turn-secret": text,
      "turn-lifetime": text,
      "ice-module": text,
      "ice-lifetime": text,
      "redis": text,
      "quiet": { type: "boolean" },
      "help": { type: "boolean", short: "h" },
    },
  });
  if (values.help) return "help";

  const number = (flag: string) => readNumber(flag, Reflect.get(values, flag.slice(2)));
  const wantsTurn = values.turn ?? values["turn-secret"] ?? values["turn-lifetime"];
  const options: SignallingServerOptions = {
    path: values.path,
    secret: values.secret ?? environment("ROPEKIT_SECRET"),
    origins: values.origin,
    proxies: number("--proxies"),
    stun: values.stun,
    turn: wantsTurn === undefined ? undefined : {
      urls: values.turn ?? [],
      secret: values["turn-secret"] ?? environment("ROPEKIT_TURN_SECRET") ?? "",
      lifetime: number("--turn-lifetime"),
    },
    iceLifetime: number("--ice-lifetime"),
    redis: values.redis ?? environment("ROPEKIT_REDIS"),
    limits: Object.fromEntries(limitNames.map((name) => [name, number(limitFlag(name))])),
  };
  checkAsFlags(options);

  const port = rule.number({ min: 0, max: 65_535, integer: true, default: 8787 });
  return {
    port: port(number("--port"), "--port"),
    hostname: rule.text({ min: 1, max: 255, default: "127.0.0.1" })(values.hostname, "--hostname"),
    quiet: values.quiet ?? false,
    iceModule: values["ice-module"],
    options,
  };
}

function limitFlag(name: string): string {
  return `--max-${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

function readNumber(flag: string, given: unknown): number | undefined {
  if (given === undefined) return undefined;
  if (typeof given === "string" && /^\d+$/.test(given)) return Number(given);
  const got = JSON.stringify(given);
  throw new RopekitError("invalid-value", `${flag} must be a whole number; got ${got}.`);
}

function checkAsFlags(options: SignallingServerOptions): void {
  try {
    readSettings(options);
  } catch (error) {
    if (!(error instanceof RopekitError)) throw error;
    const message = error.message
      .replace(/^server\.limits\.(\w+)/, (_, name) => limitFlag(name))
      .replace(/^server\.([\w.]+)(\[\d+\])?/, (_, name) => FLAG_OF_OPTION[name] ?? `--${name}`);
    throw new RopekitError(error.code, message);
  }
}
