// A whole game over each way that two peers can meet, with the real programs.

import assert from "node:assert/strict";
import { serveExamples } from "../../examples/serve.ts";
import { denizen } from "./denizen.ts";
import {
  freePort,
  programTest,
  startCoturn,
  startProgram,
  TEST_ADDRESS,
  until,
} from "./harness/mod.ts";
import { stateOf } from "./playground_state.ts";

/** A client cuts the hanging crate down and picks it up. Returns the route that it played over. */
async function playOver(hostTransport, clientTransport = hostTransport) {
  using host = await denizen(hostTransport);
  using client = await denizen(clientTransport, { code: host.code });

  const pawn = await until("a pawn", () => client.pawns.own);
  const { ropes: [rope], bodies: [crate] } = client.playground.station("hangingCrate");
  host.pawns.teleport(pawn, { x: -3.5, y: 0, z: 0.5 });

  await until("the rope to be in reach", () => !client.ropes.check.cut(rope, { at: 0.8 }));
  assert.equal((await client.ropes.cut(rope, { at: 0.8 }).result).reason, undefined);
  await until("the crate to fall", () => stateOf(client).hangingCrate.position.y < 0.4);

  assert.equal((await client.carry.grab(crate).result).reason, undefined);
  assert.equal(host.carry.heldBy(pawn), crate);
  assert.equal(stateOf(host).hangingCrate.isCut, true);

  return stateOf(client).route;
}

programTest("a game is played through coturn alone", ["coturn"], async () => {
  await using coturn = await startCoturn();
  const signalling = { turn: { urls: [coturn.url], secret: coturn.secret } };
  await using site = await serveExamples({ port: 0, signalling });

  const route = await playOver({ server: site.url, relay: "never", iceTransportPolicy: "relay" });

  assert.equal(route, "turn");
});

Deno.test("a game is played through the relay alone", async () => {
  await using site = await serveExamples({ port: 0 });

  assert.equal(await playOver({ server: site.url, relay: "always" }), "relay");
});

programTest("a host and a client meet through two servers and one Redis", ["redis"], async () => {
  const port = freePort();
  const flags = [
    "--bind",
    TEST_ADDRESS,
    "--port",
    `${port}`,
    "--save",
    "",
    "--protected-mode",
    "no",
  ];
  await using _redis = await startProgram("redis", flags, port);

  const signalling = { redis: `redis://${TEST_ADDRESS}:${port}`, secret: crypto.randomUUID() };
  await using east = await serveExamples({ port: 0, signalling });
  await using west = await serveExamples({ port: 0, signalling });

  assert.equal(await playOver({ server: east.url }, { server: west.url }), "direct");
});
