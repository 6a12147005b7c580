import assert from "node:assert/strict";
import { createSignallingServer } from "../../../net/server/mod.ts";
import { readServerMessage } from "../../../net/signalling/protocol/messages.ts";
import { launchChromium, launchFirefox, programTest } from "../../e2e/harness/mod.ts";
import { eventually, seatedSocket, serve } from "./loopback.ts";

const STUN = "stun:localhost:3478";
const TURN = ["turn:localhost:3478?transport=udp", "turns:localhost:443?transport=tcp"];
const LOGIN = { username: "user", credential: "hunter2" };

const answerFor = (username) => [{ urls: TURN, username, credential: "hunter2" }];

/** The servers that a new player gets, as its own check of the message reads them. */
async function handedOut({ url }) {
  using player = await seatedSocket(url);
  const { servers } = readServerMessage(JSON.stringify(await player.heard("ice")));
  return JSON.parse(JSON.stringify(servers));
}

/** Lets a test put the wall clock forward. */
function movableClock() {
  const real = Date.now;
  let ahead = 0;
  Date.now = () => real() + ahead;
  return { skip: (seconds) => ahead += 1000 * seconds, [Symbol.dispose]: () => Date.now = real };
}

Deno.test("each provider's answer reaches players in one form", async () => {
  const apart = [{ urls: [STUN] }, { urls: TURN, ...LOGIN }];
  const twilio = (stun) => ({
    ttl: "86400",
    password: "hunter2",
    ice_servers: [{ url: stun, urls: stun }, ...TURN.map((url) => ({ url, urls: url, ...LOGIN }))],
  });
  const together = { urls: [STUN, ...TURN], ...LOGIN };
  const many = Array.from({ length: 16 }, (_, index) => `turn:localhost:${3478 + index}`);

  for (
    const [answer, expected] of [
      [{ iceServers: apart }, apart],
      [{ iceServers: together }, [together]],
      [twilio(STUN), apart],
      [twilio(`${STUN}?transport=udp`), apart],
      [[{ urls: STUN }, ...TURN.map((urls) => ({ urls, ...LOGIN }))], apart],
      [[{ url: STUN, username: "", credential: null }], [{ urls: [STUN] }]],
      [many.map((urls) => ({ urls, ...LOGIN })), [{ urls: many, ...LOGIN }]],
    ]
  ) {
    await using server = await serve({
      stun: ["stun:127.0.0.1"],
      iceServers: () => Promise.resolve(answer),
    });
    assert.deepEqual(await handedOut(server), [{ urls: ["stun:127.0.0.1"] }, ...expected]);
  }
});

Deno.test("an answer that players could not use is refused at start, without its credential", async () => {
  for (
    const [answer, message] of [
      [undefined, /must be a list of servers/],
      [{ error: "unauthorized" }, /must be a list of servers/],
      [JSON.stringify(LOGIN), /must be a list of servers/],
      [[], /must be a list of 1 to/],
      [[null], /\[0\]\.urls\[0\] must be an address/],
      [[{ urls: STUN }, { urls: "turn:localhost:99999", ...LOGIN }], /\[1\]\.urls\[0\] must be/],
      [[{ urls: TURN, credential: "hunter2" }], /\[0\]\.username must be/],
      [[{ urls: TURN, username: "user", credential: "hunter2".repeat(99) }], /credential must be/],
      [[..."abcdefg"].flatMap(answerFor), /at most 16 addresses, with 6 different credentials/],
    ]
  ) {
    await assert.rejects(createSignallingServer({ iceServers: () => answer }), (error) => {
      assert.match(error.message, message);
      return error.code === "invalid-value" && !error.message.includes("hunter2");
    });
  }
});

for (const [iceLifetime, ttl] of [[1000, undefined], [5000, "1000"], [1000, 5000]]) {
  Deno.test(`an answer is cached for half its life: asked ${iceLifetime}, given ${ttl}`, async () => {
    using clock = movableClock();
    const asked = [];
    const iceServers = ({ lifetime }) => ({
      ttl,
      iceServers: answerFor(`${asked.push(lifetime)}`),
    });
    await using server = await serve({ iceServers, iceLifetime });

    clock.skip(450);
    await new Promise((resolve) => setTimeout(resolve, 300));
    for (let player = 0; player < 5; player++) {
      assert.deepEqual(await handedOut(server), answerFor("1"));
    }

    clock.skip(50);
    await eventually(() => asked.length > 1);
    assert.deepEqual(await handedOut(server), answerFor("2"));
    assert.deepEqual(asked, [iceLifetime, iceLifetime]);
  });
}

