// A test file whose last test leaves a native link half closed.

import { until } from "../../e2e/harness/until.ts";
import { Player } from "./player.ts";

const [server, bindAddress, guard] = Deno.args;

if (guard === "the harness") await import("../../e2e/harness/own_addon.ts");
else Deno.test.afterAll(() => new Promise((resolve) => setTimeout(resolve, 2000)));

Deno.test("a dial finds no route", async () => {
  const [host, client] = [new Player(), new Player()];

  host.enter({ server, relay: "always" });
  const code = await until("a room code", () => host.state().code);
  client.enter({ server, bindAddress, relay: "never" }, code);
  await until("the dial to end", () => client.state().failure);

  client.leave();
  host.leave();
});
