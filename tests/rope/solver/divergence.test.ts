import assert from "node:assert/strict";
import { seededRandom, vec } from "../../../common/mod.ts";
import { onBothEngines, pointsOf, run, v } from "./scene.ts";

onBothEngines(
  "a rope too short for its way round a beam stays finite, and spoils no other",
  (world) => {
    const random = seededRandom(5);
    for (let round = 0; round < 6; round++) {
      const height = 4 + 10 * random(), half = 0.1 + 0.4 * random(), top = height + half + 0.03;
      const segments = [16, 64, 256][round % 3];
      const beam = world.addCollider({
        shape: { kind: "box", size: v(2 * half, 2 * half, 20) },
        position: v(0, height, 0),
      });

      // Alike but for where they are, so that any difference is the doing of another rope.
      const swinging = (z) =>
        world.add({ from: v(3, 7, z), to: v(6, 5, z), pinned: "from", segments });
      const corners = [v(-1, 1, 0), v(-half - 0.03, top, 0), v(half + 0.03, top, 0), v(1, 1, 0)];
      const points = corners.slice(1).flatMap((to, leg) =>
        Array.from(
          { length: leg === 1 ? 2 : 40 },
          (_, i) => vec.lerp(corners[leg], to, i / (leg === 1 ? 2 : 40)),
        )
      ).concat(corners[3]).flatMap(({ x, y, z }) => [x, y, z]);
      const jammed = world.add({ points, segments, pinned: "both" });
      const others = Array.from({ length: 7 }, (_, index) => swinging(32 + index));

      const length = world.length(jammed);
      run(world, 3, (time) => world.setLength(jammed, Math.max(0.2 * length, length - 8 * time)));

      assert.ok(pointsOf(world, jammed).every(vec.isFinite));
      assert.ok(Number.isFinite(world.peakTension(jammed).value));
      const tips = others.map((rope) => pointsOf(world, rope).at(-1));
      for (const { x, y } of tips) assert.ok(Math.hypot(x - tips[0].x, y - tips[0].y) < 0.01);

      for (const rope of [jammed, ...others]) world.remove(rope);
      world.removeCollider(beam);
    }
  },
);

onBothEngines("an edge that only just clears a pin does not lever the rope longer", (world) => {
  const random = seededRandom(1);
  world.addCollider({ shape: { kind: "box", size: v(2, 0.2, 2) }, position: v(1, 0.1, 0) });
  const ropes = Array.from({ length: 40 }, () => {
    const angle = 0.1 + 1.3 * random(), gap = 0.02 + 0.003 * random() * random();
    return world.add({
      from: v(-gap * Math.sin(angle), -gap * Math.cos(angle), 0),
      to: v(0.7, -0.021 - 0.3 * random() * random(), 0),
      length: 0.7 + 0.1 * random(),
      segments: 3,
      mass: 0.07,
      damping: 0.5,
    });
  });
  for (let tick = 0; tick < 240; tick++) world.step(1 / 60);
  for (const rope of ropes) assert.ok(world.stretch(rope) < 0.1, `${world.stretch(rope)}`);
});
