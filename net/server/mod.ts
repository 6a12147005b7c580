/**
 * The signalling server. It gives out room codes, carries the signals that set up WebRTC links,
 * relays the links that have no direct route, and grants each epoch to one host. Mount it in a
 * game's own server with {@link createSignallingServer}, or run this module with `--help`.
 *
 * @module
 */

export type { ServerLimits } from "../signalling/server/limits.ts";
export type { ConnectionInfo } from "./address.ts";
export type { IceProvider, SignallingServerOptions, TurnOptions } from "./options.ts";
export { createSignallingServer, type SignallingServer } from "./server.ts";

if (import.meta.main) {
  const { runCommand } = await import("./command.ts");
  // An outright exit, since a peer that never answers the closing of its socket would hold it up.
  Deno.exit(await runCommand(Deno.args));
}
