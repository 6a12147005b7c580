// A ride of a game's own: a powered ascender, which runs along a plain rope to its `to` end.

import { defineFeature, field, type RopeId, ropes, type Vec3 } from "ropekit";
import {
  attachRiders,
  BOARDING_REASONS,
  canBear,
  clamp,
  exitVelocity,
  handAt,
  isStuck,
  readOptions,
  riderRefusal,
  riderRules,
  rule,
  vec,
} from "ropekit/extend";

/** List it in `features`, and the room has `room.ascenders`. */
export function ascenders(options?: { speed?: number; hang?: number; exitKick?: number }) {
  const rules = { ...riderRules(), speed: rule.number({ min: 0.5, max: 20, default: 3 }) };
  const settings = readOptions("ascenders()", rules, options);

  return defineFeature({
    name: "ascenders",
    version: 1,
    needs: [ropes()],
    settings,

    setup(net, { pawns, ropes, targets }) {
      /** The straight line between a rope's anchors on a tick, and its point nearest to a hand. */
      function lineOf(rope: RopeId, tick: number, position: Vec3) {
        const from = ropes.seam.anchorAt(rope, "from", tick);
        const to = ropes.seam.anchorAt(rope, "to", tick);
        if (!from || !to || vec.distance(from, to) === 0) return undefined;

        const span = vec.distance(from, to), heading = vec.normalize(vec.subtract(to, from));
        const hand = handAt(position, settings);
        const along = clamp(vec.dot(vec.subtract(hand, from), heading), 0, span);
        return { to, span, heading, along, hand, nearest: vec.addScaled(from, heading, along) };
      }

      const ride = pawns.seam.ride("ascender", {
        row: { rope: field.id<RopeId>() },
        state: { stalledTicks: field.integer({ min: 0 }) },
        reasons: ["reached-end", "stuck", "rope-cut", "anchor-lost"],

        step(step, { rope }, state): { stalledTicks: number } {
          const start = step.motion.position, line = lineOf(rope, step.viewTick, start);
          if (!line) {
            if (step.role === "host") ride.end(step, "anchor-lost");
            return state;
          }

          // The hand makes for a point one stride further on, which also draws it in to the rope.
          const stride = settings.speed * step.seconds, left = line.span - line.along;
          const goal = vec.addScaled(line.nearest, line.heading, Math.min(stride, left));
          const move = vec.limit(vec.subtract(goal, line.hand), stride);
          const velocity = vec.scale(move, 1 / step.seconds);
          const reached = step.follow(vec.add(start, move), velocity);

          const stalledTicks = vec.distance(start, reached) < stride / 2
            ? state.stalledTicks + 1
            : 0;
          if (vec.distance(handAt(reached, settings), line.to) < stride) {
            ride.end(step, "reached-end", exitVelocity(velocity, settings));
          } else if (isStuck(net.log, step, rope, stalledTicks, settings)) {
            ride.end(step, "stuck");
          }
          return { stalledTicks };
        },
      });

      // The rope follows the hand on every peer, and a cut or a lost anchor ends the ride.
      attachRiders({ net, pawns, ropes }, ride, {
        ropeOf: (_pawn, { rope }) => rope,
        grip(_pawn, { rope }, position, tick) {
          const line = lineOf(rope, tick, position);
          return line && { at: line.along / line.span, position: line.nearest };
        },
      });

      const clipOn = targets.seam.verb("clip-on", {
        args: { rope: field.id<RopeId>() },
        reasons: BOARDING_REASONS,
        check(step, { rope }) {
          const info = ropes.get(rope), preset = ropes.seam.presetOf(rope);
          if (!info || !preset) return "invalid-target";
          if (preset.mode !== "plain") return "wrong-preset";

          const line = lineOf(rope, step.viewTick, step.motion.position);
          const holds = canBear(info.from, step.pawn) && canBear(info.to, step.pawn);
          if (!line || !holds) return "invalid-anchor";
          return riderRefusal(step, settings) ??
            targets.seam.reaches(step, line.nearest, preset.reach);
        },
        effect: (step, row) => ride.begin(step, row, { stalledTicks: 0 }),
      });

      return { clipOn: (rope: RopeId) => clipOn.send({ rope }), on: ride.on.bind(ride) };
    },
  });
}
