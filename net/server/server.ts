import { Notary } from "../signalling/notary.ts";
import { MemoryStore } from "../signalling/room-store.ts";
import { Switchboard } from "../signalling/switchboard.ts";
import { callerAddress, type ConnectionInfo } from "./address.ts";
import { iceServersFor } from "./ice.ts";
import { journal } from "./journal.ts";
import { readSettings, type SignallingServerOptions } from "./options.ts";
import { RedisStore } from "./redis-store.ts";
import { createRoutes } from "./routes.ts";
import { Sockets } from "./sockets.ts";

/** Milliseconds between the switchboard's ticks. */
const TICK_INTERVAL = 200;

/** A signalling server, ready to be mounted in a `Deno.serve` handler. */
export interface SignallingServer extends AsyncDisposable {
  /** Answers a request for a route under its path. For any other it returns `undefined`. */
  handle(request: Request, info: ConnectionInfo): Promise<Response | undefined>;
  /**
   * Closes every socket and frees its timer and its connections to Redis. Games go on, and look for
   * a server again. Call it before shutting the listener down. A second call is harmless.
   */
  close(): Promise<void>;
}

/**
 * Makes a signalling server. It listens on no port of its own.
 *
 * ```ts
 * import { createSignallingServer } from "./mod.ts";
 *
 * export async function serve(): Promise<void> {
 *   const signalling = await createSignallingServer({ origins: ["https://example.com"] });
 *   Deno.serve(async (request, info) =>
 *     await signalling.handle(request, info) ?? new Response("The game's own pages.")
 *   );
 * }
 * ```
 */
export async function createSignallingServer(
  options?: SignallingServerOptions,
): Promise<SignallingServer> {
  const settings = readSettings(options);
  const { limits, path } = settings;
  const log = journal(settings.log);

  const store = settings.redis === undefined
    ? new MemoryStore(limits.rooms, Date.now)
    : await RedisStore.connect(settings.redis, limits.rooms, log);

  const switchboard = new Switchboard({
    store,
    notary: new Notary(settings.secret ?? "", (n) => crypto.getRandomValues(new Uint8Array(n))),
    limits,
    now: Date.now,
    iceServers: (peer) => iceServersFor(peer, settings, Date.now()),
    log,
  });

  const sockets = new Sockets(switchboard, log);
  let closing: Promise<void> | undefined;
  const answer = await createRoutes({
    settings,
    switchboard,
    log,
    isAvailable: () => !closing && store.available,
    upgrade: (request, address) => sockets.upgrade(request, address),
  });

  const timer = setInterval(() => switchboard.tick(), TICK_INTERVAL);

  function close(): Promise<void> {
    clearInterval(timer);
    return closing ??= sockets.close().then(() => store.close());
  }

  return {
    async handle(request, info) {
      if (!URL.parse(request.url)?.pathname.startsWith(`${path}/`)) return undefined;
      return await answer(request, callerAddress(request, info, settings.proxies));
    },
    close,
    [Symbol.asyncDispose]: close,
  };
}
