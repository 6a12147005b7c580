// Keeps each rope's path from tick to tick. The host moves it on and tells of its bends; a client
// slides the bends that it was told of. A rope with a free end and no stops has none.

import { vec, type Vec3 } from "../../common/mod.ts";
import { TICK_RATE } from "../../net/mod.ts";
import type { PhysicsWorld } from "../../physics/mod.ts";
import type { PathPublisher } from "../replication/path_publisher.ts";
import type { Simulation } from "../simulation/simulation.ts";
import type { Strand } from "../simulation/strand.ts";
import { ENDS, type RopeState } from "../state.ts";
import { areSameEdges } from "./bend.ts";
import { guidesOf, isTaut } from "./guides.ts";
import type { Path } from "./path.ts";
import { hasLeftBend, hasPhantomBend, isSnagged } from "./slack.ts";
import { areSameStops } from "./stops.ts";
import type { Landmark, Tracer } from "./tracer.ts";

/** Ticks between two looks at where a rope's particles have got to. */
const LOOK_PERIOD = 4;

export class Paths {
  readonly #up: Vec3;
  /** Those whose last step changed nothing, and on a client what each was last told. */
  readonly #settled = new WeakSet<Path>();
  #heard = new WeakMap<Strand, unknown>();
  #levelVersion = -1;

  /** `isBorne` says whether a feature bears a rope. One on a pawn holds nothing otherwise. */
  constructor(
    private readonly state: RopeState,
    private readonly simulation: Simulation,
    private readonly tracer: Tracer,
    private readonly publisher: PathPublisher,
    private readonly physics: PhysicsWorld,
    private readonly isBorne: (strand: Strand) => boolean,
  ) {
    this.#up = vec.normalize(vec.scale(physics.gravity, -1));
    state.paths.mirror((rope) => simulation.rouse(simulation.strands.get(rope)));
    state.net.hook("resync", () => {
      this.#heard = new WeakMap();
      for (const strand of simulation.strands.values()) strand.path = undefined;
      if (state.net.isHost) {
        for (const strand of simulation.strands.values()) this.#inherit(strand);
      }
    });
  }

  /** Once bodies and pawns have moved, and before the particles do. */
  step(): void {
    const { simulation, physics: { engine }, state: { net } } = this;
    const isLevelNew = engine.staticsVersion !== this.#levelVersion;
    this.#levelVersion = engine.staticsVersion;
    if (!isLevelNew && simulation.busy.size === 0) return;

    for (const strand of isLevelNew ? simulation.strands.values() : []) {
      if (strand.path?.hasBends) simulation.rouse(strand);
    }
    for (const strand of simulation.busy) {
      const before = strand.path, isNeeded = this.#needsPath(strand);
      if (!isNeeded && !before && strand.guides.length === 0) continue;

      if (!isNeeded) strand.path = undefined;
      else if (net.isHost) this.#moveOn(strand, isLevelNew);
      else this.#follow(strand);

      if (net.isHost) this.publisher.publish(strand);
      if (strand.path !== before || !strand.isAsleep) this.#guide(strand);
      if (this.#isDue(strand) && !strand.isAsleep) this.#freeSnags(strand);
    }
  }

  /** On the host: a rope has been laid along these routes, one for each leg. */
  lay(strand: Strand, routes: readonly (readonly Vec3[])[]): void {
    strand.path = this.#needsPath(strand, true) ? this.tracer.along(strand, routes) : undefined;
    this.publisher.publish(strand, true);
    this.#guide(strand);
  }

  /** On the host: where a rope's nodes are along it. The two ends are always among them. */
  landmarksOf(strand: Strand): Landmark[] {
    return strand.path
      ? this.tracer.landmarksOf(strand, strand.path)
      : [0, 1].map((at) => ({ at, point: strand.pointAt(at), isBend: false }));
  }

  /** On the host: a rope's stops have changed. `holds` are its ends' and stops' shares of it. */
  refit(strand: Strand, holds: readonly number[], bends: readonly Landmark[]): void {
    strand.path = this.#needsPath(strand) ? this.tracer.refit(strand, holds, bends) : undefined;
    this.publisher.publish(strand, true);
    this.#guide(strand);
  }

  /** On the host: one of a rope's ends has been tied or freed. */
  retie(strand: Strand): void {
    const { path } = strand, corners = this.tracer.cornersOf(strand);
    if (!path || !corners || !fits(path, strand)) this.#retake(strand, true);
    else strand.path = this.tracer.moveOn(strand, path, corners, false);
    this.publisher.publish(strand, true);
  }

  /** A rope that `isNew` may be about to be borne. */
  #needsPath(strand: Strand, isNew = false): boolean {
    const { from, to, stops } = strand.row;
    if (stops.length > 0) return true;
    if (from.kind === "free" || to.kind === "free") return false;
    if (from.kind !== "pawn" && to.kind !== "pawn") return true;
    return isNew || !this.state.net.isHost || this.isBorne(strand) ||
      strand.path !== undefined && !strand.hasOverrun;
  }

  #moveOn(strand: Strand, isLevelNew: boolean): void {
    const { path, preset, row } = strand;
    if (!path || !fits(path, strand)) return this.#retake(strand, true);

