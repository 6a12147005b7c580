// The playground's drawbridge, door and ragdoll in Chromium, worked with keys.

import assert from "node:assert/strict";
import { DRAWBRIDGE, GANTRIES, WINDLASS } from "../../examples/playground/level/structures.ts";
import { serveExamples } from "../../examples/serve.ts";
import { browserTest, launchChromium, until } from "./harness/mod.ts";
import { assertNoProblems, at, play } from "./playground.ts";

const EAST = -Math.PI / 2;

browserTest(
  "a player lowers the drawbridge, opens the door and cuts the ragdoll down",
  async (test) => {
    await using site = await serveExamples({ port: 0 });
    await using browser = await launchChromium();
    const player = await play(browser, site, { name: "joiner", quality: "minimal" });

    const angleOf = (station) =>
      player.read(
        ({ joints, playground }, station) =>
          joints.angle(joints.of(playground.station(station).bodies[0])[0]),
        station,
      );
    const chestAt = () =>
      player.read((room) =>
        room.bodies.pose(room.playground.station("ragdoll").bodies[0]).position
      );
    const walkTo = (x) =>
      player.walk("w", `x = ${x}`, ({ pawns }) => pawns[player.pawn].position.x > x);

    await test.step("the drawbridge", async () => {
      await player.bring(player, at(12.6, 0, 2.2), EAST - 0.1);
      await player.pose("drawbridge-up");
      await player.bring(player, at(14.6, 0, 3.8), EAST);
      await player.aim(WINDLASS);
      await player.page.locator(".prompts p", { hasText: "Hold to wind" }).waitFor();
      await player.hold(
        "e",
        "the deck to be level",
        async () =>
          await angleOf("drawbridge") < 0.002 - DRAWBRIDGE.raised &&
          await player.read((room) => room.interactables.heldBy() === null),
      );

      await player.bring(player, at(16, 0, 3), EAST);
      await walkTo(19.5);
      await player.pose("drawbridge-down");
      await walkTo(23);
      assert.ok((await player.state()).pawns[player.pawn].position.y > -0.05);
    });

    await test.step("the door", async () => {
      await walkTo(25.9);
      await player.pose("door");
      await walkTo(28.4);
      await until("the door to shut", async () => Math.abs(await angleOf("door")) < 0.05);
    });

    await test.step("the ragdoll", async () => {
      await player.bring(player, at(32.6, 0, 2), EAST - 0.1);
      await player.pose("ragdoll");
      const { hook } = GANTRIES.ragdoll;
      const cuts = () => player.read((room) => room.ropes.stats().cuts);
      for (const [index, side] of [-1, 1].entries()) {
        await player.aim(at(hook.x, 3.3, hook.z + 0.28 * side));
        await player.answer("Cut", "f");
        await until("the cut", async () => await cuts() > index);
        if (index === 0) await player.pose("ragdoll-by-one-hand");
      }
      await until("it to lie still", () =>
        player.read((room) => {
          const { bodies: [chest] } = room.playground.station("ragdoll");
          return room.bodies.isResting(chest) && room.bodies.pose(chest).position.y < 0.7;
        }), 90);

      // It falls differently each time, and may lie out of reach, or hidden from one side.
      for (const yaw of [EAST, 0, -EAST]) {
        const { x, z } = await chestAt();
        await player.bring(player, at(x + 1.6 * Math.sin(yaw), 0, z + 1.6 * Math.cos(yaw)), yaw);
        await player.aim(await chestAt());
        if (await player.offer("Pick up", 5).then(() => true, () => false)) break;
      }
      await player.pose("ragdoll-down");
      await player.answer("Pick up", "e");
      await player.aim(at(32, 1.2, -3));
      await player.pose("ragdoll-carried");
      await player.answer("Drop", "e");

      await player.page.keyboard.press("r");
      await until("the reset", async () => (await chestAt()).y > 1.9);
    });
    assertNoProblems(player);
  },
);
