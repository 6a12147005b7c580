// Links that are made in the background, over real WebRTC.

import assert from "node:assert/strict";
import { launchChromium, launchFirefox, programTest, servePage, until } from "./harness/mod.ts";

const PAGE = new URL("./links.page.ts", import.meta.url);

async function open(browser, site) {
  const { page } = await browser.open(site.url);
  await until("the page", () => page.evaluate("'enter' in globalThis"));
  return page;
}

const holds = (page, condition) => until(condition, () => page.evaluate(condition));

for (const [name, launch] of [["chromium", launchChromium], ["firefox", launchFirefox]]) {
  programTest(`in ${name}, a player on the relay moves to a direct link`, [name], async () => {
    await using site = await servePage(PAGE);
    await using browser = await launch();
    const host = await open(browser, site), guest = await open(browser, site);

    await guest.evaluate("globalThis.isFirewalled = true");
    await guest.evaluate(`enter("${await host.evaluate("enter()")}")`);
    assert.equal(await guest.evaluate("room.stats().link.route"), "relay");

    await guest.evaluate("globalThis.isFirewalled = false");
    await holds(guest, "room.stats().link.route === 'direct'");
    await holds(host, "room.stats().clients[0].route === 'direct'");
    await holds(guest, `room.tick > ${await host.evaluate("room.tick")} + 60`);

    const { statuses, warnings, malformed } = await guest.evaluate(
      "({ statuses, warnings, malformed: room.stats().link.malformed })",
    );
    assert.deepEqual([statuses, warnings.length, malformed], [[], 1, 0]);
    assert.match(warnings[0], /A direct link failed: /);
  });

  programTest(`in ${name}, a change of host makes no new link`, [name], async () => {
    await using site = await servePage(PAGE);
    await using browser = await launch();
    const [host, heir, follower] = [
      await open(browser, site),
      await open(browser, site),
      await open(browser, site),
    ];
    const code = await host.evaluate("enter()");
    for (const page of [heir, follower]) await page.evaluate(`enter("${code}")`);
    await holds(follower, "connections[1]?.connectionState === 'connected'");

    await host.evaluate("room.close()");
    await holds(heir, "room.isHost");
    await holds(follower, "room.status === 'playing' && room.players.list().length === 2");
    await holds(heir, "room.stats().clients.length === 1");

    const outcome = "[connections.length, room.stats().link.route, warnings]";
    assert.deepEqual(await follower.evaluate(outcome), [2, "direct", []]);
    assert.deepEqual(await heir.evaluate("warnings"), []);
  });
}
