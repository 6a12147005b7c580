import assert from "node:assert/strict";
import { serveExamples } from "../../../examples/serve.ts";
import {
  browserTest,
  launchChromium,
  launchFirefox,
  programTest,
  servePage,
  startCoturn,
  TEST_ADDRESS,
  until,
} from "../../e2e/harness/mod.ts";
import { meet, PLAYER_PAGE, playerIn } from "./meeting.ts";
import { Player } from "./player.ts";

const bindAddress = TEST_ADDRESS;

Deno.test("Deno links directly to Deno", async () => {
  await using site = await serveExamples({ port: 0 });

  const route = await meet(new Player(), new Player(), { server: site.url, bindAddress });

  assert.equal(route, "direct");
});

for (const host of ["Chromium", "Deno"]) {
  browserTest(`Chromium and Deno link directly, with ${host} as the host`, async () => {
    await using site = await servePage(PLAYER_PAGE);
    await using browser = await launchChromium();
    const tab = await browser.open(site.url);
    const [first, second] = [playerIn(tab), new Player()];
    const options = { server: site.url, bindAddress };

    const route =
      await (host === "Deno" ? meet(second, first, options) : meet(first, second, options));

    assert.equal(route, "direct");
    assert.deepEqual(tab.problems, []);
  });
}

browserTest("Chromium links directly to a Chromium host whose tab is hidden", async () => {
  await using site = await servePage(PLAYER_PAGE);
  await using browser = await launchChromium();
  const [host, client] = await Promise.all([browser.open(site.url), browser.open(site.url)]);
  await host.hide();

  const route = await meet(playerIn(host), playerIn(client), { server: site.url });

  assert.equal(route, "direct");
  assert.deepEqual([...host.problems, ...client.problems], []);
});

programTest("Firefox links directly to Chromium and to Deno", ["firefox", "chromium"], async () => {
  await using site = await servePage(PLAYER_PAGE);
  await using chromium = await launchChromium();
  await using firefox = await launchFirefox();
  const [host, tab] = await Promise.all([chromium.open(site.url), firefox.open(site.url)]);
  const options = { server: site.url, bindAddress };

  const asClient = await meet(playerIn(host), playerIn(tab), options);
  await tab.page.reload();
  const asHost = await meet(playerIn(tab), new Player(), options);

  assert.deepEqual([asClient, asHost], ["direct", "direct"]);
  assert.deepEqual([...host.problems, ...tab.problems], []);
});

browserTest("a link closes when the other side's page does", async () => {
  await using site = await servePage(PLAYER_PAGE);
  await using browser = await launchChromium();
  const tab = await browser.open(site.url);

  const host = new Player();
  using _leaving = { [Symbol.dispose]: () => host.leave() };
  host.enter({ server: site.url, bindAddress });
  await playerIn(tab).enter({ server: site.url }, await until("a code", () => host.state().code));
  await until("the link", () => host.state().route);
  assert.equal(host.state().closed, false);

  await tab.page.close();

  // WebRTC by itself would take 30 s.
  await until("the link to close", () => host.state().closed, 15);
});

programTest("links go through coturn alone", ["coturn", "chromium"], async () => {
  await using coturn = await startCoturn();
  const signalling = { turn: { urls: [coturn.url], secret: coturn.secret } };
  await using site = await servePage(PLAYER_PAGE, { signalling });
  await using browser = await launchChromium();
  const tab = await browser.open(site.url);
  const options = { server: site.url, bindAddress, relay: "never" } as const;
  const turnOnly = { iceTransportPolicy: "relay" } as const;

  const both = await meet(new Player(), playerIn(tab), { ...options, ...turnOnly });
  await tab.page.reload();
  const denoAlone = await meet(playerIn(tab), new Player(), options, turnOnly);
  await tab.page.reload();
  const browserAlone = await meet(new Player(), playerIn(tab), options, turnOnly);

  assert.deepEqual([both, denoAlone, browserAlone], ["turn", "turn", "turn"]);
  assert.deepEqual(tab.problems, []);
});

programTest("a native peer uses a browser's TURN allocation, and makes none", [
  "coturn",
  "chromium",
], async () => {
  await using coturn = await startCoturn();
  const signalling = { turn: { urls: [coturn.url], secret: coturn.secret } };
  await using site = await servePage(PLAYER_PAGE, { signalling });
  await using browser = await launchChromium();
  const tab = await browser.open(site.url);
  const options = { server: site.url, bindAddress };
  const turnOnly = { iceTransportPolicy: "relay" } as const;

  const asHost = await meet(new Player(), playerIn(tab), options, turnOnly);
  await tab.page.reload();
  const asClient = await meet(playerIn(tab), new Player(), { ...options, ...turnOnly }, {
    iceTransportPolicy: "all",
  });
  // Held to TURN, a native client tries only the host's allocation, and there is none.
  const amongNatives = await meet(new Player(), new Player(), options, turnOnly);

  assert.deepEqual([asHost, asClient, amongNatives], ["turn", "turn", "relay"]);
});

browserTest("a link falls back to the relay when WebRTC finds no way", async () => {
  await using site = await servePage(PLAYER_PAGE);
  await using browser = await launchChromium();
  const tab = await browser.open(site.url);

  // Held to TURN servers and given none, the client has no candidate at all.
  const options = { server: site.url, bindAddress };
  const route = await meet(new Player(), playerIn(tab), options, { iceTransportPolicy: "relay" });

  assert.equal(route, "relay");
  assert.deepEqual(tab.problems, []);
});

browserTest("a browser with WebRTC turned off says so, and uses the relay", async () => {
  await using site = await servePage(PLAYER_PAGE);
  await using browser = await launchChromium();
  const tab = await browser.open(site.url);
  const warnings: string[] = [];
  tab.page.on("console", (line) => warnings.push(line.text()));
  await tab.page.evaluate("delete globalThis.RTCPeerConnection");

  const route = await meet(playerIn(tab), new Player(), { server: site.url, bindAddress });

  assert.equal(route, "relay");
  assert.deepEqual(warnings, [
    "ropekit: WebRTC is missing here, or is turned off. Links will use the relay.",
  ]);
});

Deno.test("a client that refuses the relay finds no route to a host that uses only it", async () => {
  await using site = await serveExamples({ port: 0 });
  const [host, client] = [new Player(), new Player()];
  using _leaving = { [Symbol.dispose]: () => [host, client].forEach((player) => player.leave()) };

  host.enter({ server: site.url, relay: "always" });
  const code = await until("a room code", () => host.state().code);
  client.enter({ server: site.url, relay: "never", bindAddress }, code);

  assert.equal(await until("the dial to end", () => client.state().failure), "no-route");
});
