import assert from "node:assert/strict";
import { seededRandom } from "../../../common/mod.ts";
import { at, FAR } from "../../scene.ts";
import { collect, lobby, ROUGH } from "./lobby.ts";

Deno.test("listeners hear of each added, changed and removed row", async () => {
  using game = await lobby({ link: FAR });
  const { scores } = game.host.board, heard = [];
  for (const name of ["added", "changed", "removed"]) {
    game.clients[0].board.scores.on(name, ({ row }) => heard.push(`${name} ${row.points}`));
  }

  const id = scores.add({ name: "rider", points: 1 });
  game.run(1 / 60);
  scores.update(id, { points: 2 });
  game.run(1 / 60);
  scores.remove(id);
  game.run(1);

  assert.deepEqual(heard, ["added 1", "changed 2", "removed 2"]);
  assert.throws(() => game.clients[0].board.scores.remove(id), { code: "host-only" });
});

Deno.test("only the field that changed travels", async () => {
  using game = await lobby();
  const { scores } = game.host.board, sent = () => game.host.stats().clients[0].transactionBytes;
  const id = scores.add({ name: "x".repeat(1000), points: 1 });
  game.run(1);

  const before = sent();
  scores.update(id, { points: 2 });
  game.run(1);
  assert.equal(sent() - before, 3);
});

Deno.test("on a rough link, ticks arrive whole and events once and in order, backlogs included", async () => {
  using game = await lobby({ clients: 3, link: ROUGH, seed: 3 });
  const { scores, said, rang } = game.host.board, random = seededRandom(3);
  const [left, right] = [0, 0].map((points) => scores.add({ name: "", points }));

  const logs = game.rooms.map(({ board }) => {
    const log = [], read = (id) => board.scores.get(id).points;
    board.said.on(({ text }) => log.push(text.length));
    board.rang.on(({ times }) => log.push([times, read(left), read(right)]));
    return log;
  });

  let times = 0;
  game.run(10, () => {
    rang.emit({ times: ++times });
    scores.update(left, { points: times });
    if (random() < 0.2) said.emit({ text: "x".repeat(random() < 0.1 ? 1900 : 5) });
    scores.update(right, { points: -times });
  });
  game.run(4);

  const rings = logs[0].filter(Array.isArray);
  assert.deepEqual(rings, Array.from({ length: 600 }, (_, n) => [n + 1, n + 1, -n - 1]));
  for (const log of logs) assert.deepEqual(log, logs[0]);
  assert.ok(game.peerOf(game.clients[0]).received.reliable.bytes > 10_000);
});

Deno.test("a huge tick goes in chunks, and packets stay within their size", async () => {
  using game = await lobby({ link: { ...FAR, bandwidth: 200_000 } });
  const largest = { reliable: 0, unreliable: 0 }, { scores } = game.host.board;
  game.peerOf(game.host).corrupt((bytes, channel) => {
    largest[channel] = Math.max(largest[channel], bytes.length);
    return bytes;
  });
  const sizes = collect(
    game.clients[0].board.scores,
    "added",
    () => game.clients[0].board.scores.size,
  );

  for (let row = 0; row < 200; row++) scores.add({ name: `${row}`.repeat(500), points: row });
  game.run(5);

  assert.deepEqual(sizes, Array(200).fill(200));
  assert.equal(largest.reliable, 1100);
  assert.ok(largest.unreliable <= 1100);
});

