// The story that every pair of runtimes and every route must get through.

import assert from "node:assert/strict";
import type { WebrtcOptions } from "../../../net/webrtc/mod.ts";
import { type Tab, until } from "../../e2e/harness/mod.ts";
import type { Player } from "./player.ts";

export const PLAYER_PAGE = new URL("./player.page.ts", import.meta.url);

/** A player here or in a page. */
export type AnyPlayer = {
  [Name in keyof Player]: (
    ...args: Parameters<Player[Name]>
  ) => ReturnType<Player[Name]> | Promise<ReturnType<Player[Name]>>;
};

export function playerIn({ page }: Tab): AnyPlayer {
  const method = (name: keyof Player) => (...args: unknown[]) =>
    page.evaluate<never>(`player.${name}(...${JSON.stringify(args)})`);
  return {
    enter: method("enter"),
    state: method("state"),
    reachesServer: method("reachesServer"),
    send: method("send"),
    leave: method("leave"),
  };
}

/**
 * The two link up, each sends its largest message on both channels, and the client leaves with a
 * last word. Returns the route that the two agree on.
 */
export async function meet(
  host: AnyPlayer,
  client: AnyPlayer,
  options: WebrtcOptions,
  clientOptions: Partial<WebrtcOptions> = {},
): Promise<string> {
  await using stack = new AsyncDisposableStack();
  stack.defer(() => host.leave());
  stack.defer(() => client.leave());

  await host.enter(options);
  const code = await until("a room code", async () => (await host.state()).code);
  await client.enter({ ...options, ...clientOptions }, code);

  const routeOf = (player: AnyPlayer) =>
    until("a link", async () => {
      const { route, failure } = await player.state();
      assert.equal(failure, undefined);
      return route;
    });
  const route = await routeOf(client);
  await until(`the host to call it ${route} too`, async () => await routeOf(host) === route);

  for (const [from, to] of [[host, client], [client, host]]) {
    await from.send("unreliable", 1100, 1);
    await from.send("reliable", 16_384, 2);

    await until("both messages", async () => (await to.state()).heard.length === 2);
    const { heard } = await to.state();
    assert.deepEqual(heard.toSorted(), ["reliable 16384 × 2", "unreliable 1100 × 1"]);
  }

  await client.send("reliable", 3, 9);
  await client.leave();
  await until("the host to see the link close", async () => (await host.state()).closed);
  await until("the last word", async () => (await host.state()).heard[2] === "reliable 3 × 9");

  return route;
}
