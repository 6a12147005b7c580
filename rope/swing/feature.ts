import { clamp, Emitter, type PawnId, readOptions, type RopeId, rule } from "../../common/mod.ts";
import type { PawnReading, PawnStep } from "../../bridge/mod.ts";
import { defineFeature, type Feature, field, type Namespaces } from "../../net/mod.ts";
import { ropes, type RopesFeature } from "../feature.ts";
import { BOARDING_REASONS, presetsFor } from "../riding/mod.ts";
import type { SwingEvents, Swings, SwingsOptions } from "./api.ts";
import type { SwingContext } from "./context.ts";
import { SwingHolds } from "./holds.ts";
import { pendingLines } from "./pending_lines.ts";
import { presetRules, readSettings } from "./settings.ts";
import { Wraps } from "./wraps.ts";

/** What `swings()` returns. */
export type SwingsFeature = Feature<"swings", Swings, Namespaces<[RopesFeature]>>;

/** Swinging from ropes whose mode is `swing`, and the grapple, as `room.swings`. */
export function swings(options?: SwingsOptions): SwingsFeature {
  const { presets, mayGrapple } = readSettings(options);
  const isAllowed = (pawn: PawnReading, preset: string) =>
    typeof mayGrapple === "function" ? mayGrapple(pawn, preset) : mayGrapple;

  return defineFeature({
    name: "swings",
    version: 2,
    needs: [ropes()],
    settings: { presets, mayGrapple: typeof mayGrapple === "function" ? "function" : mayGrapple },

    setup(net, { bodies, pawns, physics, ropes, targets }): Swings {
      const shared = {
        net,
        bodies,
        pawns,
        ropes,
        physics,
        presets: presetsFor(
          "swings().presets",
          ropes,
          ["swing", "grapple"],
          presetRules(),
          presets,
        ),
        input: net.input("reel", { reel: field.number({ step: 1 / 8, min: -1, max: 1 }) }),
      };
      const context: SwingContext = { ...shared, wraps: new Wraps(shared) };
      const events = new Emitter<SwingEvents>(net.log, ["mounted", "dismounted"]);
      const holds = new SwingHolds(context, events);

      const takeHold = targets.seam.verb("take-hold", {
        args: { rope: field.id<RopeId>(), at: field.number({ step: 2 ** -14, min: 0, max: 1 }) },
        reasons: BOARDING_REASONS,
        // By the time of a replay, the pawn's own hand has taken the rope away from where it was.
        check: (step, { rope, at }) =>
          holds.takeRefusal(step, rope) ??
            (step.role === "replay" ? undefined : ropes.seam.reaches(step, rope, at)),
        effect: (step, { rope, at }) => holds.rope.take(step, rope, at),
        candidates: (ray, pawn) =>
          ropes.seam.candidates(ray)
            .filter(({ rope }) => ropes.get(rope)?.mode === "swing")
            .map(({ rope, point }) => {
              const args = { rope, at: holds.rope.nearestPlace(pawn, rope) };
              return { kind: "rope", id: rope, point, args };
            }),
      });

      const grapple = targets.seam.verb("grapple", {
        args: { preset: field.text(64) },
        reasons: [
          "wrong-preset",
          "not-usable",
          "already-riding",
          "already-held",
          "out-of-reach",
          "invalid-anchor",
        ],
        check: (step, shot) =>
          isAllowed(step, shot.preset) ? holds.fireRefusal(step, shot) : "not-usable",
        effect: (step, shot) => void holds.grapple.fire(step, shot),
      });

      const letGo = targets.seam.verb("let-go", {
        args: {},
        reasons: ["not-riding"],
        lettingGo: true,
        check: (step) => holds.kindOf(step) ? undefined : "not-riding",
        effect: (step) => holds.letGo(step),
        candidates(_, { pawn }) {
          const swing = holds.swingOf(pawn);
          if (!swing) return [];
          const held = swing.rope === null
            ? { kind: "pawn", id: pawn }
            : { kind: "rope", id: swing.rope };
          return [{ ...held, point: swing.hand, args: {}, fallback: true }];
        },
      });

      function holdArguments(rope: RopeId): { rope: RopeId; at: number } {
        const own = pawns.own === null ? undefined : pawns.seam.read(pawns.own);
        return { rope, at: holds.rope.nearestPlace(own, rope) };
      }

      function directly<Reason>(call: string, pawn: PawnId, change: (step: PawnStep) => Reason) {
        net.requireHost(`swings.host.${call}()`, `swings.${call}()`);
        return pawns.seam.edit(pawn, change);
      }

      return {
        on: events.on,
        takeHold: (rope) => takeHold.send(holdArguments(rope)),
        grapple: (preset = "grapple") => grapple.send({ preset }),
        letGo: () => letGo.send({}),
        input(input) {
          const rules = { reel: rule.number({ min: -1e9, max: 1e9 }) };
          context.input.set({ reel: clamp(readOptions("swings.input", rules, input).reel, -1, 1) });
        },

        check: {
          takeHold: (rope) => takeHold.check(holdArguments(rope)),
          grapple: (preset = "grapple") => grapple.check({ preset }),
          letGo: () => letGo.check({}),
        },

        host: {
          takeHold: (pawn, rope) =>
            directly("takeHold", pawn, (step) => {
              const refusal = holds.takeRefusal(step, rope);
              if (!refusal) holds.rope.take(step, rope, holds.rope.nearestPlace(step, rope));
              return refusal;
            }),
          grapple: (pawn, shot) =>
            directly("grapple", pawn, (step) => holds.grapple.fire(step, shot)),
          letGo: (pawn) =>
            directly("letGo", pawn, (step) => {
              if (!holds.kindOf(step)) return "not-riding" as const;
              holds.letGo(step);
            }),
        },

        swingOf: (pawn) => holds.swingOf(pawn),
        riders: (rope) =>
          [...pawns.ids()].flatMap((pawn) => holds.swingOf(pawn) ?? [])
            .filter((swing) => swing.rope === rope),
        pendingLines: pendingLines(
          context,
          () => pawns.own === null ? undefined : holds.swingOf(pawns.own),
        ),

        seam: {
          checkFire: (step, shot) => holds.fireRefusal(step, shot),
          fire: (step, shot) => holds.grapple.fire(step, shot),
          letGo: (step) => holds.letGo(step),
          kindOf: (pawn) => holds.kindOf(pawn),
        },
      };
    },
  });
}
