import type { ServerContext } from "../signalling/server/context.ts";
import type { SignalRouter } from "../signalling/server/router.ts";
import { loadOak } from "./oak.ts";
import type { Settings } from "./options.ts";
import type { Sockets, Upgrade } from "./sockets.ts";

/** Every route, under the server's path. */
export const ROUTES: readonly string[] = ["/health", "/socket"];

/** What the routes work with. */
export interface Desk {
  settings: Settings;
  signalRouter: SignalRouter;
  log: ServerContext["log"];
  /** Whether rooms can be entered now, as far as is known without asking the store. */
  isAvailable(): boolean;
  /** Tries the store. */
  isWorking(): Promise<boolean>;
  sockets: Sockets;
}

/** One request on its way through oak. */
interface Visit {
  address: string;
  upgrade: Upgrade;
  upgraded?: Response;
}

/** Builds the server's routes, and returns the function that answers a request with them. */
export async function createRoutes(
  desk: Desk,
): Promise<(request: Request, address: string, upgrade: Upgrade) => Promise<Response>> {
  const { Application, Router } = await loadOak();
  const visits = new WeakMap<object, Visit>();
  const router = new Router({ prefix: desk.settings.path });

  router.get("/health", async ({ response }) => {
    const isAvailable = desk.isAvailable() && await desk.isWorking();
    response.status = isAvailable ? 200 : 503;
    response.headers.set("cache-control", "no-store");
    // Pages ask too, from any origin, before they try a socket again.
    response.headers.set("access-control-allow-origin", "*");
    response.body = { status: isAvailable ? "ok" : "unavailable", ...desk.signalRouter.load };
  });

  router.get("/socket", ({ request: { source }, response }) => {
    const visit = source && visits.get(source);
    if (!visit || !(source instanceof Request)) return;

    const obstacle = obstacleTo(source, visit.address, desk);
    if (obstacle) return void Object.assign(response, obstacle);
    try {
      visit.upgraded = visit.upgrade((socket) => desk.sockets.adopt(socket, visit.address));
    } catch {
      Object.assign(response, { status: 400, body: "The WebSocket handshake is incomplete." });
    }
  });

  const application = new Application({ logErrors: false });
  application.use(router.routes(), router.allowedMethods());

  return async (request, address, upgrade) => {
    const visit: Visit = { address, upgrade };
    visits.set(request, visit);

    // oak's npm build is typed for Node's fetch classes. It reads Deno's Request well, but can
    // neither upgrade it nor make a Response that Deno accepts.
    const answer = await application.handle(request as never);
    if (visit.upgraded) return visit.upgraded;
    if (!answer) return new Response(null, { status: 404 });
    return new Response(await answer.text(), {
      status: answer.status,
      headers: [...answer.headers],
    });
  };
}

function obstacleTo(
  request: Request,
  address: string,
  { settings, signalRouter, log, isAvailable }: Desk,
): { status: number; body: string } | undefined {
  if (request.method !== "GET" || request.headers.get("upgrade")?.toLowerCase() !== "websocket") {
    return { status: 426, body: "This route takes a WebSocket." };
  }

  // Only browsers send an origin, and only they can be held to it.
  const origin = request.headers.get("origin");
  if (origin !== null && settings.origins && !settings.origins.includes(origin)) {
    log("origin refused", { origin, address });
    return { status: 403, body: "This origin is not on the server's list." };
  }

  if (!isAvailable()) return { status: 503, body: "The server is not available." };

  const limit = signalRouter.limitReached(address);
  if (!limit) return undefined;
  log("limit", { limit, address });
  return { status: limit === "connections" ? 503 : 429, body: "There are too many connections." };
}
