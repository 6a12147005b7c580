import type { IslandPrediction, PawnReading } from "../bridge/mod.ts";
import {
  type BodyId,
  clamp,
  Emitter,
  type PawnId,
  readOptions,
  rule,
  vec,
  type Vec3,
} from "../common/mod.ts";
import { defineFeature, type Feature, type Namespaces } from "../net/mod.ts";
import { targets, type TargetsFeature } from "../request/mod.ts";
import type {
  Carry,
  CarryEvents,
  CarryOptions,
  GrabOptions,
  GraspInput,
  ThrowOptions,
} from "./api.ts";
import { Drawing } from "./drawing.ts";
import { Grasping, requirePrediction } from "./grasping.ts";
import { type HolderPose, HoldPose, stanceOf } from "./grip.ts";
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
  const byForce = Object.keys(settings.presets).find((name) =>
    settings.presets[name].hold === "spring"
  );

  return defineFeature({
    name: "carry",
    version: 2,
    needs: [targets(), ...byForce === undefined ? [] : [requirePrediction(byForce)]] as [
      TargetsFeature,
    ],
    // Easing changes only what one player sees.
    settings: { presets: settings.presets },

    setup(net, needs): Carry {
      const { physics, bodies, pawns, targets } = needs;
      const state = new CarryState(net, physics, bodies, pawns, settings);
      const grip = new HoldPose(state, physics);
      const grasping = byForce !== undefined && "prediction" in needs
        ? new Grasping(state, targets.seam, (needs.prediction as IslandPrediction).hands)
        : undefined;
      const holds = new CarriedBodies(state, grip, grasping);
      const verbs = declareVerbs(state, grip, holds, targets.seam);
      const drawing = new Drawing(state, physics, grip, holds);
      const authority = new CarryAuthority(state, grip, holds);

      /** A held body is placed from its holder, so it cannot also be the frame of a holder. */
      function standing(reading: PawnReading): HolderPose {
        const { pawn, eye, motion: { footing, position, yaw } } = reading;
        const isOnHeld = footing && holds.holderOf(footing.body);
        return isOnHeld ? { pawn, position, yaw, eye } : stanceOf(state, reading);
      }

      bodies.seam.locateWith((body) => {
        const holder = holds.holderOf(body);
        if (!holder) return undefined;

        // A client simulates no pawn but its own, and goes by what it draws.
        const reading = pawns.seam.read(holder.pawn);
        const at = reading ? grip.place(standing(reading), holder.hold) : bodies.pose(body);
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
        grab: (body, options) => verbs.grab.send(grabArguments(body, options)),
        drop: () => verbs.drop.send({}),
        throw: (options) => verbs.throw.send(throwArguments(options)),
        input(given) {
          const input = readInput(given);
          grasping?.input.set(input);
        },
        check: {
          grab: (body, options) => verbs.grab.check(grabArguments(body, options)),
          drop: () => verbs.drop.check({}),
          throw: (options) => verbs.throw.check(throwArguments(options)),
        },

        ids: () => state.carryables.ids(),
        get(body) {
          const row = state.carryables.get(body), [holder] = holds.holdersOf(body);
          return row && {
            ...row,
            phase: phaseOf(body)!,
            holder: holder?.pawn ?? null,
            grip: (holder && drawing.gripOf(holder.pawn, holder.hold)) ?? null,
          };
        },
        heldBy,
        holdersOf: (body) => holds.holdersOf(body).map(({ pawn }) => pawn),
        graspOf: (pawn: PawnId | null = pawns.own) =>
          pawn === null ? null : holds.activity.current(pawn)?.grasp ?? null,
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

/** Values that overshoot, as summed keys and sticks do, are held in range. */
function readInput(given: GraspInput): GraspInput {
  const axis = rule.optional(rule.number({ min: -1e9, max: 1e9 }));
  const input = readOptions("carry.input", { push: axis, turn: axis, tilt: axis }, given);
  return Object.fromEntries(
    Object.entries(input).map(([key, value]) => [key, value && clamp(value, -1, 1)]),
  );
}

function grabArguments(body: BodyId, options?: GrabOptions): { body: BodyId; point: Vec3 | null } {
  const { point = null, ...unknown } = options ?? {};
  return { ...unknown, body, point };
}

/** Fills in the defaults. What is wrong is passed on, for the request to refuse as `malformed`. */
function throwArguments(options?: ThrowOptions): { strength: number; direction: Vec3 } {
  const { strength = 1, direction = vec.ZERO, ...unknown } = options ?? {};
  const aim = vec.isFinite(direction) ? vec.limit(vec.normalize(direction), 1) : direction;
  return { ...unknown, strength, direction: aim };
}
