import assert from "node:assert/strict";
import { vec } from "../../common/mod.ts";
import { joints, ropes } from "../../mod.ts";
import { at, box, scene } from "../scene.ts";
import { winch } from "../rope/rigs/rig.ts";
import {
  anyHeading,
  assertBelow,
  assertWithin,
  forSeeds,
  G,
  jointScene,
  ragdoll,
  runToRest,
  site,
  widestGap,
  Z,
} from "./rig.ts";

Deno.test("a drawbridge's rope reads the tension of statics, as a winch raises it", () =>
  forSeeds(8, async (dice) => {
    const features = [joints(), ropes({ presets: { rope: { massPerMetre: 0.005 } } })];
    if (dice.seed % 2) features.reverse();
    using game = await scene({ clients: 0, spawn: null, features });
    const { host } = game, span = dice.spread(1.5, 10), tower = span * dice.between(0.7, 1.5);
    const tie = span * dice.between(0.6, 1),
      { body, joint, point } = site(host, at(2, 3, 1), anyHeading(dice));
    let mass = dice.spread(10, 3000);
    const deck = body(box(span, 0.2, span / 2), mass, at(span / 2, 0, 0));
    const hinge = joint("hinge", deck, null, at(), Z);
    const rope = host.ropes.spawn({
      from: point(at(0, tower, 0)),
      to: { body: deck, point: at(tie - span / 2, 0, 0) },
      length: Math.hypot(tie, tower),
    });

    const lengthAt = (angle) => Math.hypot(tie * Math.cos(angle), tower - tie * Math.sin(angle));
    for (const angle of [0, dice.between(0.4, 1.1), dice.between(-0.2, 0.3)]) {
      if (angle) winch(game, rope, host.ropes.get(rope).length - lengthAt(angle), span / 5);
      runToRest(game, host, 20);
      assertBelow(Math.abs(host.joints.angle(hinge) - angle), 0.01, "the error of the angle");
      // Moments about the hinge: T · tie · tower · cos θ / length = m g · span / 2 · cos θ.
      const tension = mass * G * span / 2 * lengthAt(angle) / (tie * tower);
      assertWithin(host.ropes.tension(rope), tension, 0.05, "the tension");
      host.bodies.setMass(deck, mass = dice.spread(10, 3000));
    }
  }));

Deno.test("a ragdoll on a rope comes to rest, and cut down it lands in one piece and sleeps", () =>
  forSeeds(5, async (dice) => {
    using game = await jointScene({ features: [ropes()] });
    const { host } = game, size = dice.spread(0.5, 2);
    const place = site(host, at(0, 2.5 * size, 0), anyHeading(dice));
    const doll = ragdoll(place, size, dice.spread(0.5, 2));
    const tied =
      [doll.chest, doll.left.foot, doll.right.hand, doll.head, doll.pelvis][dice.seed % 5];
    const rope = host.ropes.spawn({
      from: vec.add(host.bodies.pose(tied).position, at(dice.between(0.2, 0.8), 2.5, 0)),
      to: { body: tied, point: at(0, 0, 0.04 * size) },
    });

    let gap = 0;
    const watch = () => gap = Math.max(gap, widestGap(host));
    runToRest(game, host, 60, watch);
    assertBelow(widestGap(host), 0.002, "the gap as it hangs");
    assertWithin(host.ropes.tension(rope), doll.mass * G, 0.1, "the tension");

    host.ropes.host.cut(rope, { at: 0.8 });
    // Its joints have no dampers, so a round head can rock on for a while.
    runToRest(game, host, 30, watch);
    assert.ok(host.bodies.pose(doll.chest).position.y < 0.6 * size);
    assertBelow(widestGap(host), 0.01, "the gap as it lies");
    assertBelow(gap, 0.1, "the widest gap on the way");
  }));
