import { Emitter, type PawnId, readOptions, rule, vec, type Vec3 } from "../common/mod.ts";
import { defineFeature, type Feature, type InputChange, type Namespaces } from "../net/mod.ts";
import { bodies, type BodiesFeature } from "../physics/mod.ts";
import { declareActivity } from "./parts/activity.ts";
import type { PawnEvents, Pawns, PawnsOptions, PawnStats } from "./api.ts";
import type { Look, PawnQueries } from "./pawn.ts";
import { characterBridge } from "./bridges/character/adapter.ts";
import { readInput } from "./step/controls.ts";
import { declareCue } from "./parts/cue.ts";
import { defaultBridge } from "./bridges/default_bridge.ts";
import { PawnDrawing } from "./client/drawing.ts";
import { shapeOf, socketOf } from "./step/geometry.ts";
import { PawnHost } from "./host/host.ts";
import { PawnCommands } from "./host/commands.ts";
import { Prediction } from "./client/prediction.ts";
import { innerParts } from "./inner.ts";
import { pawnQueries } from "./queries.ts";
import { declareRide } from "./parts/ride.ts";
import type { Bridge, PawnControls, PawnSeam } from "./seam.ts";
import { pawnsRules } from "./settings.ts";
import { PawnState } from "./state.ts";
import { declareTrait } from "./parts/trait.ts";

/** What `pawns()` returns. */
export type PawnsFeature = Feature<"pawns", Pawns, Namespaces<[BodiesFeature]>>;

