// The playground's sofa in Chromium, worked with keys.

import assert from "node:assert/strict";
import { serveExamples } from "../../examples/serve.ts";
import { browserTest, launchChromium, until } from "./harness/mod.ts";
import { assertNoProblems, at, play } from "./playground.ts";

browserTest(
  "a player takes an end of the sofa, moves and turns it, and carries it with a bot",
  async (test) => {
    await using site = await serveExamples({ port: 0 });
    await using browser = await launchChromium();
    const quality = Deno.env.get("ROPEKIT_PICTURES") ? "minimal" : "none";
    const player = await play(browser, site, { name: "mover", quality });

    const sofa = () =>
      player.read(({ playground, bodies, carry }) => {
        const [body] = playground.station("sofa").bodies;
        return { ...bodies.pose(body), ...carry.graspOf(), holders: carry.holdersOf(body).length };
      });

    await test.step("alone", async () => {
      await player.bring(player, at(-3.6, 0, 4.6), 1.3);
      await player.pose("sofa");
      await player.bring(player, at(-5.6, 0, 4.5), Math.PI / 2);
      await player.aim(at(-6.9, 0.5, 4.4));
      await player.answer("Pick up", "e");
      await player.aim(at(-6.9, 1.5, 4.5));
      await until("its end to rise", async () => (await sofa()).position.y > 0.6);
      await player.pose("sofa-one-end");

      await player.hold("x", "it to be pushed out", async () => (await sofa()).distance > 2);
      await player.hold("z", "it to come nearer", async () => (await sofa()).distance < 1.9);
    });

    await test.step("with a bot", async () => {
      await player.page.getByRole("button", { name: "Add a bot" }).click();
      await until("the two to lift it", async () => {
        const { holders, position } = await sofa();
        return holders === 2 && position.y > 1;
      }, 120);

      await player.pose("sofa-carried");

      for (const key of ["g", "t"]) {
        const { rotation: from } = await sofa();
        await player.hold(key, `${key} to turn it`, async () => {
          const { rotation: to } = await sofa();
          return Math.abs(from.x * to.x + from.y * to.y + from.z * to.z + from.w * to.w) < 0.995;
        });
      }

      const { x } = (await sofa()).position;
      await until("it to follow", async () => {
        // The page runs the bot too, so a press that it has not yet taken could be over between two frames.
        await player.page.keyboard.press("s", { delay: 100 });
        const { position, holders } = await sofa();
        assert.equal(holders, 2);
        return position.x > x + 1;
      }, 90);

      await player.answer("Let go", "e");
      await until("the bot to let go too", async () => (await sofa()).holders === 0);
    });
    assertNoProblems(player);
  },
);
