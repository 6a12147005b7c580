import { invalid, type RopeId, vec } from "../common/mod.ts";
import { defineFeature, type Feature, type Namespaces, type Net } from "../net/mod.ts";
import { roomSolver } from "../physics/mod.ts";
import { targets, type TargetsFeature } from "../request/mod.ts";
import { Anchors } from "./simulation/anchors.ts";
import { announceRopes, infoOf } from "./replication/announcer.ts";
import type { Ropes, SingleRopeStats } from "./api.ts";
import { Corrector } from "./replication/corrector.ts";
import { CutRequest } from "./cutting/request.ts";
import { Cutter } from "./cutting/cutter.ts";
import { Drawing } from "./simulation/drawing.ts";
import { Freezing } from "./simulation/freezing.ts";
import { Throttling } from "./simulation/throttling.ts";
import { Grips } from "./simulation/grips.ts";
import { Knots } from "./load/knots.ts";
import { endSection } from "./load/end_section.ts";
import { watchApproaches } from "./path/approach.ts";
import { Paths } from "./path/paths.ts";
import { Tracer } from "./path/tracer.ts";
import { PathPublisher } from "./replication/path_publisher.ts";
import { runTicks } from "./tick.ts";
import { LoadFacts } from "./load/load_facts.ts";
import type { Strand } from "./simulation/strand.ts";
import { Loads } from "./load/loads.ts";
import { Publisher } from "./replication/publisher.ts";
import { Queries } from "./simulation/queries.ts";
import { Commands } from "./editing/commands.ts";
import { Colliders } from "./simulation/colliders.ts";
import { readSettings, type RopesOptions, type RopesSettings } from "./settings.ts";
import { tensionOf } from "./replication/shape.ts";
import { Simulation } from "./simulation/simulation.ts";
import { createRopeWorldAtOnce } from "./solver/at_once.ts";
import type { RopeEngine } from "./solver/mod.ts";
import { RopeState } from "./state.ts";
import { tautPaths } from "./path/taut_path.ts";
import { Tearing } from "./cutting/tearing.ts";
import { listTethers } from "./path/tethers.ts";
import { Cleanup } from "./editing/cleanup.ts";

/** What `ropes()` returns. */
export type RopesFeature = Feature<"ropes", Ropes, Namespaces<[TargetsFeature]>>;

/** Ropes that hang, bear loads, tear and can be cut, as `room.ropes`. */
export function ropes(options?: RopesOptions): RopesFeature {
  const { engines, ...settings } = readSettings(options);
  return defineFeature({
    name: "ropes",
    version: 3,
    needs: [targets()],
    settings,
    setup: (net, needs) => setUp(net, needs, settings, engines),
  });
}

