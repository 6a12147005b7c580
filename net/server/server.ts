import type { ConnectionInfo } from "./address.ts";
import { startInstance } from "./instance.ts";
import { readSettings, type SignallingServerOptions } from "./options.ts";

/** A signalling server, ready to be mounted in a `Deno.serve` handler. */
export interface SignallingServer extends AsyncDisposable {
  /** Answers a request for `/health` or `/socket` under its path. For any other it returns `undefined`. */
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
  const { answer, close } = await startInstance(readSettings(options));
  return {
    handle: (request, info) =>
      answer(request, info, (adopt) => {
        // Liveness is the signal router's. Deno's idle timer would outlive its socket by 15 s.
        const { socket, response } = Deno.upgradeWebSocket(request, { idleTimeout: 0 });
        adopt(socket);
        return response;
      }),
    close,
    [Symbol.asyncDispose]: close,
  };
}
