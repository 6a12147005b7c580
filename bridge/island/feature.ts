import {
  type BodyId,
  Emitter,
  type Pose,
  readOptions,
  RopekitError,
  rule,
  type Rules,
} from "../../common/mod.ts";
import { defineFeature, type Feature, type Namespaces, TICK_SECONDS } from "../../net/mod.ts";
import { engineOf } from "../../physics/mod.ts";
import { innerParts } from "../inner.ts";
import { pawns, type PawnsFeature } from "../feature.ts";
import type { PawnStep } from "../seam.ts";
import type { IslandEvents, IslandPrediction, PredictionOptions } from "./api.ts";
import { IslandClient } from "./client.ts";
import { Hands } from "./hands.ts";
import { IslandHost } from "./host.ts";
import { extrapolate, type Island, islandField } from "./state.ts";

/** What `prediction()` returns. */
export type PredictionFeature = Feature<"prediction", IslandPrediction, Namespaces<[PawnsFeature]>>;

function predictionRules(): Rules<Required<PredictionOptions>> {
  return {
    maxBodies: rule.number({ min: 1, max: 32, integer: true, default: 8 }),
    range: rule.number({ min: 1, max: 20, unit: "m", default: 3 }),
  };
}

/** Has each client predict the bodies that its pawn moves, as `room.prediction`. It brings pawns. */
export function prediction(options?: PredictionOptions): PredictionFeature {
  const settings = readOptions("prediction()", predictionRules(), options);

  return defineFeature({
    name: "prediction",
    version: 1,
    needs: [pawns()],
    settings,

    setup(net, { physics, bodies, pawns }): IslandPrediction {
      if (engineOf(physics).isShared) {
        throw new RopekitError(
          "invalid-value",
          "prediction() cannot use a game's own world: it steps the same moment many times over, and would move the game's own bodies each time.",
        );
      }

      const { state, host: pawnHost } = innerParts.get(pawns.seam)!;
      const part = state.declare("island", islandField(settings.maxBodies));
      const events = new Emitter<IslandEvents>(net.log, ["corrected"]);
      const host = new IslandHost(state, pawnHost, part, settings);
      const client = new IslandClient(
        state,
        pawns,
        part,
        (event) => events.emit("corrected", event),
      );

      // A step sees its island in the present, both on the host and for its player.
      let stepping: { island: Island; viewTick: number } | undefined;
      function seen(body: BodyId, tick: number): Pose | undefined {
        const member = stepping?.island.members.find((member) => member.body === body);
        return member && extrapolate(member, Math.min(0, tick - stepping!.viewTick) * TICK_SECONDS);
      }
      bodies.seam.foreseeWith({ seen, drawn: (body, usual) => client.drawing.drawn(body, usual) });

      const enlist = (step: PawnStep, body: BodyId) =>
        client.simulation.enlist(step, body, settings.maxBodies);

      state.islands = {
        around(step, advance) {
          stepping = { island: step.get(part), viewTick: step.viewTick };
          try {
            if (step.role !== "host") return client.run(step, advance);
            host.springs.delete(step.pawn);
            advance();
          } finally {
            stepping = undefined;
          }
        },
        report: () => host.report(),
        drawn: (body) => client.drawing.member(body),
        enlist,
        nudge: (step, body) => step.role === "host" && host.membership.claim(step.pawn, body),
      };

      return {
        on: events.on,
        ids: () => [...client.simulation.bodies],
        stats: () => client.stats(),
        hands: new Hands(state, {
          pawns: pawnHost,
          host,
          simulation: client.simulation,
          island: part,
          maxBodies: settings.maxBodies,
        }),
      };
    },
  });
}
