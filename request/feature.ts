import { readOptions, rule, type Rules, vec } from "../common/mod.ts";
import { directionOf, pawns, type PawnsFeature, type PawnStep } from "../bridge/mod.ts";
import { defineFeature, type Feature, type Namespaces, ticksIn } from "../net/mod.ts";
import type { Ray, Targets, TargetsOptions } from "./api.ts";
import { bestTarget, type Offer } from "./finder.ts";
import { checkReach } from "./reach.ts";

/** What `targets()` returns. */
export type TargetsFeature = Feature<"targets", Targets, Namespaces<[PawnsFeature]>>;

const targetsRules: Rules<Required<TargetsOptions>> = {
  tolerance: rule.number({ min: 0, max: 5, unit: "m", default: 0.5 }),
  rewind: rule.number({ min: 0, max: 1, unit: "s", default: 0.3 }),
  aimCone: rule.number({ min: 0, max: 1, unit: "rad", default: 0.2 }),
};

const findRules = {
  ray: rule.optional(rule.object<Ray>({ origin: rule.vector(), direction: rule.vector() })),
  verbs: rule.optional(rule.list(rule.text({ max: 64 }), { max: 200 })),
};

/** Reach, sight and finding a target, as `room.targets`. Every feature with a verb brings it. */
export function targets(options?: TargetsOptions): TargetsFeature {
  const { tolerance, rewind, aimCone } = readOptions("targets()", targetsRules, options);

  return defineFeature({
    name: "targets",
    version: 1,
    needs: [pawns()],
    settings: { tolerance, rewind },

    setup(net, { pawns }): Targets {
      const finders = new Map<string, (ray: Ray) => Offer[]>();
      const slack = (step: PawnStep) => step.vetted ? tolerance : 0;

      return {
        find(options) {
          const { ray: given, verbs } = readOptions("targets.find", findRules, options);
          const view = pawns.own === null ? undefined : pawns.view(pawns.own);
          if (!view) return null;

          const ray = {
            origin: given?.origin ?? view.eye,
            direction: given ? vec.normalize(given.direction) : directionOf(view),
          };
          if (vec.length(ray.direction) === 0) return null;
          const offers = [...finders].flatMap(([verb, find]) =>
            verbs && !verbs.includes(verb) ? [] : find(ray)
          );
          return bestTarget(ray, aimCone, offers);
        },

        seam: {
          slack,
          seenTick: (step) =>
            step.role === "host"
              ? Math.max(step.viewTick, net.tick - ticksIn(rewind))
              : step.viewTick,
          reaches: (step, point, reach, through = []) =>
            checkReach(step, point, reach, slack(step), through),
          stillReaches: (step, point, reach, through = []) =>
            checkReach(step, point, reach, tolerance, through),

          verb(name, { args, reasons, lettingGo, destructive = false, check, effect, candidates }) {
            const request = net.request(name, {
              args,
              reasons: ["no-pawn", ...reasons],
              lettingGo,
              check(turn, args) {
                const step = pawns.seam.stepFor(turn);
                return step ? check(step, args) : "no-pawn";
              },
              predict: (turn, args) => effect(pawns.seam.stepFor(turn)!, args),
              effect: (turn, args) => effect(pawns.seam.stepFor(turn)!, args),
            });

            if (candidates) {
              finders.set(name, (ray) => {
                const own = pawns.seam.read(pawns.own!);
                return [...own ? candidates(ray, own) : []].map(({ args, ...found }) => ({
                  ...found,
                  verb: name,
                  destructive,
                  // A throttle passes in a moment, and should not make a prompt flicker.
                  isAllowed: () => [undefined, "throttled"].includes(request.check(args)),
                  send: () => request.send(args),
                }));
              });
            }
            return request;
          },
        },
      };
    },
  });
}
