import { Emitter, invalid, type PawnId, readOptions, type RopeId, rule } from "../common/mod.ts";
import { defineFeature, type Feature, field, type Namespaces } from "../net/mod.ts";
import { attachRiders, BOARDING_REASONS, presetsFor, ropes } from "../rope/mod.ts";
import type { ZiplineDirection, ZiplineEvents, Ziplines, ZiplinesOptions } from "./api.ts";
import { Mounting } from "./mount.ts";
import { describeRide, gripOn } from "./reading.ts";
import { declareZiplineRide } from "./ride.ts";
import { presetRules, readSettings } from "./settings.ts";
import { directionOf, Lines, rowFields } from "./state.ts";

/** What `ziplines()` returns. */
export type ZiplinesFeature = Feature<"ziplines", Ziplines, Namespaces<[ReturnType<typeof ropes>]>>;

/** Riding the ropes whose mode is `zipline`, as `room.ziplines`. */
export function ziplines(options?: ZiplinesOptions): ZiplinesFeature {
  const settings = readSettings(options);

  return defineFeature({
    name: "ziplines",
    version: 1,
    needs: [ropes()],
    settings,

    setup(net, { pawns, ropes, targets }): Ziplines {
      const context = { net, pawns, ropes, targets };
      const lines = new Lines(
        context,
        presetsFor("ziplines().presets", ropes, ["zipline"], presetRules(), settings.presets),
      );
      const ride = declareZiplineRide(context, lines);
      const mounting = new Mounting(context, lines, ride);

      attachRiders(context, ride, {
        ropeOf: (_, row) => row.rope,
        grip(_, row, position, tick) {
          const line = lines.at(row.rope, tick);
          return line && gripOn(line, position);
        },
      });

      const events = new Emitter<ZiplineEvents>(net.log, ["mounted", "dismounted"]);
      ride.on("began", ({ pawn, row }) => {
        events.emit("mounted", { pawn, rope: row.rope, direction: directionOf(row) });
      });
      ride.on("ended", ({ pawn, row: { rope }, reason }) => {
        events.emit("dismounted", { pawn, rope, reason });
      });

      const mount = targets.seam.verb("mount", {
        args: { rope: field.id<RopeId>(), at: rowFields().mountPoint },
        reasons: BOARDING_REASONS,
        check: (step, { rope, at }) => mounting.refusal(step, rope, at),
        effect(step, { rope, at }) {
          const boarding = mounting.plan(step, rope, at);
          if (typeof boarding !== "string") mounting.mount(step, boarding);
        },
        candidates: (ray, pawn) =>
          ropes.seam.candidates(ray)
            .filter(({ rope }) => lines.presetOf(rope))
            .map(({ rope, point }) => {
              const args = { rope, at: mounting.nearestPlace(pawn, rope) };
              return { kind: "rope", id: rope, point, args };
            }),
      });

      const dismount = targets.seam.verb("dismount", {
        args: {},
        reasons: ["not-riding", "wrong-preset"],
        lettingGo: true,
        check: (step) => mounting.dismountRefusal(step),
        effect: (step) => mounting.dismount(step),
        candidates(_, pawn) {
          const row = pawn.get(ride), point = pawn.socket("overhead");
          return row ? [{ kind: "rope", id: row.rope, point, args: {}, fallback: true }] : [];
        },
      });

      function mountArguments(rope: RopeId): { rope: RopeId; at: number } {
        const own = pawns.own === null ? undefined : pawns.seam.read(pawns.own);
        return { rope, at: mounting.nearestPlace(own, rope) };
      }

      function mountDirectly(pawn: PawnId, rope: RopeId, options: unknown) {
        net.requireHost("ziplines.host.mount()", "ziplines.mount()");
        const rules = { direction: rule.optional(checkDirection) };
        const { direction } = readOptions("ziplines.host.mount", rules, options);

        return pawns.seam.edit(pawn, (step) => {
          const boarding = mounting.plan(step, rope, mounting.nearestPlace(step, rope), direction);
          if (typeof boarding === "string") return boarding;
          mounting.mount(step, boarding);
        });
      }

      return {
        on: events.on,
        mount: (rope) => mount.send(mountArguments(rope)),
        dismount: () => dismount.send({}),
        check: {
          mount: (rope) => mount.check(mountArguments(rope)),
          dismount: () => dismount.check({}),
        },

        host: {
          mount: mountDirectly,
          dismount(pawn) {
            net.requireHost("ziplines.host.dismount()", "ziplines.dismount()");
            return pawns.seam.edit(pawn, (step) => {
              if (!ride.current(pawn)) return "not-riding";
              mounting.dismount(step);
            });
          },
        },

        rideOf(pawn) {
          const row = ride.current(pawn);
          return row && describeRide(context, lines, pawn, row);
        },
        riders: (rope) =>
          ride.entries()
            .filter(([, row]) => row.rope === rope)
            .map(([pawn, row]) => describeRide(context, lines, pawn, row))
            .sort((a, b) => (b.place - a.place) * a.direction),
        hangPoint(rope, place) {
          rule.number({ min: 0, max: 1 })(place, "ziplines.hangPoint(place)");
          return lines.at(rope, net.drawTick)?.hangAt(place);
        },
      };
    },
  });
}

function checkDirection(value: unknown, key: string): ZiplineDirection {
  if (value === 1 || value === -1) return value;
  throw invalid(key, "1 or -1", value);
}
