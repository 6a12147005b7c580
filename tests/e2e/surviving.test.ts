import assert from "node:assert/strict";
import { serveExamples } from "../../examples/serve.ts";
import { browserTest, launchChromium, until } from "./harness/mod.ts";
import { assertNoProblems, at, distance, play } from "./playground.ts";

browserTest("when the host's page closes, a rider and a carrier both carry on", async () => {
  await using site = await serveExamples({ port: 0 });
  await using browser = await launchChromium();
  const host = await play(browser, site, { name: "host" });
  const rider = await play(browser, site, await host.invite("rider"));
  const carrier = await play(browser, site, await host.invite("carrier"));
  const survivors = [rider, carrier];

  for (const one of survivors) await one.record("ziplines.dismounted", "carry.released");
  await host.bring(carrier, at(1, 0, 3.3));
  await host.bring(rider, at(4, 0, -4.5));
  await carrier.aim(at(1, 0.3, 1.5));
  await carrier.answer("Pick up", "e");
  await host.sees("the hold", ({ pawns }) => pawns[carrier.pawn].holds);

  await rider.read((room) => {
    const note = () => globalThis.wasRiding ??= room.ziplines.rideOf(room.pawns.own) !== undefined;
    room.on(
      "status",
      () => globalThis.wasTold ||= document.querySelector(".banner").checkVisibility(),
    );
    room.on("status", note);
    room.on("host-changed", note);
  });
  const notice = carrier.page.getByText("the host now").waitFor({ timeout: 90_000 });
  await rider.answer("Ride", "e");
  await host.sees("the ride", ({ pawns }) => pawns[rider.pawn].rides !== null);
  await Promise.all([host.page.close(), notice]);

  for (const one of survivors) {
    await one.hears(["dismounted: reached-end"]);
    const { pawns, lightCrate } = await one.sees(
      "the landing",
      ({ status, pawns }) => status === "playing" && pawns[rider.pawn].position.z < -30,
    );
    assert.equal(pawns[carrier.pawn].holds, lightCrate.body);
  }
  assert.ok(await rider.page.evaluate("wasRiding"), "the ride was under way when the host went");
  assert.ok(await rider.page.evaluate("wasTold"), "the page said that it was reconnecting");

  await carrier.answer("Throw", "q");
  for (const one of survivors) await one.hears(["dismounted: reached-end", "released: thrown"]);

  const hosts = await Promise.all(survivors.map(async (one) => (await one.state()).isHost));
  assert.deepEqual(hosts.toSorted(), [false, true]);
  assertNoProblems(...survivors);
});

browserTest("a host whose tab is really hidden keeps its tick rate", async () => {
  await using site = await serveExamples({ port: 0 });
  await using browser = await launchChromium();
  const host = await play(browser, site, { name: "host" });
  const guest = await play(browser, site, await host.invite("guest"));
  await host.tab.hide();

  // A throttled page has no frames and one timer a second. On a busy machine one span may be short.
  const clock = (room) => ({ tick: room.tick, seconds: performance.now() / 1000 });
  await until("five seconds at the full rate", async () => {
    const from = await host.read(clock);
    await until(
      "the guest to see 300 ticks",
      async () => (await guest.read(clock)).tick > from.tick + 300,
    );
    const to = await host.read(clock);
    return Math.abs((to.tick - from.tick) / (to.seconds - from.seconds) - 60) < 2;
  }, 90);

  assert.equal(await host.page.evaluate("document.visibilityState"), "hidden");
  assert.equal((await host.state()).isHost, true);
  assertNoProblems(host, guest);
});

browserTest("a reload returns to the same pawn, or alone keeps the room's code", async () => {
  await using site = await serveExamples({ port: 0 });
  await using browser = await launchChromium();
  const host = await play(browser, site, { name: "host" });

  async function reload(visitor) {
    await visitor.page.reload();
    await visitor.arrived();
    return await visitor.state();
  }

  const first = await host.invite("guest");
  assert.equal((await reload(host)).isHost, true);
  assert.equal((await host.invite("guest")).room, first.room);

  const guest = await play(browser, site, await host.invite("guest"));
  for (const [visitor, place] of [[guest, at(-5, 0, 6)], [host, at(5, 0, 6)]]) {
    const { pawn } = visitor;
    await host.bring(visitor, place);
    const { pawns, isHost } = await reload(visitor);

    assert.equal(visitor.pawn, pawn);
    assert.equal(isHost, false);
    assert.equal(Object.keys(pawns).length, 2);
    assert.ok(distance(pawns[pawn].position, place) < 0.05);
  }
  assertNoProblems(host, guest);
});
