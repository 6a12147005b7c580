import assert from "node:assert/strict";
import { quat, vec } from "../../common/mod.ts";
import { at, box } from "../scene.ts";
import { anyRotation, assertBelow, forSeeds, jointScene, widestGap, X } from "./rig.ts";

function anySettings({ between, spread, pick }, kind) {
  if (kind === "fixed") return {};
  const min = between(-1, 0.3);
  return {
    limits: pick([null, { min, max: min + pick([0, between(0, 2)]) }]),
    motor: pick([null, null, { speed: between(-3, 3), force: spread(1, 1e4) }]),
    spring: pick([null, {
      stiffness: spread(1, 1e5),
      damping: spread(1, 1e4),
      rest: between(-0.3, 0.3),
    }]),
    cone: kind === "ball" ? pick([null, between(0.01, 3)]) : null,
  };
}

Deno.test("joints that contradict each other, and change at random, fling no body far", () =>
  forSeeds(8, async (dice) => {
    using game = await jointScene();
    const { host } = game, { between, spread, pick } = dice;
    const place = () => at(between(-0.8, 0.8), between(1, 2.6), between(-0.8, 0.8));
    const parts = Array.from({ length: 5 }, () =>
      host.bodies.spawn({
        shape: box(spread(0.4, 1), spread(0.4, 1), spread(0.4, 1)),
        mass: spread(1, 300),
        position: place(),
        rotation: anyRotation(dice),
        layer: 2,
        mask: 1,
      }));
    const joints = Array.from({ length: 7 }, () => {
      const body = pick(parts), to = pick([null, ...parts.filter((other) => other !== body)]);
      const kind = pick(["hinge", "slider", "ball", "fixed"]),
        axis = quat.rotate(anyRotation(dice), X);
      return host.joints.spawn({
        kind,
        body,
        to,
        point: place(),
        axis,
        ...anySettings(dice, kind),
      });
    });

    let fastest = 0;
    for (let change = 0; change < 4; change++) {
      const joint = pick(joints);
      host.joints.set(joint, anySettings(dice, host.joints.get(joint).kind));
      game.run(0.5, () => {
        for (const part of parts) {
          fastest = Math.max(fastest, vec.length(host.bodies.motion(part).linear));
        }
      });
    }
    assertBelow(fastest, 40, "the speed");

    for (const joint of joints) {
      host.joints.set(joint, { limits: null, motor: null, spring: null, cone: null });
    }
    game.run(3);
    assertBelow(widestGap(host), 0.02, "the gap once they agree");
    assert.equal([...host.joints.ids()].length, 7);
  }));