/** Pawns, their bridges and their prediction, as `room.pawns`. */
export function pawns(options?: PawnsOptions): PawnsFeature {
  const settings = readOptions("pawns()", pawnsRules, options);

  return defineFeature({
    name: "pawns",
    version: 2,
    needs: [bodies()],
    // Smoothing changes only what one player sees.
    settings: { ...settings, smoothing: undefined },

    setup(net, { bodies, physics }): Pawns {
      const state = new PawnState(net, bodies, physics, settings), { rows } = state;
      const events = announceChanges(state);
      const host = new PawnHost(state), calls = new PawnCommands(state, host);
      const prediction = new Prediction(
        state,
        (pawn, distance) => events.emit("corrected", { pawn, distance }),
      );

      const read = (pawn: PawnId) =>
        net.isHost ? host.read(pawn) : pawn === prediction.pawn ? prediction.stepFor() : undefined;
      const drawing = new PawnDrawing(state, prediction, read);

      function setControls(change: InputChange<PawnControls>): void {
        const { yaw, pitch } = change;
        state.controls.set(change);
        if (yaw !== undefined && pitch !== undefined) drawing.look = { yaw, pitch };
      }

      function obeyFacing(): void {
        const pawn = state.pawnOf(net.player);
        if (pawn === null) return;

        const own = net.isHost ? host.holders.get(pawn) : prediction.holderOf(pawn);
        const look = own && state.facing.take(own.parts);
        if (look) turn(pawn, look);
      }

      function turn(pawn: PawnId, look: Look): void {
        setControls(look);
        net.defer(() => events.emit("turned", { pawn, look }));
      }
      net.hook("received", obeyFacing);
      net.step("prepare", { host: obeyFacing, client: obeyFacing });

      function stats(): PawnStats;
      function stats(pawn: PawnId): PawnStats | undefined;
      function stats(given?: PawnId): PawnStats | undefined {
        if (given !== undefined && !rows.has(given)) return undefined;
        const pawn = given ?? state.pawnOf(net.player);
        return {
          bridge: pawn === null ? null : rows.get(pawn)!.bridge,
          ...prediction.statsOf(pawn),
        };
      }

      function poseAt(pawn: PawnId, tick: number) {
        const parts = pawn === prediction.pawn ? state.reports.at(pawn, tick)?.parts : undefined;
        return parts ? state.motionOf(parts) : state.poses.at(pawn, tick);
      }

      function queriesOf(
        placeOf: (pawn: PawnId) => { position: Vec3; mode: string } | undefined,
        includes: (pawn: PawnId) => boolean = () => true,
      ): PawnQueries {
        const placed = [...rows.ids()].filter(includes).flatMap((pawn) => {
          const place = placeOf(pawn);
          return place ? [{ pawn, position: place.position, mode: place.mode }] : [];
        });
        return pawnQueries(state, placed);
      }

      const seam: PawnSeam = {
        part: (name, field, options) => state.declare(name, field, options),
        activity: (name, options) => declareActivity(state, read, name, options),
        ride: (kind, options) =>
          declareRide(state, read, () => prediction.noteMount(), kind, options),
        cue: (name, fields, options) => declareCue(state, name, fields, options),
        trait: (name, field) => declareTrait(state, read, name, field),
        bridge(kind, bridge) {
          state.requireSetUp("bridge", kind, state.bridges.has(kind));
          const check = rule.instance<Bridge>("a bridge with accepts, step and follow", [
            "accepts",
            "step",
            "follow",
          ]);
          state.bridges.set(kind, check(bridge, `bridge("${kind}")`));
        },
        hook: (name, hook) => void calls.hooks[name].push(hook),

        forecastHaulsWith: (forecast) => void (state.forecastHaul = forecast),
        enlist: (step, body) => state.islands?.enlist(step, body) ?? false,

        stepFor: (turn) => (turn.role === "host" ? host : prediction).stepFor(turn),
        edit: (pawn, change) => calls.edit(pawn, change),
        read,
        positionAt(pawn, tick, socket = "") {
          const info = rows.get(pawn), seen = poseAt(pawn, tick);
          return info && seen && socketOf(info, socket, seen);
        },
        present(pawn) {
          const holder = host.holders.get(pawn);
          return holder && vec.copy(holder.lead.present(state, state.motionOf(holder.parts)));
        },
        shiftWith: (shift) => void drawing.shifts.push(shift),
        shiftOf: (pawn) => drawing.shiftOf(pawn),
        queriesAt: (tick, includes) => queriesOf((pawn) => poseAt(pawn, tick), includes),
        shapeOf: (info, mode) => shapeOf(info, settings.character, mode),
      };
      innerParts.set(seam, { state, host });
      seam.bridge("character", characterBridge(state));
      seam.bridge("default", defaultBridge(state));

      return {
        on: events.on,
        get own() {
          return state.pawnOf(net.player);
        },
        ids: () => rows.ids(),
        get: (pawn) => rows.get(pawn),
        of: (player) => state.pawnOf(player),
        view: (pawn, out) => drawing.view(pawn, out),
        socket: (pawn, name, out) => drawing.socket(pawn, name, out),
        socketRotation: (pawn, name, out) => drawing.socketRotation(pawn, name, out),
        queries: (includes) => queriesOf((pawn) => drawing.view(pawn), includes),
        stats,

        input: (input) => setControls(readInput("pawns.input", input)),
        poseSocket: (pawn, name, position, rotation) =>
          drawing.poseSocket(pawn, name, position, rotation),

        spawn: (options) => calls.spawn(options),
        remove: (pawn) => calls.remove(pawn),
        give: (pawn, player) => calls.give(pawn, player),
        drive: (pawn, input) => calls.drive(pawn, input),
        teleport: (pawn, position, options) => calls.teleport(pawn, position, options),
        push: (pawn, velocity) => calls.push(pawn, velocity),
        setBridge: (pawn, bridge) => calls.setBridge(pawn, bridge),
        seam,
      };
    },
  });
}

/** Derives the pawns' events from the changes to their table. */
function announceChanges({ net, rows, fellOut, struck, crushed }: PawnState): Emitter<PawnEvents> {
  const events = new Emitter<PawnEvents>(net.log, [
    "spawned",
    "removed",
    "control-changed",
    "bridge-changed",
    "turned",
    "fell-out",
    "struck",
    "crushed",
    "corrected",
  ]);

  fellOut.on((event) => events.emit("fell-out", event));
  struck.on((event) => events.emit("struck", event));
  crushed.on((event) => events.emit("crushed", event));
  rows.on("added", ({ id, row }) => events.emit("spawned", { pawn: id, info: row }));
  rows.on("removed", ({ id, row }) => events.emit("removed", { pawn: id, info: row }));
  rows.on("changed", ({ id: pawn, row: { player, bridge }, previous }) => {
    if (player !== previous.player) {
      events.emit("control-changed", { pawn, player, previous: previous.player });
    }
    if (bridge !== previous.bridge) {
      events.emit("bridge-changed", { pawn, bridge, previous: previous.bridge });
    }
  });
  return events;
}
