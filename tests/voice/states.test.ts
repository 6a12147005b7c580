import assert from "node:assert/strict";
import { hostRoom } from "../../mod.ts";
import { voice } from "../../voice/mod.ts";
import { FAR, scene } from "../scene.ts";
import { fakeBrowser, microphone, run, soundOf } from "./browser.ts";

const ON = { status: "on", reason: null };

async function join(game, room, options) {
  const outcome = room.voice.join(options);
  await run(game, 3);
  return await game.settle(outcome);
}

const heard = (listener, speaker) => soundOf(listener.voice.stream(speaker.player));

Deno.test("a runtime with no audio, and a solo game, say so", async () => {
  using game = await scene({ features: [voice()] });
  assert.deepEqual(await join(game, game.clients[0]), { status: "off", reason: "unsupported" });
  assert.deepEqual(game.host.voice.list(), []);

  using _browser = fakeBrowser();
  const solo = await hostRoom({ game: "solo@1", features: [voice()] });
  assert.deepEqual(await solo.voice.join(), { status: "off", reason: "solo" });
  solo.close();
  assert.deepEqual(await solo.voice.join(), { status: "off", reason: "not-joined" });
});

Deno.test("a player on the relay is told so, is asked for nothing, and plays on", async () => {
  using browser = fakeBrowser();
  using game = await scene({ features: [voice()], clients: 0 });
  await join(game, game.host, { microphone: microphone("host") });

  for (const [peer, status] of [[{ relay: "always" }, "off"], [{ direct: false }, "waiting"]]) {
    const room = await game.join(game.network.peer(peer));
    assert.deepEqual(await join(game, room), { status, reason: "relay" });
    assert.equal(room.status, "playing");
    assert.deepEqual(room.voice.list().map(({ id, link }) => [id, link]), [[
      game.host.player,
      null,
    ]]);
  }
  assert.deepEqual([browser.connections, browser.microphones], [[], []]);
});

Deno.test("a player without a microphone listens, and may ask again on the same connection", async () => {
  const failures = { NotAllowedError: "denied", NotFoundError: "no-microphone" };
  for (const [name, reason] of Object.entries(failures)) {
    using browser = fakeBrowser();
    using game = await scene({ features: [voice()], link: FAR });
    const { host, clients: [guest] } = game, reasons = [];
    guest.voice.on("state", (state) => reasons.push(state.reason));
    await join(game, host, { microphone: microphone("host") });

    browser.prompt = () => Promise.reject(new DOMException("", name));
    assert.deepEqual(await join(game, guest), { status: "listening", reason });
    assert.deepEqual([heard(guest, host), heard(host, guest)], ["host", undefined]);
    assert.equal(host.voice.get(guest.player).muted, true);

    browser.prompt = () => {};
    assert.deepEqual(await join(game, guest), ON);
    assert.deepEqual([heard(host, guest), browser.connections.length], ["device", 2]);

    // It is unplugged.
    browser.microphones[0].stop();
    await run(game, 1);
    assert.deepEqual(reasons, ["joining", "asking", reason, "asking", null, "no-microphone"]);
  }
});

Deno.test("leaving or closing frees the microphone, even one that is granted afterwards", async () => {
  for (const end of [(room) => room.voice.leave(), (room) => room.close()]) {
    for (const isLate of [false, true]) {
      using browser = fakeBrowser();
      using game = await scene({ features: [voice()] });
      const { host, clients: [guest] } = game, answer = Promise.withResolvers();
      browser.prompt = () => answer.promise;
      await join(game, host, { microphone: false });

      const outcome = guest.voice.join();
      if (!isLate) answer.resolve();
      await run(game, 2);
      end(guest);
      answer.resolve();
      await run(game, 1);

      assert.deepEqual(await outcome, isLate ? { status: "off", reason: "not-joined" } : ON);
      assert.deepEqual(browser.microphones.map((track) => track.readyState), ["ended"]);
      assert.deepEqual(browser.connections.map((end) => end.connectionState), ["closed", "closed"]);
      assert.equal(host.voice.get(guest.player), undefined);
    }
  }
});

Deno.test("a player who finds the voice chat full gets the next free place", async () => {
  using browser = fakeBrowser();
  using game = await scene({ features: [voice({ maxPlayers: 2 })], clients: 2, link: FAR });
  const [host, first, second] = game.rooms;
  for (const room of [host, first]) await join(game, room, { microphone: microphone("early") });

  assert.deepEqual(await join(game, second), { status: "waiting", reason: "full" });
  assert.deepEqual([browser.connections.length, browser.microphones.length], [2, 0]);

  first.voice.leave();
  await run(game, 3);
  assert.deepEqual([second.voice.state, heard(host, second)], [ON, "device"]);
});

Deno.test("sound and `speaking` follow mute and push to talk, in every combination", async () => {
  using browser = fakeBrowser();
  using game = await scene({ features: [voice()], clients: 2, link: FAR });
  const [host, speaker, outsider] = game.rooms, { player } = speaker;
  let announced = false;
  outsider.voice.on("speaking", ({ speaking }) => {
    assert.notEqual(speaking, announced);
    announced = speaking;
  });
  await join(game, host, { microphone: false });
  await join(game, speaker);

  for (let bits = 0; bits < 16; bits++) {
    const [muted, pushToTalk, pressed, isLoud] = [1, 2, 4, 8].map((bit) => (bits & bit) !== 0);
    speaker.voice.mute(muted);
    speaker.voice.setPushToTalk(pushToTalk);
    speaker.voice.talk(pressed);
    browser.level = isLoud ? 0.02 : 0.005;

    // The sender's own controls wait for no tick.
    const isLive = !muted && (pressed || !pushToTalk);
    assert.equal(heard(host, speaker), isLive ? "device" : undefined);

    await run(game, 1.2);
    for (const room of game.rooms) {
      const info = room.voice.get(player);
      assert.deepEqual([info.muted, info.speaking], [muted, isLive && isLoud]);
    }
    assert.equal(announced, isLive && isLoud);
  }

  speaker.voice.mute(false);
  assert.equal(heard(host, speaker), "device");
  dispatchEvent(new Event("blur"));
  assert.equal(heard(host, speaker), undefined);
});

Deno.test("a pair with no route says so, and connects once there is one", async () => {
  using browser = fakeBrowser();
  using game = await scene({ features: [voice()] });
  const [host, guest] = game.rooms;
  const links = () => [host.voice.get(guest.player).link, guest.voice.get(host.player).link];

  browser.hasRoute = false;
  for (const room of game.rooms) await join(game, room);
  assert.deepEqual(links(), ["connecting", "connecting"]);
  await run(game, 9);
  assert.deepEqual(links(), ["no-route", "no-route"]);

  browser.hasRoute = true;
  await run(game, 21);
  assert.deepEqual([...links(), heard(host, guest)], ["connected", "connected", "device"]);
});

Deno.test("a wrong argument is named", async () => {
  using game = await scene({ features: [voice()], clients: 0 });
  const { voice: chat } = game.host;
  assert.throws(() => chat.join({ microphone: "yes" }), /microphone.*MediaStream/);
  assert.throws(() => chat.mute(1), /voice\.mute/);
  assert.throws(() => chat.talk(), /voice\.talk/);
  assert.throws(() => chat.ignore("Ann"), /voice\.ignore/);
});