    const isFixed = path.row === row && row.from.kind === "world" && row.to.kind === "world" &&
      row.stops.length === 0;
    const mayRest = this.#settled.has(path) && !isLevelNew && !preset.collidesWithBodies;
    const corners = mayRest && isFixed ? undefined : this.tracer.cornersOf(strand);
    if (corners && !(mayRest && path.row === row && isAt(path, corners))) {
      const next = this.tracer.moveOn(strand, path, corners, isLevelNew);
      if (isSame(path, next)) this.#settled.add(path);
      else strand.path = next;
    }
    if (!strand.isAsleep || strand.path !== path) this.#heedParticles(strand, path);
  }

  /** While a rope is slack, its particles may leave a bend, or catch on what its path passes clear of. */
  #heedParticles(strand: Strand, before: Path): void {
    const length = this.state.lengthOf(strand.id), path = strand.path!;
    if (path.hasBends && hasPhantomBend(strand, path, before, length)) {
      return this.#retake(strand, false);
    }
    // A body that falls on the particles from inside the sag never crosses the path, and is soon through.
    const isUrgent = strand.preset.bearsBodies && strand.isStrained;
    if (!isUrgent && !this.#isDue(strand)) return;
    if (path.sections.every((section) => section.isLoose || isTaut(section, length))) return;
    if (hasLeftBend(strand, path, this.#up)) return this.#retake(strand, false);

    const taken = strand.isStrained ? this.#fromParticles(strand, false) : undefined;
    if (taken && isSnagged(path, taken, length)) strand.path = taken;
  }

  #isDue({ id }: Strand): boolean {
    return (this.state.net.tick + id) % LOOK_PERIOD === 0;
  }

  #retake(strand: Strand, keepsBends: boolean): void {
    strand.path = this.#needsPath(strand) ? this.#fromParticles(strand, keepsBends) : undefined;
  }

  #fromParticles(strand: Strand, keepsBends: boolean): Path | undefined {
    const { path, row: { stops } } = strand, corners = this.tracer.cornersOf(strand);
    const known = path && areSameStops(path.row.stops, stops)
      ? this.landmarksOf(strand)
      : undefined;
    const holds = known?.filter(({ isBend }) => !isBend).map(({ at }) => at) ??
      [0, ...stops.map((_, index) => corners ? strand.nearestTo(corners[index + 1]).at : 0), 1];
    return this.tracer.refit(
      strand,
      holds,
      known?.filter(({ isBend }) => isBend && keepsBends) ?? [],
    );
  }

  /** A new host goes on from the bends that were saved or that it was told of, where there are any. */
  #inherit(strand: Strand): void {
    const { shapes, paths } = this.state, corners = this.tracer.cornersOf(strand);
    const told = shapes.sample(strand.id)?.value.exact?.bends ?? paths.get(strand.id)?.bends;
    if (corners && this.#needsPath(strand, true) && (told || this.publisher.tellsSlack(strand))) {
      strand.path = this.tracer.told(strand, told ?? [], corners);
    }
  }

  #follow(strand: Strand): void {
    const { path, row, id } = strand, told = this.state.paths.get(id);
    if (!told && row.stops.length === 0) return void (strand.path = undefined);

    const corners = this.tracer.cornersOf(strand);
    const isNews = !path || path.row !== row || this.#heard.get(strand) !== told;
    if (!corners || !isNews && !strand.preset.collidesWithBodies && isAt(path, corners)) return;

    const bends = isNews ? told?.bends ?? [] : path.legs.map(({ bends }) => bends);
    const next = this.tracer.told(strand, bends, corners);
    this.#heard.set(strand, told);
    if (isNews || !isSame(path, next)) strand.path = next;
  }

  /** Taut, the path leads: particles that have got round the wrong side of something pass through it. */
  #freeSnags({ path, handle, length, disturbedAt }: Strand): void {
    // What is still caught a second after it was last moved is only short of particles.
    if (this.state.net.tick - disturbedAt > TICK_RATE) return;
    for (const section of path?.sections ?? []) {
      if (!isTaut(section, length)) continue;
      this.simulation.world.freeSnags(handle, section.start * length, section.end * length);
    }
  }

  #guide(strand: Strand): void {
    const { path, guides, id } = strand;
    if (path && path.nodes.length > 2) {
      strand.guides = guidesOf(strand, path, this.state.lengthOf(id), this.#up);
    } else if (guides.length > 0) strand.guides = [];
  }
}

/** Whether a path has the legs that a rope needs now. */
function fits({ row: old }: Path, { row }: Strand): boolean {
  return old === row || areSameStops(old.stops, row.stops) &&
      ENDS.every((end) => (old[end].kind === "free") === (row[end].kind === "free"));
}

function isAt({ legs }: Path, corners: readonly Vec3[]): boolean {
  return legs.every(({ from, to }, index) =>
    vec.equal(from, corners[index]) && vec.equal(to, corners[index + 1])
  );
}

function isSame(a: Path, b: Path): boolean {
  return a.row === b.row &&
    a.legs.every((leg, index) => areSameEdges(leg.bends, b.legs[index].bends)) &&
    a.nodes.every(({ point }, index) => vec.distance(point, b.nodes[index].point) < 1e-9);
}
