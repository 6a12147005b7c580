// Voice between real pages, with the browser's fake microphone.

import assert from "node:assert/strict";
import { hostRoom, pawns, webrtc } from "../../mod.ts";
import { ammoPhysics } from "../../physics/ammo/mod.ts";
import { voice } from "../../voice/mod.ts";
import { HAS_OWN_NETWORK } from "./harness/network.ts";
import {
  browserTest,
  launchChromium,
  launchFirefox,
  programTest,
  servePage,
  startCoturn,
  until,
} from "./harness/mod.ts";

const PAGE = new URL("./voice.page.ts", import.meta.url);
const ON = { status: "on", reason: null };

/** The RMS above which a beep is heard, and below which nothing is. */
const AUDIBLE = 0.003, SILENT = 0.0003;

async function enter(tab, code, options) {
  const run = (script) => tab.page.evaluate(script);
  const holds = (condition) => until(condition, () => run(condition));
  await holds("'enter' in globalThis");
  const ids = await run(`enter(${JSON.stringify(code)}, ${JSON.stringify(options)})`);

  const measure = (other) => run(`measure(${other.player})`);
  const hears = (other) =>
    until(`player ${other.player}'s sound`, async () => (await measure(other)).heard > AUDIBLE);
  const hearsNothing = (other) =>
    until("silence", async () => (await measure(other)).heard < SILENT);
  return { ...tab, ...ids, run, holds, measure, hears, hearsNothing };
}

/** By where the speaker stands: (near / d - near / far) / (1 - near / far). */
const SHARES = [[2, 1], [6, 2 / 7], [-15, 1 / 14], [31, 0]];

/** Each share is far from the last, so a voice that did not follow its pawn would be waited for in vain. */
async function assertFades(host, listener, speaker) {
  for (const [x, share] of SHARES) {
    await host.run(`put(${speaker.player}, ${x})`);
    await until(`${share} of the sound at ${x} m`, async () => {
      const { sent, heard } = await listener.measure(speaker);
      return sent > AUDIBLE && Math.abs(heard / sent - share) <= 0.1 * share + 0.002;
    });
  }
}

browserTest("a voice fades with distance, also after the host has left", async () => {
  await using site = await servePage(PAGE);
  await using browser = await launchChromium({ microphone: "granted" });
  const host = await enter(await browser.open(site.url));
  const speaker = await enter(await browser.open(site.url), host.code);
  const listener = await enter(await browser.open(site.url), host.code);

  await host.run("room.voice.mute()");
  assert.deepEqual(await host.run("room.voice.join()"), ON);
  assert.deepEqual(await speaker.run("room.voice.join()"), ON);
  assert.deepEqual(await listener.run("room.voice.join({ microphone: false })"), {
    status: "listening",
    reason: "listen-only",
  });
  await listener.holds("room.voice.list().filter(({ link }) => link === 'connected').length === 2");
  await assertFades(host, listener, speaker);
  assert.deepEqual(await listener.run("[...spoke]"), [speaker.player]);

  await host.page.close();
  await speaker.holds("room.isHost");
  await listener.holds("room.status === 'playing' && room.voice.list().length === 2");
  await assertFades(speaker, listener, speaker);

  assert.equal(await listener.run("calls.length"), 2, "The change of host made no new connection.");
  for (const each of [speaker, listener]) {
    assert.deepEqual([each.problems, await each.run("warnings")], [[], []]);
  }
});

browserTest("mute, push to talk, a hidden tab, a reload and a removal are all heard", async () => {
  await using site = await servePage(PAGE);
  await using browser = await launchChromium({ microphone: "granted" });
  const host = await enter(await browser.open(site.url));
  let guest = await enter(await browser.open(site.url), host.code);
  for (const each of [host, guest]) await each.run("room.voice.join()");
  await host.hears(guest);

  for (
    const [silence, restore] of [
      [() => guest.run("room.voice.mute()"), () => guest.run("room.voice.mute(false)")],
      [() => guest.run("room.voice.setPushToTalk(true)"), () => guest.run("room.voice.talk(true)")],
      [
        () => host.run(`room.voice.ignore(${guest.player})`),
        () => host.run(`room.voice.ignore(${guest.player}, false)`),
      ],
    ]
  ) {
    await silence();
    await host.hearsNothing(guest);
    await restore();
    await host.hears(guest);
  }

  const { player } = guest;
  await guest.page.reload();
  guest = await enter(guest, host.code);
  assert.equal(guest.player, player);
  await guest.hide();
  assert.deepEqual(await guest.run("room.voice.join()"), ON);
  await host.hears(guest);
  await guest.show();
  await guest.hears(host);

  // The removed page keeps its end open, as one that wanted to listen on would.
  await guest.run("void (calls[0].close = () => {})");
  await host.run(`room.players.remove(${player})`);
  await host.holds("calls.every((call) => call.connectionState === 'closed')");
  await until("the packets to stop", async () => {
    const count = async () => (await guest.run("reports('inbound-rtp')"))[0]?.packetsReceived;
    const before = await count();
    await new Promise((resolve) => setTimeout(resolve, 1500));
    return await count() === before;
  });
  assert.deepEqual([host.problems, guest.problems], [[], []]);
});

