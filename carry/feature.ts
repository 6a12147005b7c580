import { Emitter, type PawnId, vec, type Vec3 } from "../common/mod.ts";
import { defineFeature, type Feature, type Namespaces } from "../net/mod.ts";
import { targets, type TargetsFeature } from "../request/mod.ts";
import type { Carry, CarryEvents, CarryOptions, ThrowOptions } from "./api.ts";
import { Drawing } from "./drawing.ts";
import { HoldPose, stanceOf } from "./grip.ts";
import { CarriedBodies } from "./holds.ts";
import { CarryAuthority } from "./host.ts";
import { announcePhases } from "./phases.ts";
import { readSettings } from "./settings.ts";
import { CarryState } from "./state.ts";
import { declareVerbs } from "./verbs.ts";

/** What `carry()` returns. */
export type CarryFeature = Feature<"carry", Carry, Namespaces<[TargetsFeature]>>;

/** Grabbing, carrying and throwing, as `room.carry`. It brings bodies, pawns and targets. */
export function carry(options?: CarryOptions): CarryFeature {
  const settings = readSettings(options);

  return defineFeature({
    name: "carry",
    version: 1,
    needs: [targets()],
    // Easing changes only what one player sees.
    settings: { presets: settings.presets },

    setup(net, { physics, bodies, pawns, targets }): Carry {
      const state = new CarryState(net, bodies, pawns, settings);
      const grip = new HoldPose(state, physics);
      const holds = new CarriedBodies(state, grip);
      const verbs = declareVerbs(state, grip, holds, targets.seam);
      const drawing = new Drawing(state, physics, grip, holds);
      const authority = new CarryAuthority(state, holds);

      bodies.seam.locateWith((body) => {
        const holder = holds.holderOf(body);
        if (!holder) return undefined;

        // A client simulates no pawn but its own, and goes by what it draws.
        const reading = pawns.seam.read(holder.pawn);
        const at = reading ? grip.place(stanceOf(state, reading), holder.hold) : bodies.pose(body);
        return at && { ...at, velocity: pawns.view(holder.pawn)?.velocity };
      });

      const counts = { grabs: 0, releases: 0 };
      const events = new Emitter<CarryEvents>(net.log, ["grabbed", "released", "phase-changed"]);
      holds.activity.on("began", ({ pawn, row: { body } }) => {
        counts.grabs++;
        events.emit("grabbed", { pawn, body });
      });
      holds.activity.on("ended", ({ pawn, row: { body }, reason }) => {
        counts.releases++;
        events.emit("released", { pawn, body, reason });
      });
      const phaseOf = announcePhases(
        state,
        holds,
        drawing,
        (event) => events.emit("phase-changed", event),
      );

      const heldBy = (pawn: PawnId | null = pawns.own) =>
        pawn === null ? null : holds.activity.current(pawn)?.body ?? null;

      return {
        on: events.on,
        grab: (body) => verbs.grab.send({ body }),
        drop: () => verbs.drop.send({}),
        throw: (options) => verbs.throw.send(throwArguments(options)),
        check: {
          grab: (body) => verbs.grab.check({ body }),
          drop: () => verbs.drop.check({}),
          throw: (options) => verbs.throw.check(throwArguments(options)),
        },

        ids: () => state.carryables.ids(),
        get(body) {
          const row = state.carryables.get(body), holder = holds.holderOf(body);
          return row && {
            ...row,
            phase: phaseOf(body)!,
            holder: holder?.pawn ?? null,
            grip: (holder && drawing.gripOf(holder.pawn, holder.hold)) ?? null,
          };
        },
        heldBy,
        speedFactor(pawn) {
          const body = heldBy(pawn);
          return body === null ? 1 : state.speedFactorOf(body);
        },
        stats: () => ({ ...counts, ...grip.stats }),

        spawn: (options) => authority.spawn(options),
        enable: (body, preset) => authority.enable(body, preset),
        disable: (body) => authority.disable(body),
        host: authority.calls,
      };
    },
  });
}

/** Fills in the defaults. What is wrong is passed on, for the request to refuse as `malformed`. */
function throwArguments(options?: ThrowOptions): { strength: number; direction: Vec3 } {
  const { strength = 1, direction = vec.ZERO, ...unknown } = options ?? {};
  const aim = vec.isFinite(direction) ? vec.limit(vec.normalize(direction), 1) : direction;
  return { ...unknown, strength, direction: aim };
}