Deno.test("rows, their streams and events reach only their audience", async () => {
  using game = await lobby({ clients: 3, link: FAR });
  const { hands, deck, said, pointers } = game.host.board, [standby, , holder] = game.clients;
  const heard = game.rooms.map(({ board }) => {
    const texts = [];
    board.said.on(({ text }) => texts.push(text));
    return texts;
  });

  deck.add({ card: "top" });
  const hand = hands.add({ player: holder.player, card: "ace" });
  const other = hands.add({ player: standby.player, card: "two" });
  for (const id of [hand, other]) pointers.set(id, at(1, 2, 3));
  said.emit({ text: "all" });
  said.emit({ text: "host" }, "host");
  said.emit({ text: "one" }, holder.player);
  game.run(1);

  assert.deepEqual(heard, [["all", "host"], ["all"], ["all"], ["all", "one"]]);
  assert.deepEqual(game.rooms.map(({ board }) => board.deck.size), [1, 0, 0, 0]);
  assert.deepEqual(game.rooms.map(({ board }) => board.hands.has(hand)), [
    true,
    false,
    false,
    true,
  ]);
  assert.deepEqual(holder.board.pointers.sample(hand).value, at(1, 2, 3));
  assert.equal(holder.board.pointers.sample(other), undefined);

  hands.update(hand, { player: standby.player });
  game.run(1);
  assert.deepEqual(game.rooms.map(({ board }) => board.hands.has(hand)), [
    true,
    true,
    false,
    false,
  ]);
});

Deno.test("a moving row that goes and comes back under its id loses no packet", async () => {
  using game = await lobby({ link: { roundTrip: 0.02 } });
  const { dots, spots } = game.host.board, [client] = game.clients;

  let tick = 0;
  game.run(5, () => {
    if (++tick % 40 === 20) return dots.remove(7);
    dots.set(7, {});
    spots.set(7, at(tick / 10));
  });
  dots.set(7, {});
  spots.set(7, at(99));
  game.run(1);

  assert.equal(client.stats().link.malformed, 0);
  assert.deepEqual(client.board.spots.drawn(7), at(99));
});

Deno.test("a late joiner sees the present at once, and hears nothing that is past", async () => {
  using game = await lobby({ clients: 0, link: FAR });
  const { scores, said } = game.host.board;
  const gone = scores.add({ name: "gone", points: 0 });
  scores.add({ name: "here", points: 5 });
  said.emit({ text: "before" });
  game.run(1);
  scores.remove(gone);

  const { board } = await game.join();
  assert.deepEqual([...board.scores].map(([, row]) => row), [{ name: "here", points: 5 }]);

  const heard = collect(board.scores, "added", ({ row }) => row.name);
  board.said.on(({ text }) => heard.push(text));
  game.run(1);
  assert.deepEqual(heard, ["here"]);
});

Deno.test("a request needs no pawn, and the host's player gets its result as a client does", async () => {
  using game = await lobby({ link: FAR });
  for (const room of game.rooms) {
    const heard = collect(room.requests, "result", ({ reason }) => reason ?? "accepted");
    room.board.score.send({ points: 101 });
    room.board.score.send({ points: 4 });
    assert.deepEqual([heard, room.board.scores.get(room.player)], [[], undefined]);

    game.run(1);
    assert.deepEqual(heard, ["greedy", "accepted"]);
    assert.equal(room.board.scores.get(room.player).points, 4);
  }
});

Deno.test("a lost packet delays a request by one send interval", async () => {
  async function ticksToArrive(toLose) {
    using game = await lobby({ link: { roundTrip: 0.1 } });
    const [client] = game.clients;
    game.run(1);
    game.peerOf(client).corrupt((bytes) => toLose-- > 0 ? undefined : bytes);
    client.board.score.send({ points: 1 });

    let ticks = 0;
    game.run(1, () => ticks += game.host.board.scores.size === 0 ? 1 : 0);
    return ticks;
  }
  assert.ok(await ticksToArrive(1) - await ticksToArrive(0) <= 2);
});

Deno.test("a tick holds a bounded number of events", async () => {
  using game = await lobby();
  let heard = 0;
  game.clients[0].board.rang.on(() => heard++);

  for (let times = 0; times < 10_000; times++) game.host.board.rang.emit({ times });
  assert.throws(() => game.host.board.rang.emit({ times: 0 }), { code: "limit" });
  game.run(1);
  assert.equal(heard, 10_000);
});