// On loopback, a page that may not use the microphone finds no address.
if (HAS_OWN_NETWORK) {
  browserTest("under a host in Deno, a player who refuses the microphone listens", async () => {
    await using site = await servePage(PAGE);
    await using browser = await launchChromium({ microphone: "denied" });
    await using stack = new AsyncDisposableStack();
    const physics = stack.adopt(await ammoPhysics(), (world) => world.dispose());
    const shape = { kind: "box", size: { x: 20, y: 1, z: 20 } } as const;
    physics.addStatic({ shape, position: { x: 0, y: -0.5, z: 0 } });
    const transport = webrtc({ server: site.url.replace(/\/playground.*/, "") });
    const setup = { game: "voice@1", features: [pawns(), voice()], physics, transport };
    const room = await hostRoom({ ...setup, play: false });
    stack.defer(() => new Promise((resolve) => setTimeout(resolve, 2000)));
    stack.defer(() => room.close());
    assert.deepEqual(await room.voice.join(), { status: "off", reason: "unsupported" });

    const listener = await enter(await browser.open(site.url), room.code);
    const speaker = await enter(await browser.open(site.url), room.code);
    const relayed = await enter(await browser.open(site.url), room.code, { relay: "always" });
    assert.deepEqual(await relayed.run("room.voice.join()"), { status: "off", reason: "relay" });
    assert.deepEqual(await listener.run("room.voice.join()"), {
      status: "listening",
      reason: "denied",
    });

    const state = await speaker.run(`{
      const tone = new OscillatorNode(voices.context, { frequency: 2000 });
      const { stream } = tone.connect(voices.context.createMediaStreamDestination());
      tone.start();
      room.voice.join({ microphone: stream });
    }`);
    assert.deepEqual(state, ON);
    await listener.hears(speaker);

    // Facing -Z, +X is to the right. The fake microphone's beep is too low to tell sides by.
    room.pawns.spawn({ player: listener.player, position: { x: 0, y: 0, z: 0 } });
    const pawn = room.pawns.spawn({ player: speaker.player, position: { x: 0, y: 0, z: 0 } });
    for (const [x, near, far] of [[3, "right", "left"], [-3, "left", "right"]] as const) {
      room.pawns.teleport(pawn, { x, y: 0, z: 0 });
      await until(`the voice on the ${near}`, async () => {
        const levels = await listener.measure(speaker);
        return levels[near] > AUDIBLE && levels[near] > 1.5 * levels[far];
      });
    }
    // Opus sends 50 packets a second.
    const [{ bytesSent, packetsSent }] = await speaker.run("reports('outbound-rtp')");
    assert.ok(bytesSent / packetsSent * 8 * 50 < 1.1 * 24_000, `${bytesSent} in ${packetsSent}`);

    await relayed.holds(`room.voice.get(${speaker.player}).speaking`);
    assert.deepEqual([listener.problems, speaker.problems, relayed.problems], [[], [], []]);
  });
}

programTest("a player who keeps to TURN shows no address of its own", [
  "chromium",
  "coturn",
], async () => {
  await using coturn = await startCoturn();
  const turn = { urls: [coturn.url], secret: coturn.secret };
  await using site = await servePage(PAGE, { signalling: { turn } });
  await using browser = await launchChromium({ microphone: "granted" });
  const host = await enter(await browser.open(site.url));
  const shy = await enter(await browser.open(site.url), host.code, { iceTransportPolicy: "relay" });

  for (const each of [host, shy]) assert.deepEqual(await each.run("room.voice.join()"), ON);
  await host.hears(shy);
  await shy.hears(host);

  const own = await shy.run("reports('local-candidate')");
  const seen = await host.run("reports('remote-candidate')");
  assert.ok(seen.length > 0 && own.every(({ relayProtocol }) => relayProtocol));
  assert.ok(seen.every(({ port }) => own.some((each) => each.port === port)));
});

programTest("Firefox and Chromium hear each other, whichever calls", [
  "chromium",
  "firefox",
], async () => {
  await using site = await servePage(PAGE);
  await using chromium = await launchChromium({ microphone: "granted" });
  await using firefox = await launchFirefox({ microphone: "granted" });
  const host = await enter(await chromium.open(site.url));
  const guest = await enter(await firefox.open(site.url), host.code);
  await host.run("room.voice.join()");

  for (const caller of [guest, host]) {
    await caller.run("room.voice.leave()");
    assert.deepEqual(await caller.run("room.voice.join()"), ON);
    await host.hears(guest);
    await until(
      "Firefox to receive",
      async () => (await guest.run("reports('inbound-rtp')"))[0]?.packetsReceived > 20,
    );
  }
  for (const each of [host, guest]) assert.deepEqual(await each.run("warnings"), []);
});
