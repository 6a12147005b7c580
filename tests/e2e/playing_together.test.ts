import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { serveExamples } from "../../examples/serve.ts";
import { browserTest, launchChromium, launchFirefox, programTest, until } from "./harness/mod.ts";
import { assertNoProblems, at, distance, play, type Visitor } from "./playground.ts";

const HANGING_ROPE = at(-3.5, 2.1, -1);

/** Walks ahead, and waits for the others to have seen it. */
async function walk(walker: Visitor, ...watchers: Visitor[]) {
  const { z } = (await walker.state()).pawns[walker.pawn].position;
  const hasWalked = ({ pawns }) => pawns[walker.pawn]?.position.z > z + 0.5;

  await walker.walk("s", "the pawn to walk", hasWalked);
  for (const watcher of watchers) await watcher.sees("the other pawn walk", hasWalked);
}

browserTest("two pages walk, cut, ride and throw, and a third joins late", async () => {
  await using site = await serveExamples({ port: 0 });
  await using browser = await launchChromium();
  const host = await play(browser, site, { name: "cutter", quality: "minimal" });
  const guest = await play(browser, site, await host.invite("rider"));
  const both = [host, guest];

  assert.equal((await host.state()).isHost, true);
  assert.equal((await guest.state()).route, "direct");
  for (const one of both) {
    await one.record("ropes.cut", "ziplines.mounted", "ziplines.dismounted", "carry.released");
  }

  await walk(host, guest);
  await walk(guest, host);

  await host.bring(host, at(-3.5, 0, 1));
  await host.aim(HANGING_ROPE);
  assert.ok((await guest.state()).hangingCrate.position.y > 1.2);
  await host.answer("Cut", "f");
  for (const one of both) {
    await one.sees("the crate fall", ({ hangingCrate }) => hangingCrate.position.y < 0.4);
  }

  await host.bring(guest, at(4, 0, -4.5));
  await guest.answer("Ride", "e");
  for (const one of both) {
    await one.sees("the rider land", ({ pawns }) => {
      const { position, mode } = pawns[guest.pawn];
      return position.z < -30 && mode === "walking";
    });
  }

  await host.bring(guest, at(1, 0, 3.3));
  await guest.aim(at(1, 0.3, 1.5));
  await guest.answer("Pick up", "e");
  for (const one of both) {
    await one.sees(
      "the hold",
      ({ pawns, lightCrate }) => pawns[guest.pawn].holds === lightCrate.body,
    );
  }

  await guest.answer("Throw", "q");
  const hasLanded = ({ lightCrate }) => lightCrate.phase === "idle" && lightCrate.position.z < 0;
  const truth = await host.sees("the crate land", hasLanded);
  for (const one of both) {
    await one.hears(["cut", "mounted", "dismounted: reached-end", "released: thrown"]);
  }

  const latecomer = await play(browser, site, await host.invite("latecomer"));
  for (const one of [guest, latecomer]) {
    const seen = await one.sees(
      "the present",
      (state) => hasLanded(state) && Object.keys(state.pawns).length === 3,
    );

    assert.ok(seen.hangingCrate.isCut);
    assert.ok(distance(seen.hangingCrate.position, truth.hangingCrate.position) < 0.02);
    assert.ok(distance(seen.lightCrate.position, truth.lightCrate.position) < 0.02);
    assert.ok(distance(seen.pawns[host.pawn].position, at(-3.5, 0, 1)) < 0.05);
  }
  assertNoProblems(host, guest, latecomer);
});

browserTest("a page joins a Deno host, and cuts a rope there", async () => {
  await using site = await serveExamples({ port: 0 });
  await using browser = await launchChromium();
  const script = fileURLToPath(new URL("../../examples/playground/host.ts", import.meta.url));
  const args = ["run", "-qA", "--no-check", script, site.url];
  await using host = new Deno.Command(Deno.execPath(), { args, stdout: "piped" }).spawn();

  let printed = "";
  host.stdout.pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: (text) => void (printed += text) }));
  const [, room] = await until("the invite link", () => printed.match(/\?room=(\w+)\n/), 90);

  const guest = await play(browser, site, { room });
  const { isHost, route } = await guest.state();
  assert.deepEqual({ isHost, route }, { isHost: false, route: "direct" });

  await guest.aim(HANGING_ROPE);
  await guest.walk(
    "w",
    "the rope to be near",
    ({ pawns }) => distance(pawns[guest.pawn].position, at(-3.5, 0, -1)) < 2.3,
  );
  await guest.aim(HANGING_ROPE);
  await guest.answer("Cut", "f");

  await guest.sees("the crate fall", ({ hangingCrate }) => hangingCrate.position.y < 0.5);
  assertNoProblems(guest);
});

programTest("Firefox and Chromium play together", ["firefox", "chromium"], async () => {
  await using site = await serveExamples({ port: 0 });
  await using chromium = await launchChromium();
  await using firefox = await launchFirefox();
  const host = await play(chromium, site, { name: "chromium" });
  const guest = await play(firefox, site, await host.invite("firefox"));
  assert.equal((await guest.state()).route, "direct");

  await walk(host, guest);
  await walk(guest, host);

  await host.bring(guest, at(-3.5, 0, 1));
  await guest.aim(HANGING_ROPE);
  await guest.answer("Cut", "f");
  for (const one of [host, guest]) {
    await one.sees("the crate fall", ({ hangingCrate }) => hangingCrate.position.y < 0.4);
  }
  assertNoProblems(host, guest);
});