function setUp(
  net: Net,
  needs: Namespaces<[TargetsFeature]>,
  settings: RopesSettings,
  engines: readonly RopeEngine[],
): Ropes {
  const { physics, bodies, pawns, targets } = needs;
  const state = new RopeState(net, settings), { rows, shapes } = state;

  // On every peer. A client may hold a tick's new ropes before it has let go of its old ones.
  const maxRopes = Math.min(2 * state.mostPieces, 65_536);
  // Strands limit grips themselves, since their guides do not count.
  const world = createRopeWorldAtOnce({ gravity: physics.gravity, maxRopes, engines }, Infinity);
  const knots = new Knots(state, physics);
  const anchors = new Anchors(state, bodies, pawns, knots.all), grips = new Grips(net.log);
  const colliders = new Colliders(net, world, physics, bodies, pawns);
  const simulation = new Simulation(world, state, anchors, grips, colliders),
    { strands } = simulation;
  const tracer = new Tracer(state, anchors, physics, bodies), tautPathOf = tautPaths(tracer);
  const queries = new Queries(state, simulation, targets);
  bodies.seam.tetherWith(listTethers(strands, anchors));

  // On the host, but for the paths that a client follows.
  const solver = roomSolver(net, physics, bodies), facts = new LoadFacts(net, knots, solver, pawns);
  const loads = new Loads(state, simulation, knots, facts, solver, physics, bodies);
  const isBorne = (strand: Strand) => loads.bears(strand);
  const paths = new Paths(state, simulation, tracer, new PathPublisher(state), physics, isBorne);
  watchApproaches(state, simulation, bodies);
  const publisher = new Publisher(state, simulation, loads), tearing = new Tearing(world, loads);
  const parts = { state, simulation, anchors, paths, tracer, publisher, tearing, bodies, pawns };
  const cleanup = new Cleanup(parts), commands = new Commands(parts, cleanup);
  const cutter = new Cutter(parts, commands);
  const freezing = new Freezing(state, simulation, anchors, loads, pawns);

  // For this peer's player.
  const corrector = new Corrector(state, simulation, anchors);
  const cuts = new CutRequest(state, simulation, queries, cutter, pawns, targets);
  const drawing = new Drawing(state, simulation, anchors, grips, cuts);
  const throttling = new Throttling(state, simulation, pawns);

  runTicks({ ...parts, knots, loads, cleanup, commands, cutter, corrector, freezing, throttling });

  const events = announceRopes(state), counts = { cuts: 0, rides: 0 };
  state.wasCut.on(() => counts.cuts++);

  function tension(rope: RopeId): number | undefined {
    const strand = strands.get(rope), told = shapes.sample(rope, net.tick) ?? shapes.sample(rope);
    return strand && (net.isHost ? loads.tension(strand) : told && tensionOf(told.value));
  }

  function activityOf({ id, isThrottled, isAsleep }: Strand): SingleRopeStats["state"] {
    if (state.frozen.has(id)) return "frozen";
    return isThrottled ? "throttled" : isAsleep ? "resting" : "awake";
  }

  return {
    on: events.on,
    presets: settings.presets,
    ids: () => rows.ids(),
    get: (rope) => rows.has(rope) ? infoOf(state, rope, rows.get(rope)!) : undefined,
    cutOf(rope) {
      const cut = state.cuts.get(rope);
      return cut && { pieces: [cut.first, cut.second], at: cut.at };
    },
    tension,
    isResting: (rope) => strands.get(rope)?.isLively === false && !strands.get(rope)!.isThrottled,
    wind: () => vec.copy(state.windNow),
    stats: () => ({
      ropes: rows.size,
      awake: world.awakeCount,
      ...counts,
      corrections: corrector.corrections,
    }),
    statsOf(rope) {
      const strand = strands.get(rope);
      return strand && {
        state: activityOf(strand),
        tension: tension(rope) ?? 0,
        stretch: world.stretch(strand.handle),
        steps: strand.steps,
        corrections: strand.corrections,
      };
    },

    points: (rope, out) => drawing.points(rope, out),
    revision: (rope) => drawing.revision(rope),
    gaps: (rope) => drawing.gaps(rope),
    drawAnchor: (rope, end, point) => drawing.drawAnchor(rope, end, point),
    setInView: (rope, inView) => throttling.setInView(rope, inView),

    pointAt(rope, metres, out) {
      if (!Number.isFinite(metres)) {
        throw invalid("ropes.pointAt(metres)", "a finite number", metres);
      }
      const strand = strands.get(rope);
      return strand && world.pointAt(strand.handle, metres, out);
    },
    nearestToPoint: (point, filter) => queries.nearestToPoint(point, filter),
    nearestToRay: (ray, filter) => queries.nearestToRay(ray, filter),

    cut: (rope, place) => cuts.request.send({ rope, at: place?.at }),
    check: { cut: (rope, place) => cuts.request.check({ rope, at: place?.at }) },
    host: { cut: (rope, place) => cutter.call(rope, place) },

    spawn: (options) => commands.spawn(options),
    remove: (rope) => commands.remove(rope),
    tie: (rope, end, anchor) => commands.tie(rope, end, anchor),
    untie: (rope, end) => commands.untie(rope, end, "untied"),
    pin: (rope, to, place) => commands.pin(rope, to, place),
    unpin: (rope, place) => commands.unpin(rope, place),
    setLength: (rope, length) => commands.setLength(rope, length),
    moveAnchor: (rope, end, point) => commands.moveAnchor(rope, end, point),
    applyImpulse: (rope, impulse, place) => commands.applyImpulse(rope, impulse, place),
    setWind: (wind) => commands.setWind(wind),

    seam: {
      hook: (name, hook) => void commands.hooks[name].push(hook),
      grips: (provider) => void grips.providers.push(provider),
      countRide: () => void counts.rides++,
      watchCorrections(watcher) {
        corrector.watchers.add(watcher);
        return () => void corrector.watchers.delete(watcher);
      },

      presetOf: (rope) => state.presetOf(rope),
      anchorAt(rope, end, tick) {
        const row = rows.get(rope), point = row && anchors.shared(rope, end, row[end], tick);
        return point && vec.copy(point);
      },
      lengthAt: (rope, tick) => rows.has(rope) ? state.lengths.at(rope, tick) : undefined,
      tiedTo: (thing) => state.tiedTo(thing),
      trace: (rope, at) => state.trace(rope, at),

      candidates: (ray) => queries.candidates(ray),
      reaches: (step, rope, at, reach) => queries.reaches(step, rope, at, reach),
      crossings: (sweep) => queries.crossings(sweep),
      cutFor: (step, rope, at) => cuts.cutFor(step, rope, at),

      bear: (bearer) => void loads.bearers.push(bearer),
      links: loads.links,
      stopsOf: (rope) => rows.get(rope)?.stops ?? [],
      tautPath: (rope) => strands.has(rope) ? tautPathOf(strands.get(rope)!) : undefined,
      sectionAt: (rope, end) =>
        strands.has(rope) ? endSection(strands.get(rope)!, end, state, loads) : undefined,
      haul: (rope, end, haul) => loads.haul(rope, end, haul),
    },
  };
}
