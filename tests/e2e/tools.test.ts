import assert from "node:assert/strict";
import { BALLOON } from "../../examples/playground/level/structures.ts";
import { serveExamples } from "../../examples/serve.ts";
import { browserTest, launchChromium, until } from "./harness/mod.ts";
import { assertNoProblems, at, play } from "./playground.ts";

browserTest("a guest swings, grapples and cuts with the machete", async () => {
  await using site = await serveExamples({ port: 0 });
  await using browser = await launchChromium();
  const host = await play(browser, site, { name: "watcher", quality: "minimal" });
  const guest = await play(browser, site, await host.invite("swinger"));

  const bothSee = async (what, test) => {
    for (const one of [guest, host]) await one.sees(what, ({ pawns }) => test(pawns[guest.pawn]));
  };

  await host.bring(guest, at(-30, 2, -15.1), Math.PI);
  await guest.answer("Take hold", "e");
  await bothSee("the hold", ({ swings }) => swings === "rope");
  await guest.hold("w", "the swing", ({ pawns }) => pawns[guest.pawn].position.z > -10.5);
  await guest.answer("Let go", "Space");
  await bothSee("the letting go", ({ swings }) => swings === null);

  await host.bring(guest, at(-23, 1, -1), -Math.PI / 2);
  await guest.page.keyboard.press("q");
  await guest.page.getByText("Take out a tool first").waitFor();
  await guest.answer("Take out the grapple", "2");
  await guest.aim(BALLOON.centre);
  await guest.answer("Grapple", "q");
  await bothSee("the bite", ({ swings }) => swings === "grapple");
  await guest.hold("Shift", "the reeling", ({ pawns }) => pawns[guest.pawn].position.y > 5);
  await bothSee("the height", ({ position }) => position.y > 4);

  await host.bring(guest, at(-3.5, 0, 0.1));
  await guest.page.keyboard.press("1");
  await bothSee("the machete", ({ wields }) => wields === "machete");
  await guest.aim(at(-3.5, 2.1, -1));
  await guest.page.keyboard.press("q");
  for (const one of [guest, host]) {
    await one.sees("the crate fall", ({ hangingCrate }) => hangingCrate.position.y < 0.4);
  }

  await host.bring(guest, at(0, 0, 7));
  for (const _ of ["the warning", "the reset"]) await guest.page.keyboard.press("r");
  await host.sees("the reset", ({ hangingCrate }) => !hangingCrate.isCut);
  assertNoProblems(host, guest);
});

browserTest("a bot joins over a link of its own, throws and rides", async () => {
  await using site = await serveExamples({ port: 0 });
  await using browser = await launchChromium();
  const host = await play(browser, site, { name: "watcher" });
  const identity = () => host.page.evaluate("JSON.stringify(sessionStorage)");
  const before = await identity();

  await host.record("carry.released", "ziplines.dismounted");
  await host.page.getByRole("button", { name: "Add a bot" }).click();
  for (const line of ["released: thrown", "dismounted: reached-end"]) {
    await until(line, async () => (await host.page.evaluate("heard")).includes(line), 90);
  }

  const routes = await host.read((room) => room.stats().clients.map(({ route }) => route));
  assert.deepEqual(routes, ["direct"]);
  assert.equal(await identity(), before, "the bot leaves the page's own player as it was");

  // The bot must not inherit the room as its page goes.
  await host.page.reload();
  await host.arrived();
  const { isHost, pawns } = await host.state();
  assert.deepEqual([isHost, Object.keys(pawns).length], [true, 1]);
  assertNoProblems(host);
});
