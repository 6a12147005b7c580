import assert from "node:assert/strict";
import { defineFeature, field } from "../../../mod.ts";
import { scene } from "../../scene.ts";

/** A value that swings too fast to be blended truly, or rests. Each frame notes what it saw of it. */
const wobble = defineFeature({
  name: "wobble",
  version: 1,
  setup(net) {
    const rows = net.table("rows", { row: {} }), seen = new Map();
    let isSwinging = true;
    const heights = net.stream("heights", {
      of: rows,
      value: field.number({ step: 0.001 }),
      blend: (from, to, t) => from + (to - from) * t,
    });

    net.step("simulate", {
      host() {
        if (rows.size === 0) heights.place(rows.add({}), 0);
        if (!isSwinging) return;
        for (const id of rows.ids()) heights.set(id, Math.sin(net.tick / 2));
      },
    });
    net.hook("frame", ({ player, frame, viewTick }) => {
      for (const id of rows.ids()) seen.set(`${player} ${frame}`, heights.at(id, viewTick));
    });
    return {
      seen,
      swing: () => isSwinging = true,
      rest() {
        isSwinging = false;
        for (const id of rows.ids()) heights.rest(id, 5);
      },
    };
  },
});

const wobbling = (clients) =>
  scene({ features: [wobble], clients, link: { roundTrip: 0.15, jitter: 0.02 } });

function assertSeenAlike(game) {
  for (const room of game.rooms) room.wobble.seen.clear();
  game.run(3);

  for (const { wobble } of game.clients) {
    const shared = [...wobble.seen].filter(([frame]) => game.host.wobble.seen.has(frame));
    assert.ok(shared.length > 150);
    assert.deepEqual(
      shared.filter(([frame, height]) => game.host.wobble.seen.get(frame) !== height),
      [],
    );
  }
}

Deno.test("the host runs a player's frame against the very values that the player saw", async () => {
  using game = await wobbling(2);
  game.run(1);
  assertSeenAlike(game);
});

Deno.test("host and player also agree on a thing as it sets off from rest", async () => {
  // Three clients take turns at packets, so each has its first sample on a different tick.
  using game = await wobbling(3);
  game.host.wobble.rest();
  game.run(2);
  game.host.wobble.swing();
  assertSeenAlike(game);
});
