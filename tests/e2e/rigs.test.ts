// The playground's rigs in Chromium, worked with keys.

import assert from "node:assert/strict";
import { NET, PILLAR } from "../../examples/playground/level/structures.ts";
import { serveExamples } from "../../examples/serve.ts";
import { browserTest, launchChromium, until } from "./harness/mod.ts";
import { assertNoProblems, at, distance, play } from "./playground.ts";

browserTest("a player works the tackle, the net, the pillar and the bridge", async (test) => {
  await using site = await serveExamples({ port: 0 });
  await using browser = await launchChromium();
  const player = await play(browser, site, { name: "rigger", quality: "minimal" });
  const { keyboard } = player.page;

  const placeOf = (station, index = 0) =>
    player.read(
      (room, station, index) =>
        room.bodies.pose(room.playground.station(station).bodies[index])?.position,
      station,
      index,
    );
  const prompted = (text) => player.page.locator(".prompts p", { hasText: text }).waitFor();

  await test.step("the tackle", async () => {
    await player.bring(player, at(13.9, 0, 0.4), 0.25);
    await player.answer("Take the rope", "e");
    await prompted("Hold to haul");
    await player.hold("q", "the stone to rise", async () => (await placeOf("tackle")).y > 1.6);
    await player.pose("tackle");
    await player.hold("c", "the stone to sink", async () => (await placeOf("tackle")).y < 1);
    await player.answer("Let go", "e");
    await until("the stone to land", async () => (await placeOf("tackle")).y < 0.4);
  });

  await test.step("the net", async () => {
    const position = at(8.4, 0.3, 5.5);
    await player.read(
      (room, position) =>
        room.bodies.teleport(room.playground.station("spareCrate").bodies[0], { position }),
      position,
    );
    await player.bring(player, at(7, 0, 5.5), -Math.PI / 2);
    await player.aim(position);
    await player.answer("Pick up", "e");
    await player.aim(at(12.7, 3.6, 5.5));
    await player.answer("Throw", "q");
    await until("the crate to rest", () =>
      player.read((room) => {
        const [crate] = room.playground.station("spareCrate").bodies;
        return room.carry.get(crate).phase === "idle" && room.bodies.isResting(crate);
      }), 120);

    const crate = await placeOf("spareCrate");
    await player.bring(player, at(10.6, 0, 7.5), -0.2);
    await player.aim({ ...NET.centre, y: 0.3 });
    await player.pose("net");
    assert.ok(crate.y > 0.7 && distance(crate, NET.centre) < 1.1, JSON.stringify(crate));
  });

  await test.step("the pillar", async () => {
    const { centre } = PILLAR;
    await player.bring(player, at(centre.x, 1, centre.z - 4.5), Math.PI);
    await player.answer("Take out the grapple", "2");
    await player.aim({ ...centre, y: 6 });
    await player.answer("Grapple", "q");
    await prompted("Reel in");

    // Three sides of a square about the pillar, without turning.
    const goes = (key, test) =>
      player.walk(key, `a side by ${key}`, ({ pawns }) => test(pawns[player.pawn].position));
    await goes("d", ({ x }) => x < centre.x - 1.1);
    await goes("w", ({ z }) => z > centre.z + 1.1);
    await goes("a", ({ x }) => x > centre.x + 1.1);
    await goes("s", ({ z }) => z < centre.z - 0.8);
    await player.aim({ ...centre, y: 3 });

    const { anchor, hand, length } = await player.read((room) => {
      const swing = room.swings.swingOf(room.pawns.own), points = new Float64Array(800);
      let length = 0;
      for (let i = 3 * room.ropes.points(swing.rope, points) - 3; i > 0; i -= 3) {
        length += Math.hypot(...[0, 1, 2].map((axis) => points[i + axis] - points[i + axis - 3]));
      }
      return { ...swing, length };
    });
    await player.pose("pillar");
    assert.ok(length > distance(anchor, hand) + 0.5, "the line goes round");
    await player.answer("Let go", "Space");
  });

  await test.step("the bridge", async () => {
    await player.bring(player, at(-6.6, -4, -39.6), 2.05);
    await player.pose("bridge");

    for (const index of [0, 1]) {
      await player.bring(player, at(-7.4, -4, -36), Math.PI / 2);
      const place = await player.read((room, index) => {
        const cable = room.playground.station("bridge").ropes[index];
        return room.ropes.pointAt(cable, room.ropes.get(cable).length - 0.6);
      }, index);
      await player.aim(place);
      await player.answer("Cut", "f");
      await until("the cut", () =>
        player.read(
          (room, index) => !room.ropes.get(room.playground.station("bridge").ropes[index]),
          index,
        ));
    }
    await until("the fall", async () => !((await placeOf("bridge", 3))?.y > -7));
    await player.bring(player, at(-7.6, -4, -39), 1.95);
    await player.pose("bridge-cut");

    await keyboard.press("r");
    await until("the reset", async () => (await placeOf("bridge", 3))?.y > -4.1);
  });
  assertNoProblems(player);
});
