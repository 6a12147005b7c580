import assert from "node:assert/strict";
import { gear } from "../../mod.ts";
import { testBothSides } from "../scene.ts";
import { arm, armoury, DEFINITIONS, listen, outcome } from "./armoury.ts";

const machete = (...parts) => ({
  base: "machete",
  parts: parts.map(([socket, part]) => ({ socket, part })),
});
const STEEL = machete(["blade", "steel-blade"]);

const INVALID = [
  [{ base: "spoon", parts: [] }, "unknown-tool", "build.base"],
  [{ base: "constructor", parts: [] }, "unknown-tool", "build.base"],
  [machete(["blade", "long-blade"], ["scope", "drum"]), "unknown-socket", "build.parts[1].socket"],
  [machete(["blade", "laser"]), "unknown-part", "build.parts[0].part"],
  [machete(["blade", "drum"]), "wrong-socket", "build.parts[0].part"],
  [
    machete(["blade", "long-blade"], ["blade", "long-blade"]),
    "duplicate-socket",
    "build.parts[1].socket",
  ],
  [machete(), "missing-part", "build.parts"],
  [machete(["blade", 7]), "malformed", "build.parts[0].part"],
  [{ ...STEEL, colour: "red" }, "malformed", "build"],
  [null, "malformed", "build"],
];

Deno.test("a working build derives its stats, and survives JSON", async () => {
  using game = await armoury({ clients: 0 });
  const draft = game.host.gear.draft("grapple-gun"), copy = game.host.gear.draft("machete");

  draft.fit("reel", "fast-reel");
  draft.fit("line", "long-line");
  assert.equal(copy.import(JSON.stringify(draft.export())), undefined);

  assert.deepEqual(copy.stats(), { reach: 50, reelSpeed: 16, charges: 0, interval: 0.25 });
  assert.equal(await outcome(game, game.host.gear.acquire(copy.export())), "accepted");
  assert.equal(game.host.gear.tools(game.host.pawns.own)[0].stats.reelSpeed, 16);
});

Deno.test("importing an invalid build names the entry, and the old build stays", async () => {
  using game = await armoury({ clients: 0 });
  const draft = game.host.gear.draft("machete");

  for (const [build, reason, entry] of INVALID) {
    const problem = draft.import(JSON.stringify(build));
    assert.deepEqual([problem.reason, problem.entry], [reason, entry]);
    assert.ok(problem.message.startsWith(entry), problem.message);
  }
  assert.equal(draft.import("{ not json").reason, "malformed");
  assert.equal(draft.fit("blade", null).reason, "missing-part");
  assert.deepEqual(draft.export(), STEEL);
});

testBothSides(
  "asking for an invalid build names the entry, and the old one stays",
  async (side) => {
    using game = await armoury();
    const player = side(game), pawn = arm(game, player, "machete");

    for (const [build, reason, entry] of INVALID) {
      const result = await game.settle(player.gear.rebuild(0, build).result);
      assert.deepEqual([result.reason, result.problem.entry], [reason, entry]);
    }
    const fitted = await game.settle(player.gear.fit(0, "blade", "drum").result);
    assert.equal(
      fitted.problem.message,
      'part is "drum", a "magazine", but "blade" takes "blade".',
    );
    assert.equal(await outcome(game, player.gear.rebuild(0, { base: "relic" })), "wrong-base");

    for (const room of game.rooms) assert.deepEqual(room.gear.active(pawn).build, STEEL);
  },
);

