import type { PawnStep } from "../../bridge/mod.ts";
import { clamp, Emitter, type PawnId, readOptions, rule } from "../../common/mod.ts";
import { defineFeature, type Feature, type Namespaces } from "../../net/mod.ts";
import { ropes, type RopesFeature } from "../feature.ts";
import { ENDS } from "../state.ts";
import type { Hauling, HaulingEvents, HaulingOptions } from "./api.ts";
import { CargoLines } from "./cargo/cargo.ts";
import { CargoRequests } from "./cargo/requests.ts";
import type { HaulContext } from "./context.ts";
import { Ends } from "./hands/ends.ts";
import { HandRequests } from "./hands/requests.ts";
import { forecastHauls } from "./hands/forecast.ts";
import { Hands } from "./hands/hands.ts";
import { drawChain } from "./pawn/drawing.ts";
import { Roped } from "./pawn/roped.ts";
import { readSettings, SLING } from "./settings.ts";
import { LeashPlanner } from "./host/leash_planner.ts";

/** What `hauling()` returns. */
export type HaulingFeature = Feature<"hauling", Hauling, Namespaces<[RopesFeature]>>;

/** Ropes that hold pawns, ropes in hand, and cargo on ziplines, as `room.hauling`. */
export function hauling(options?: HaulingOptions): HaulingFeature {
  const settings = readSettings(options), { mayUntie } = settings;
  return defineFeature({
    name: "hauling",
    version: 3,
    needs: [ropes()],
    // Drawing ahead changes only what one player sees.
    settings: {
      ...settings,
      drawAhead: undefined,
      mayUntie: typeof mayUntie === "function" ? "function" : mayUntie,
    },
    setup: (net, { physics, bodies, pawns, targets, ropes }) =>
      setUp({ net, physics, bodies, pawns, targets, ropes, settings }),
  });
}

function setUp(context: HaulContext): Hauling {
  const { net, pawns, settings } = context;
  const events = new Emitter<HaulingEvents>(net.log, ["took", "released", "hung", "unhooked"]);

  const ends = new Ends(context), hands = new Hands(context, ends), { hold } = hands;
  const roped = new Roped(context, (step) => step.get(hold) !== null);
  const planner = new LeashPlanner(context, { roped, hands, ends });
  drawChain(context, roped);
  const cargo = new CargoLines(context, events);
  const byHand = new HandRequests(context, hands, ends), byLine = new CargoRequests(context, cargo);

  pawns.seam.forecastHaulsWith(forecastHauls(context, roped.input));

  net.step("prepare", {
    host() {
      hands.tick();
      ends.tick();
      cargo.tick();
      planner.tick();
    },
  });
  hold.on("began", ({ pawn, row: { rope, end } }) => events.emit("took", { pawn, rope, end }));
  hold.on("ended", ({ pawn, row: { rope, end }, reason }) => {
    events.emit("released", { pawn, rope, end, reason });
  });

  const own = () => pawns.own === null ? undefined : pawns.seam.read(pawns.own);
  const requireHost = (call: string) =>
    net.requireHost(`hauling.host.${call}()`, `hauling.${call}()`);

  function directly<Reason>(call: string, pawn: PawnId, change: (step: PawnStep) => Reason) {
    requireHost(call);
    return pawns.seam.edit(pawn, change);
  }

  return {
    on: events.on,
    input(input) {
      const rules = { pull: rule.number({ min: -1e9, max: 1e9 }) };
      roped.input.set({ pull: clamp(readOptions("hauling.input", rules, input).pull, -1, 1) });
    },
    take: (rope, end) => byHand.take.send(byHand.takeArguments(own(), rope, end)),
    tie: () => byHand.tie.send({}),
    untie: (rope, end) => byHand.untie.send(byHand.untieArguments(own(), rope, end)),
    letGo: () => byHand.letGo.send({}),
    hang: (body, line) => byLine.hang.send(byLine.hangArguments(body, line)),
    unhook: (body) => byLine.unhook.send({ body }),

    check: {
      take: (rope, end) => byHand.take.check(byHand.takeArguments(own(), rope, end)),
      tie: () => byHand.tie.check({}),
      untie: (rope, end) => byHand.untie.check(byHand.untieArguments(own(), rope, end)),
      letGo: () => byHand.letGo.check({}),
      hang: (body, line) => byLine.hang.check(byLine.hangArguments(body, line)),
      unhook: (body) => byLine.unhook.check({ body }),
    },

    host: {
      take: (pawn, rope, which) =>
        directly("take", pawn, (step) => {
          const given = rule.optional(rule.choice(ENDS))(which, "hauling.host.take(end)");
          const { end } = byHand.takeArguments(step, rope, given);
          const refusal = byHand.takeRefusal(step, rope, end);
          if (!refusal) hands.take(step, rope, end);
          return refusal;
        }),
      letGo: (pawn) =>
        directly("letGo", pawn, (step) => {
          if (!step.get(hold)) return "not-holding" as const;
          hold.end(step, "requested");
        }),
      hang(body, line, options) {
        requireHost("hang");
        const rules = { sling: rule.number({ ...SLING, default: settings.sling }) };
        const { sling } = readOptions("hauling.host.hang", rules, options);
        const refusal = cargo.refusal(body, line);
        if (!refusal) cargo.hang(body, line, sling);
        return refusal;
      },
      unhook(body) {
        requireHost("unhook");
        return cargo.unhook(body, "requested") ? undefined : "invalid-target";
      },
    },

    heldBy(pawn) {
      const row = hold.current(pawn);
      return row && hands.describe(pawn, row);
    },
    holders: (rope) =>
      hold.entries().filter(([, row]) => row.rope === rope)
        .map(([pawn, row]) => hands.describe(pawn, row)),
    strainOn: (pawn) => roped.rows.get(pawn)?.strain ?? undefined,
    cargoOf: (body) => cargo.describe(body, net.drawTick),
    cargo: () => cargo.ids().flatMap((body) => cargo.describe(body, net.drawTick) ?? []),
  };
}