Deno.test("a player who stays is sent the renewed answer", async () => {
  using clock = movableClock();
  let calls = 0;
  await using server = await serve({ iceServers: () => answerFor(`${++calls}`), iceLifetime: 300 });
  using player = await seatedSocket(server.url);

  const pongs = () => player.messages.filter(({ type }) => type === "pong").length;
  await eventually(async () => {
    const before = pongs();
    clock.skip(8);
    await new Promise((resolve) => setTimeout(resolve, 250));
    player.say({ type: "ping" });
    await eventually(() => pongs() > before);
    return (await player.heard("ice")).servers[0].username !== "1";
  });
});

Deno.test("through a provider's outage, the last answer serves until it expires", async () => {
  using clock = movableClock();
  const down = () => Promise.reject(new Error("No route (https://localhost/turn?apiKey=hunter2)"));
  let provider = down;
  await using server = await serve({ iceServers: () => provider(), iceLifetime: 1000 });
  const failures = () => server.lines.filter((line) => line.includes("ice failed")).length;

  async function failAfter(seconds, fault) {
    const before = failures();
    provider = fault;
    clock.skip(seconds);
    await eventually(() => failures() > before);
  }
  async function recover(username) {
    provider = () => answerFor(username);
    clock.skip(60);
    await eventually(async () => (await handedOut(server))[0]?.username === username);
  }

  assert.deepEqual([failures(), await handedOut(server)], [1, []]);
  await recover("first");

  await failAfter(500, down);
  await failAfter(100, () => [{ urls: "turn://localhost" }]);
  assert.deepEqual(await handedOut(server), answerFor("first"));

  await failAfter(400, () => assert.fail("at once"));
  assert.deepEqual(await handedOut(server), []);
  await recover("second");
  assert.ok(!server.lines.join().includes("hunter2"));
});

Deno.test("a provider that hangs holds up no player, and is given up on", async () => {
  using clock = movableClock();
  const signals = [];
  const iceServers = ({ signal }) =>
    signals.push(signal) === 1 ? answerFor("first") : new Promise(() => {});
  await using server = await serve({ iceServers, iceLifetime: 1000 });

  clock.skip(500);
  await eventually(() => signals.length === 2);
  assert.deepEqual(await handedOut(server), answerFor("first"));

  await eventually(() => signals.length === 3);
  assert.equal(signals[1].aborted, true);
  await server.close();
  assert.equal(signals[2].aborted, true);
});

programTest("an address is taken only if browsers take it", ["chromium", "firefox"], async () => {
  const hosts = [
    ...["localhost", "127.0.0.1", "[::1]", "::1", "[1]", "127.0.0.999", "//localhost", ""],
    ...["..", ".", "a..localhost", "localhost."],
  ];
  const ends = [
    ...["", ":3478", ":53", ":443", ":25", ":5060", ":0", ":65536", ":port", ":1:2", "/", "#a"],
    ...["?transport=udp", ":80?transport=tcp", "?transport=tls", "?transport=UDP", "?x=1"],
  ];
  const addresses = ["stun", "stuns", "turn", "turns"].flatMap((scheme) =>
    [...hosts, ...ends.map((end) => `localhost${end}`)].map((rest) => `${scheme}:${rest}`)
  );

  const taken = [];
  for (const address of addresses) {
    const options = address.startsWith("stun")
      ? { stun: [address] }
      : { turn: { urls: [address], secret: "shared" } };
    await createSignallingServer(options).then(
      (server) => (taken.push(address), server.close()),
      (error) => assert.match(error.message, /\[0\] must be an address/),
    );
  }

  await using site = await serve();
  let takenByAll = addresses;
  for (const launch of [launchChromium, launchFirefox]) {
    await using browser = await launch();
    const { page } = await browser.open(site.url);
    // Nothing is sent until a connection makes an offer.
    takenByAll = await page.evaluate((addresses) =>
      addresses.filter((urls) => {
        try {
          new RTCPeerConnection({ iceServers: [{ urls, username: "a", credential: "b" }] }).close();
          return true;
        } catch {
          return false;
        }
      }), takenByAll);
  }
  assert.deepEqual(taken, takenByAll);
});
