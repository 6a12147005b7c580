// A later version of a game opens the saves of an earlier one.

import assert from "node:assert/strict";
import {
  carry,
  defineFeature,
  field,
  hostRoom,
  interactables,
  pawns,
  prediction,
  ropes,
  standardGear,
} from "ropekit";
import { at, box } from "../scene.ts";
import { features, solo } from "./camp.ts";
import { runTicks } from "./readings.ts";

const shop = (row, { version = 1, table = "stock", limit, migrate } = {}) =>
  defineFeature({
    name: "shop",
    version,
    migrate,
    setup(net) {
      const rows = net.table(table, { row, limit });
      return { rows, spots: net.stream("spots", { of: rows, value: field.vector({ step: 1 }) }) };
    },
  });

const ROW = {
  colour: field.choice(["red", "blue"]),
  price: field.number({ step: 0.25, min: 0, max: 100 }),
  wrap: field.union({ none: {}, paper: { sheets: field.integer() } }),
};
const ITEM = { colour: "blue", price: 12.25, wrap: { kind: "paper", sheets: 2 } };

const old = await hostRoom({ game: "@shops/corner@1", features: [shop(ROW)] });
const id = old.shop.rows.add(ITEM);
old.shop.rows.add(ITEM);
old.shop.spots.set(id, at(1.25, 0, 0));
const restore = old.save();
old.close();

const open = (features, more) =>
  hostRoom({ game: "@shops/corner@2", features, restore, reclaim() {}, ...more });
const refuses = (opening, message) =>
  assert.rejects(opening, { code: "bad-save", reason: "incompatible", message });

Deno.test("added and reordered features, tables, fields, kinds and choices change nothing", async () => {
  const earlier = defineFeature({
    name: "bank",
    version: 1,
    setup: (net) => net.table("loans", { row: {} }),
  });
  const row = {
    note: field.nullable(field.text(9)),
    wrap: field.union({
      foil: {},
      paper: { bow: field.boolean(), sheets: field.integer() },
      none: {},
    }),
    price: field.number({ step: 0.01, min: -5, max: 1000 }),
    colour: field.choice(["green", "blue", "red"]),
  };
  const room = await open([earlier, shop(row, { version: 2 })], {
    profileFields: { hat: field.boolean() },
    profile: { hat: true },
  });

  const wrap = { ...ITEM.wrap, bow: false };
  assert.deepEqual(room.shop.rows.get(id), { ...ITEM, note: null, wrap });
  assert.deepEqual([room.shop.spots.sample(id).value.x, room.shop.spots.drawn(id).x], [1, 1.25]);
  assert.deepEqual(room.players.waiting()[0].profile, { hat: false });
  assert.ok(room.bank.add({}) > id + 1);
  room.close();
});

Deno.test("what the game does not declare is named, and lost only if the game says so", async () => {
  const { price: _, ...priceless } = ROW;
  await refuses(open([]), /"shop.stock", "shop.spots".*discard/);
  await refuses(open([shop(priceless)]), /"shop.stock.price"/);
  await refuses(open([shop(priceless)], { discard: ["shop.stock.pri"] }), /"shop.stock.price"/);
  await refuses(open([shop({ ...ROW, colour: field.choice(["red"]) })]), /stock.colour.*"blue"/);
  await refuses(open([shop({ ...ROW, price: field.integer() })]), /stock.price.*12.25/);
  await refuses(open([shop(ROW, { limit: 1 })]), /2 rows.*limit is 1/);

  (await open([], { discard: ["shop"] })).close();
  const room = await open([shop(priceless)], { discard: ["shop.stock.price"] });
  assert.deepEqual(room.shop.rows.get(id), { colour: "blue", wrap: ITEM.wrap });
  room.close();
});

Deno.test("a feature migrates its older rows, once", async () => {
  const heard = [];
  const later = shop({ pennies: field.integer() }, {
    version: 3,
    table: "goods",
    migrate(save) {
      heard.push(save.version);
      for (const [id, { price }] of save.table("stock")) {
        save.table("goods").set(id, { pennies: price * 100 });
      }
      save.table("shop.stock").clear();
      save.stream("spots").get(id).y = 7;
    },
  });

  const room = await open([later]), again = await open([later], { restore: room.save() });
  for (const { shop, close } of [room, again]) {
    assert.deepEqual([shop.rows.get(id), shop.spots.drawn(id)], [
      { pennies: 1225 },
      at(1.25, 7, 0),
    ]);
    close();
  }
  assert.deepEqual(heard, [1]);

  const failing = (migrate) => open([shop(ROW, { version: 2, migrate })]);
  await refuses(failing(() => assert.fail("too old")), /"shop".*too old/);
  await refuses(failing((save) => save.table("stock").set(-1, ITEM)), /An id of shop.stock/);
  await refuses(failing((save) => save.table("stock").set(id, 5)), /must be an object/);
});