Deno.test("the host refuses invalid data from a peer that skips its own checks", async () => {
  const honest = gear(DEFINITIONS);
  let isCareless = false;
  const careless = {
    ...honest,
    setup(net, { targets, ...needs }) {
      const verb = (name, definition) =>
        targets.seam.verb(name, {
          ...definition,
          check: (step, args) =>
            isCareless && !net.isHost ? undefined : definition.check(step, args),
          effect: (step, args) => isCareless && !net.isHost || definition.effect(step, args),
        });
      return honest.setup(net, { ...needs, targets: { seam: { ...targets.seam, verb } } });
    },
  };
  using game = await armoury({ room: { features: [careless] } });
  const [peer] = game.clients, pawn = arm(game, peer, "machete");
  const heard = listen(game.host, { refused: ({ problem }) => problem.entry });
  isCareless = true;

  const results = [];
  for (
    const send of [
      () => peer.gear.rebuild(0, machete(["blade", "long-blade"], ["scope", "drum"])),
      () => peer.gear.apply({ moveset: "fists", mode: "flying" }),
      () => peer.gear.perform("heavy"),
    ]
  ) results.push(await game.settle(send().result));

  assert.deepEqual(results.map(({ reason, problem }) => [reason, problem?.entry]), [
    ["unknown-socket", "build.parts[1].socket"],
    ["unknown-mode", "application.mode"],
    ["not-an-edge", undefined],
  ]);
  assert.deepEqual(heard, ["refused build.parts[1].socket", "refused application.mode"]);
  assert.deepEqual(game.host.gear.active(pawn).build, STEEL);
  assert.deepEqual(game.host.gear.stance(pawn), { moveset: "machete", mode: "standing" });
});

testBothSides("a part is added, changed and removed with one event each", async (side) => {
  using game = await armoury();
  const player = side(game), tell = ({ socket, previous, part }) => `${socket} ${previous} ${part}`;
  arm(game, player, "machete");
  arm(game, player, "grapple-gun");
  const heard = game.rooms.map((room) =>
    listen(room, {
      "part-added": tell,
      "part-changed": tell,
      "part-removed": tell,
      "acquired": tell,
    })
  );

  for (const entry of [[1, "reel", "fast-reel"], [0, "blade", "long-blade"], [1, "reel", null]]) {
    player.gear.fit(...entry);
    game.run(0.1);
  }
  game.run(1);

  for (const events of heard) {
    assert.deepEqual(events, [
      "part-added reel null fast-reel",
      "part-changed blade steel-blade long-blade",
      "part-removed reel fast-reel null",
    ]);
  }
});

Deno.test("changing one part costs a watcher a few bytes, however much the pawn owns", async () => {
  using game = await armoury({ clients: 3, link: {}, settings: { slots: 16 } });
  const pawn = game.host.pawns.own;
  for (let slot = 0; slot < 16; slot++) game.host.gear.host.give(pawn, "machete");
  game.run(1);
  const sent = () => game.host.stats().clients.find(({ standby }) => !standby).transactionBytes;

  const before = sent();
  game.host.gear.host.rebuild(pawn, 7, machete(["blade", "long-blade"]));
  game.run(1);

  assert.ok(sent() > before && sent() - before <= 16, `${sent() - before} bytes`);
});

Deno.test("swapping magazines does not refill a tool", async () => {
  using game = await armoury({ clients: 0 });
  const pawn = arm(game, game.host, "nailgun"), { gear } = game.host;
  gear.host.recharge(pawn, 0, 0);

  await outcome(game, gear.fit(0, "magazine", "drum"));
  assert.equal(gear.active(pawn).charges, 5);
  await outcome(game, gear.fit(0, "magazine", null));
  assert.equal(gear.active(pawn).charges, 0);
});

Deno.test("definitions survive JSON, and a wrong one is refused by its path", () => {
  assert.deepEqual(
    gear(JSON.parse(JSON.stringify(DEFINITIONS))).settings,
    gear(DEFINITIONS).settings,
  );

  const jab = "movesets.fists.modes.boxing.moves.jab";
  for (
    const [path, value] of [
      [`${jab}.next.light`, "kick"],
      [`${jab}.combo.to`, 0.1],
      [`${jab}.duration`, 0],
      ["movesets.fists.modes.guard.openers.light", "jab"],
      ["movesets.fists.mode", "flying"],
      ["tools.machete.moveset", "sword"],
      ["tools.machete.input", "heavy"],
      ["tools.machete.sockets.blade.standard", "drum"],
      ["tools.nailgun.stats.charges", 1.5],
      ["tools.nailgun.tags.reloading.seconds", 0],
    ]
  ) {
    const definitions = structuredClone(DEFINITIONS), keys = path.split(".");
    keys.slice(0, -1).reduce((inner, key) => inner[key], definitions)[keys.at(-1)] = value;
    assert.throws(
      () => gear(definitions),
      ({ message }) => message.startsWith(`gear().${path} must`),
    );
  }
});
