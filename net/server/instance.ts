import { Tokens } from "../signalling/server/tokens.ts";
import { MemoryStore } from "../signalling/server/room_store.ts";
import { SignalRouter } from "../signalling/server/router.ts";
import { callerAddress, type ConnectionInfo } from "./address.ts";
import { iceServersFor } from "./ice.ts";
import { IceCache } from "./ice_cache.ts";
import { journal } from "./journal.ts";
import type { Settings } from "./options.ts";
import { RedisStore } from "./redis_store.ts";
import { createRoutes, ROUTES } from "./routes.ts";
import { Sockets, type Upgrade } from "./sockets.ts";

/** Milliseconds between the signal router's ticks. */
const TICK_INTERVAL = 200;

/** One running server, whichever listener brings it its requests. */
export interface Instance {
  readonly settings: Settings;
  /** Answers a request for one of its routes, and returns `undefined` for any other. */
  answer(request: Request, info: ConnectionInfo, upgrade: Upgrade): Promise<Response | undefined>;
  close(): Promise<void>;
}

/** Puts a server together, and starts its timer. */
export async function startInstance(settings: Settings): Promise<Instance> {
  const { limits, path } = settings;
  const log = journal(settings.log);

  const hosted = settings.iceServers &&
    await IceCache.start(settings.iceServers, settings.iceLifetime, log);

  const redis = settings.redis === undefined
    ? undefined
    : await RedisStore.connect(settings.redis, limits.rooms, log);
  const store = redis ?? new MemoryStore(limits.rooms, Date.now);

  const signalRouter = new SignalRouter({
    store,
    tokens: new Tokens(settings.secret ?? "", (n) => crypto.getRandomValues(new Uint8Array(n))),
    limits,
    now: Date.now,
    iceServers: (peer) => [...iceServersFor(peer, settings, Date.now()), ...hosted?.servers ?? []],
    log,
  });

  const sockets = new Sockets(signalRouter, log);
  let closing: Promise<void> | undefined;
  const answer = await createRoutes({
    settings,
    signalRouter,
    log,
    isAvailable: () => !closing && store.available,
    isWorking: async () => await redis?.isWorking() ?? true,
    sockets,
  });

  const timer = setInterval(() => {
    signalRouter.tick();
    hosted?.tick();
  }, TICK_INTERVAL);

  function close(): Promise<void> {
    clearInterval(timer);
    hosted?.close();
    return closing ??= sockets.close().then(() => store.close());
  }

  return {
    settings,
    async answer(request, info, upgrade) {
      // The game may keep files under the same path, such as the kit's own bundles.
      const { pathname } = URL.parse(request.url) ?? {};
      if (!ROUTES.some((route) => pathname === path + route)) return undefined;
      return await answer(request, callerAddress(request, info, settings.proxies), upgrade);
    },
    close,
  };
}