Deno.test("ropes and carryables keep their presets when others come before them", async () => {
  const withPresets = (...names) => {
    const presets = Object.fromEntries(names.map((name) => [name, {}]));
    return [ropes({ presets }), carry({ presets })];
  };
  using room = await solo({ features: withPresets("one", "two") });
  const rope = room.ropes.spawn({ preset: "two", from: at(0, 3, 0), to: at(3, 3, 0) });
  const body = room.carry.spawn({ preset: "two", shape: box(0.4), position: at(0, 1, 0) });

  using later = await solo({ features: withPresets("two", "new", "one"), restore: room.save() });
  assert.deepEqual([later.ropes.get(rope).preset, later.carry.get(body).preset], ["two", "two"]);
});

Deno.test("a pawn keeps its tools, their parts and its move when the catalogue grows", async () => {
  const { tools, parts, movesets } = standardGear;
  const machete = { ...tools.machete, tags: { sharp: {} } };
  const before = { tools: { ...tools, machete }, parts, movesets };
  // Each new name sorts before those that there were.
  const after = {
    tools: {
      ...tools,
      axe: {},
      machete: {
        ...machete,
        tags: { aflame: {}, ...machete.tags },
        sockets: { amulet: { takes: "amulet" }, ...machete.sockets },
      },
    },
    parts: { ...parts, amber: { kind: "amulet" } },
    movesets: { ...movesets, axe: movesets.machete },
  };

  using room = await solo({ features: features(undefined, before) });
  const pawn = room.pawns.spawn({ player: room.player, position: at() });
  for (const tool of ["machete", "grapple-gun"]) room.gear.host.give(pawn, tool);
  room.gear.equip(0);
  await runTicks(room, 30);
  room.gear.host.tag(pawn, "sharp", true);
  room.gear.use();
  await runTicks(room, 4);

  const gearOf = ({ gear }) => ({
    tools: gear.tools(pawn),
    stance: gear.stance(pawn),
    move: gear.view(pawn).move,
  });
  assert.ok(gearOf(room).move && gearOf(room).tools[0].tags.length > 0);
  using later = await solo({
    features: features(undefined, after),
    restore: room.save(),
  });
  assert.deepEqual(gearOf(later), gearOf(room));
});

Deno.test("a game that removes a feature discards what that kept on pawns, and keeps the pawns", async () => {
  using room = await solo({ features: features() });
  const pawn = room.pawns.spawn({ player: room.player, position: at(3) });
  room.gear.host.give(pawn, "machete");
  await runTicks(room, 5);

  const removed = ["ziplines", "carry", "gear", "journal", "levels", "pawns"];
  using later = await solo({ features: [pawns()], restore: room.save(), discard: removed });
  assert.equal(later.pawns.view(pawn).position.x, 3);
});

Deno.test("a hold is dropped when its preset has come to have the other kind", async () => {
  const holding = (
    hold,
    other,
  ) => [prediction(), carry({ presets: { a: { hold }, b: { hold: other } } })];
  for (const [before, after] of [["spring", "attached"], ["attached", "spring"]]) {
    using room = await solo({ features: holding(before, before) });
    const pawn = room.pawns.spawn({ player: room.player, position: at() });
    const body = room.carry.spawn({ preset: "a", shape: box(0.5), position: at(0, 1, -1) });
    assert.equal(room.carry.host.grab(pawn, body), undefined);
    await runTicks(room, 30);

    for (const other of [before, after]) {
      for (const more of [{}, { reclaim() {} }]) {
        using later = await solo({
          features: holding(after, other),
          restore: room.save(),
          ...more,
        });
        await runTicks(later, 90);
        assert.equal(later.carry.heldBy(pawn), null);
        assert.ok(later.bodies.pose(body).position.y < 0.4);
      }
    }
  }
});

Deno.test("interactables keep their state under new timings, and are refused under a new meaning", async () => {
  const having = (a, b) => ({ features: [interactables({ presets: { a, b } })] });
  const door = (openTime) => ({ behaviour: "door", openTime });
  const lever = (positions) => ({ behaviour: "lever", positions });
  using room = await solo(having(door(1), lever(5)));
  const [open, opening, high] = ["a", "a", "b"]
    .map((preset) => room.interactables.spawn({ preset, position: at() }));
  room.interactables.setValue(high, 4);
  room.interactables.setValue(open, 1);
  await runTicks(room, 90);
  room.interactables.setValue(opening, 1);
  await runTicks(room, 30);

  const restore = room.save();
  const openness = ({ interactables }) =>
    [open, opening].map((id) => interactables.get(id).openness);
  using later = await solo({ ...having(door(20), lever(6)), restore });
  await runTicks(later, 1);
  assert.equal(openness(later)[0], 1);
  assert.ok(Math.abs(openness(later)[1] - 0.5) < 0.05);

  await refuses(solo({ ...having(door(1), lever(2)), restore }), /preset "b".*4/);
  await refuses(solo({ ...having({ behaviour: "toggle" }, lever(5)), restore }), /was a door/);
  await refuses(solo({ ...having(door(1), door(1)), restore }), /was no door/);
});
