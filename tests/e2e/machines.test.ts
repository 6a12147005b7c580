// The playground's gate and lift in Chromium, worked with keys.

import { GATE, LEVER, LIFT, WINCH } from "../../examples/playground/level/structures.ts";
import { serveExamples } from "../../examples/serve.ts";
import { browserTest, launchChromium, until } from "./harness/mod.ts";
import { assertNoProblems, at, play } from "./playground.ts";

const WEST = Math.PI / 2;

browserTest("a player winds the gate up, and starts the lift with the lever", async () => {
  await using site = await serveExamples({ port: 0 });
  await using browser = await launchChromium();
  const player = await play(browser, site, { name: "keeper", quality: "minimal" });

  const isUp = async (kind, { centre, rise }) =>
    centre.y + rise - 0.01 < await player.read(({ bodies }, kind) => {
      const body = [...bodies.ids()].find((body) => bodies.get(body).kind === kind);
      return bodies.pose(body).position.y;
    }, kind);

  await player.bring(player, at(-20.6, -4, -38), WEST);
  await player.aim(WINCH);
  await player.page.locator(".prompts p", { hasText: "Hold to wind" }).waitFor();
  await player.hold("e", "the gate to rise", () => isUp("gate", GATE));
  await player.aim(GATE.centre);
  await player.pose("gate-up");

  await player.bring(player, at(-26.4, -4, -32.6), WEST);
  await player.aim(LEVER);
  await player.answer("Pull", "e");
  await player.pose("lever-pulled");
  await until("the lift to rise", () => isUp("lift", LIFT), 90);
  assertNoProblems(player);
});
