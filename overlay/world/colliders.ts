import { clamp, pose, quat, vec, type Vec3 } from "../../common/mod.ts";
import type { PhysicsWorld, StaticShape } from "../../physics/mod.ts";
import type { Settings } from "../settings.ts";
import type { WatchedRoom } from "../watched_room.ts";
import { edgesOf, type Line, placed } from "./wireframe.ts";

/** The edges of what there is to collide with, near this player's pawn. */
export class ColliderLines {
  readonly #room: WatchedRoom;
  readonly #settings: Settings;
  readonly #edges = new WeakMap<StaticShape, Line[]>();
  /** Searching a large mesh is slow, so it is done only when the level changes or the pawn moves far. */
  #level: { version: number; centre: Vec3; lines: Line[] } | undefined;

  constructor(room: WatchedRoom, settings: Settings) {
    this.#room = room;
    this.#settings = settings;
  }

  /** The nearest edges of the level, nearest first. */
  level(): readonly Line[] {
    const { physics } = this.#room, centre = this.#centre(), known = this.#level;
    if (!physics) return [];

    const version = physics.engine.staticsVersion, slack = this.#settings.colliderRange / 8;
    if (known?.version === version && vec.distance(known.centre, centre) < slack) {
      return known.lines;
    }
    this.#level = { version, centre, lines: this.#search(physics, centre) };
    return this.#level.lines;
  }

  /** Of bodies and of other pawns, where they are drawn. */
  *moving(): Iterable<Line> {
    const { bodies, pawns } = this.#room, centre = this.#centre();
    const isNear = (point: Vec3) => vec.distance(point, centre) <= this.#settings.colliderRange;

    for (const body of bodies?.ids() ?? []) {
      const place = bodies!.pose(body), { shape } = bodies!.get(body)!;
      if (!place || !isNear(place.position)) continue;
      if (!this.#edges.has(shape)) this.#edges.set(shape, [...edgesOf(shape)]);
      for (const edge of this.#edges.get(shape)!) yield placed(place, edge);
    }

    for (const pawn of pawns?.ids() ?? []) {
      const feet = pawn === pawns!.own ? undefined : pawns!.view(pawn)?.position;
      if (!feet || !isNear(feet)) continue;
      const { shape, rise } = pawns!.seam.shapeOf(pawns!.get(pawn)!);
      const place = { position: vec.addScaled(feet, vec.UP, rise), rotation: quat.IDENTITY };
      for (const edge of edgesOf(shape)) yield placed(place, edge);
    }
  }

  #centre(): Vec3 {
    const { pawns } = this.#room;
    return (pawns && pawns.own !== null ? pawns.view(pawns.own)?.position : undefined) ?? vec.ZERO;
  }

  #search({ engine }: PhysicsWorld, centre: Vec3): Line[] {
    const { colliderRange, maxLines } = this.#settings;
    const reach = vec.of(colliderRange, colliderRange, colliderRange);
    const nearby = engine.collidersIn(vec.subtract(centre, reach), vec.add(centre, reach), {
      bodies: false,
    });

    let found: { line: Line; distance: number }[] = [], limit = colliderRange;
    function keepNearest(): void {
      // Two triangles share each inner edge of a mesh.
      found = [...new Map(found.map((entry) => [keyOf(entry.line), entry])).values()];
      found = found.sort((a, b) => a.distance - b.distance).slice(0, maxLines);
      if (found.length === maxLines) limit = found.at(-1)?.distance ?? -1;
    }

    for (const collider of nearby) {
      const local = pose.toLocal(collider, centre);
      for (const edge of edgesOf(collider.shape)) {
        const distance = distanceTo(edge, local);
        if (distance > limit) continue;
        if (found.push({ line: placed(collider, edge), distance }) > 4 * maxLines) keepNearest();
      }
    }
    keepNearest();
    return found.map(({ line }) => line);
  }
}

function keyOf(line: Line): string {
  return line.map(({ x, y, z }) => `${x} ${y} ${z}`).sort().join();
}

function distanceTo([from, to]: Line, point: Vec3): number {
  const along = vec.subtract(to, from);
  const share = vec.dot(vec.subtract(point, from), along) / (vec.dot(along, along) || 1);
  return vec.distance(point, vec.addScaled(from, along, clamp(share, 0, 1)));
}
