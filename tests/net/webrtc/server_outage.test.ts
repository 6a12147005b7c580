import assert from "node:assert/strict";
import { createSignallingServer } from "../../../net/server/mod.ts";
import { launchFirefox, programTest, servePage, until } from "../../e2e/harness/mod.ts";
import { PLAYER_PAGE, playerIn } from "./meeting.ts";

/** A server at an origin of its own, behind a proxy that counts what it turns away. */
async function serverBehindProxy({ hidesHealth = false } = {}) {
  const signalling = await createSignallingServer();
  const state = { isDown: false, refused: { socket: 0, health: 0 }, healthAsked: 0 };

  const proxy = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request, info) => {
    const route = request.url.split("/").at(-1);
    if (route === "health") state.healthAsked++;
    if (state.isDown) state.refused[route]++;
    return state.isDown || (hidesHealth && route === "health")
      ? new Response("Bad gateway", { status: 502 })
      : signalling.handle(request, info);
  });
  return Object.assign(state, {
    url: `http://127.0.0.1:${proxy.addr.port}`,
    async [Symbol.asyncDispose]() {
      await signalling.close();
      await proxy.shutdown();
    },
  });
}

/** Has a Firefox host lose its server for `tries` tries, and come back. Returns what was refused. */
async function outage(tries, proxyOptions) {
  await using server = await serverBehindProxy(proxyOptions);
  await using site = await servePage(PLAYER_PAGE, { policy: "script-src 'self'" });
  await using browser = await launchFirefox();
  const { page } = await browser.open(site.url), host = playerIn({ page });
  await until("the page", () => page.evaluate("'player' in globalThis"));

  await page.evaluate(() => {
    globalThis.WebSocket = class extends WebSocket {
      constructor(address) {
        super(address);
        globalThis.latestSocket = this;
      }
    };
  });
  await host.enter({ server: server.url });
  await until("a room", async () => (await host.state()).code && server.healthAsked);

  server.isDown = true;
  await page.evaluate("latestSocket.close()");
  await until("the tries", () => server.refused.socket + server.refused.health >= tries, 60);
  await until("the server to be missed", async () => !await host.reachesServer());

  server.isDown = false;
  await until("the server to be found", () => host.reachesServer());
  return server.refused;
}

// Each failed socket lengthens Firefox's delay by half. With one failure, there is none to speak of.
programTest("Firefox fails one socket in an outage, however long", ["firefox"], async () => {
  assert.equal((await outage(7)).socket, 1);
});

programTest("Firefox also returns to a server whose health is hidden", ["firefox"], async () => {
  assert.equal((await outage(3, { hidesHealth: true })).health, 0);
});
