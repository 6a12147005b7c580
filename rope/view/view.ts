import { describe, invalid, Log, type RopeId, RopekitError, rule, vec } from "../../common/mod.ts";
import { Batch } from "./batch.ts";
import { Centreline, type Detail } from "./centreline.ts";
import { Chain } from "./chain.ts";
import { LinkBatch } from "./link_batch.ts";
import { Sight } from "./sight.ts";
import { DrawnRope, HIGH, LOW } from "./drawn_rope.ts";
import { createMaterial, type Look, LOOKS } from "./looks.ts";
import {
  type LinkStyle,
  readSettings,
  readStyle,
  type RopeStyle,
  type RopeViewOptions,
  type ViewSettings,
} from "./settings.ts";
import { MOST_POINTS, type RopeSource } from "./source.ts";
import type { Camera, Group, Material, MeshStandardMaterial } from "./three.ts";

/** Draws every rope as a tube or as links, with one draw call for each material. */
export interface RopeView {
  /** Add this to the scene. */
  readonly object: Group;
  /**
   * Brings the tubes up to date. Call it each frame, after the room's update and before drawing.
   * Give it every camera that the frame is drawn with.
   */
  update(camera: Camera | readonly Camera[]): void;
  /** Stops drawing one rope from the next update on, so that the game can draw it itself. */
  hide(id: RopeId): void;
  /** Draws a hidden rope again. */
  show(id: RopeId): void;
  /** Replaces one rope's own style. `{}` goes back to its preset's. */
  setStyle(id: RopeId, style: RopeStyle): void;
  /** Leaves the scene and frees all that the view made. Calling it twice is harmless. */
  dispose(): void;
}

/** Makes a view of `ropes`, which is usually `room.ropes`. */
export function createRopeView(ropes: RopeSource, options?: RopeViewOptions): RopeView {
  const source = rule.instance<RopeSource>("room.ropes", ["ids", "get", "points", "revision"]);
  return new TubeView(source(ropes, "createRopeView's first argument"), readSettings(options));
}

/** How far the camera may go from the vertices' origin, in metres. Floats keep 0.03 mm there. */
const ORIGIN_RANGE = 512;
/** In m: a throttled rope is simulated again this far outside the view, to have caught up in it. */
const LEAD = 2;
const NO_GAPS: readonly number[] = [];

class TubeView implements RopeView {
  readonly object: Group;

  readonly #source: RopeSource;
  readonly #settings: ViewSettings;
  readonly #log: Log;
  readonly #ropes = new Map<RopeId, DrawnRope>();
  readonly #batches = new Map<Material, Batch>();
  readonly #linkBatches = new Set<LinkBatch>();
  readonly #materials = new Map<Look, MeshStandardMaterial>();

  readonly #points = new Float64Array(MOST_POINTS * 3);
  readonly #line = new Centreline();
  readonly #sight: Sight;
  readonly #origin = vec.of();
  #frame = 0;
  #disposed = false;

  constructor(source: RopeSource, settings: ViewSettings) {
    this.#source = source;
    this.#settings = settings;
    this.#log = new Log(settings.logger);
    this.object = new settings.three.Group();
    this.object.name = "rope view";
    this.#sight = new Sight(this.object);
  }

  update(camera: Camera | readonly Camera[]): void {
    this.#checkAlive();
    this.#follow([camera].flat());

    this.#frame++;
    for (const id of this.#source.ids()) this.#remember(id).frame = this.#frame;
    this.#ropes.forEach(this.#forgetIfGone);
    for (const [id, rope] of this.#ropes) this.#refresh(id, rope);

    this.#batches.forEach(this.#dropIfEmpty);
    this.#linkBatches.forEach(this.#flushLinks);
  }

  hide(id: RopeId): void {
    this.#change(id).hidden = true;
  }

  show(id: RopeId): void {
    this.#change(id).hidden = false;
  }

  setStyle(id: RopeId, style: RopeStyle): void {
    const checked = readStyle(style, "style");
    const rope = this.#change(id);
    rope.style = checked;
    rope.material = rope.revision = null;
  }

  dispose(): void {
    this.#disposed = true;
    this.object.removeFromParent();
    for (const batch of this.#batches.values()) batch.dispose();
    for (const batch of this.#linkBatches) batch.dispose();
    for (const [id, rope] of this.#ropes) this.#report(id, rope, true);
    for (const material of this.#materials.values()) {
      material.map?.dispose();
      material.normalMap?.dispose();
      material.dispose();
    }
    this.#ropes.clear();
    this.#batches.clear();
    this.#linkBatches.clear();
    this.#materials.clear();
  }

  #checkAlive(): void {
    if (this.#disposed) throw new RopekitError("wrong-state", "This rope view was disposed of.");
  }

  #change(id: RopeId): DrawnRope {
    this.#checkAlive();
    if (this.#source.get(id)) return this.#remember(id);
    throw new RopekitError("stale-id", `There is no rope ${describe(id)}.`);
  }

  #remember(id: RopeId): DrawnRope {
    let rope = this.#ropes.get(id);
    if (!rope) this.#ropes.set(id, rope = new DrawnRope());
    return rope;
  }

  /** Finds what the frame shows, and keeps the vertices' origin near the first camera. */
  #follow(cameras: readonly Camera[]): void {
    const sight = this.#sight, { three, cull, shadows } = this.#settings;
    sight.lookThrough(cameras);
    if (cull && shadows) sight.addShadows();
    if (!(cameras[0] instanceof three.Object3D)) {
      // Each copy numbers its geometries and materials from 0, and a renderer caches by number.
      const message = "The camera is from another copy of three.js than the rope view, which " +
        "can garble drawing. Pass yours: createRopeView(ropes, { three: THREE }).";
      this.#log.warn("second-three", message);
    }

    if (!(vec.distance(sight.eyes[0], this.#origin) > ORIGIN_RANGE)) return;

    vec.copy(sight.eyes[0], this.#origin);
    for (const batch of this.#batches.values()) vec.copy(this.#origin, batch.mesh.position);
    for (const rope of this.#ropes.values()) rope.revision = null;
  }

  #refresh(id: RopeId, rope: DrawnRope): void {
    const source = this.#source,
      sight = this.#sight,
      { distances, cull, throttle } = this.#settings;
    if (rope.hidden) {
      rope.revision = null;
      this.#report(id, rope, true);
      return rope.erase();
    }

    const revision = source.revision(id), hasMoved = revision !== rope.revision;
    const count = hasMoved ? this.#read(id, rope) : undefined;
    const detail = rope.detailAt(sight.distanceTo(rope), distances);
    rope.isStale ||= hasMoved || detail !== rope.detail;
    rope.revision = revision;
    rope.detail = detail;

    if (throttle) this.#report(id, rope, detail !== null && sight.sees(rope, rope.girth + LEAD));
    if (!rope.isStale) return;
    // What was built of it before is wrong, and may lie in view though the rope does not.
    if (!detail || cull && !sight.sees(rope, rope.girth)) return rope.erase();

    this.#build(id, rope, detail, count ?? this.#read(id, rope));
  }

  /** Reads a rope's points into `#points`, bounds it, and returns their count. */
  #read(id: RopeId, rope: DrawnRope): number {
    const count = Math.min(this.#source.points(id, this.#points), MOST_POINTS);
    rope.bound(this.#points, count);

    const facts = rope.material ? undefined : this.#source.get(id);
    if (facts) {
      rope.material = this.#dress(rope, facts.preset);
      rope.radius = Math.max(facts.radius * rope.thickness, rope.links ? reachOf(rope.links) : 0);
    }
    return count;
  }

  #build(id: RopeId, rope: DrawnRope, detail: Detail, count: number): void {
    const facts = this.#source.get(id), line = this.#line, { tube, links, material } = rope;
    if (!facts || !material) return rope.erase();
    rope.isStale = false;

    // Links follow one curve at every distance, so that none shifts when the detail changes.
    const hasLinks = links !== null && detail !== LOW;
    line.trace(this.#points, count, this.#source.gaps?.(id) ?? NO_GAPS, hasLinks ? HIGH : detail);
    if (hasLinks) {
      const chain = rope.chain ?? new Chain();
      rope.enterLinks(this.#linkBatchFor(links), chain);
      return chain.lay(line, facts, links, this.#origin);
    }

    tube.sides = detail.sides;
    tube.radius = facts.radius * rope.thickness;
    tube.repeats = facts.length / (2 * tube.radius * rope.lay);
    rope.draw(this.#batchFor(material), line);
  }

  #report(id: RopeId, rope: DrawnRope, isInView: boolean): void {
    if (rope.isInView !== isInView) this.#source.setInView?.(id, rope.isInView = isInView);
  }

  /** Works out a rope's style, and returns its material. */
  #dress(rope: DrawnRope, preset: string): Material {
    const { three, presets, style } = this.#settings;
    const layers = [rope.style, presets[preset] ?? {}, style];
    const first = <Key extends keyof RopeStyle>(key: Key) =>
      layers.find((layer) => layer[key] !== undefined)?.[key];

    const look = LOOKS[first("look") ?? (preset === "zipline" ? "steel" : "fibre")];
    const own = layers.find((layer) => layer.material || layer.look)?.material;
    const { r, g, b } = new three.Color(first("color") ?? (own ? 0xffffff : look.color));
    Object.assign(rope.tube.color, { r, g, b });
    rope.thickness = first("thickness") ?? 1;
    rope.links = first("links") ?? null;
    if (rope.links && !three.InstancedMesh) {
      throw invalid("createRopeView.three", "a module with InstancedMesh, to draw links", three);
    }
    rope.lay = own ? Math.PI : look.lay;
    if (own) return own;

    if (!this.#materials.has(look)) this.#materials.set(look, createMaterial(three, look));
    return this.#materials.get(look)!;
  }

  #batchFor(material: Material): Batch {
    let batch = this.#batches.get(material);
    if (batch) return batch;

    batch = new Batch(this.#settings.three, material, this.#settings.shadows);
    batch.mesh.layers.mask = this.object.layers.mask;
    vec.copy(this.#origin, batch.mesh.position);
    this.object.add(batch.mesh);
    this.#batches.set(material, batch);
    return batch;
  }

  #linkBatchFor(links: LinkStyle): LinkBatch {
    for (const batch of this.#linkBatches) {
      const { geometry, material } = batch.style;
      if (geometry === links.geometry && material === links.material) return batch;
    }
    const batch = new LinkBatch(links, this.object, this.#settings);
    this.#linkBatches.add(batch);
    return batch;
  }

  /** Shares a cut rope's links among its pieces, which may have been cut in their turn. */
  #handOn(id: RopeId, chain: Chain, cuts = new Set<RopeId>()): void {
    const cut = cuts.has(id) ? undefined : this.#source.cutOf?.(id);
    cuts.add(id);
    cut?.pieces.forEach((piece, side) => {
      const part = side ? chain.piece(cut.at, 1) : chain.piece(0, cut.at);
      const rope = this.#ropes.get(piece);
      if (rope) rope.chain ??= part;
      else this.#handOn(piece, part, cuts);
    });
  }

  readonly #forgetIfGone = (rope: DrawnRope, id: RopeId): void => {
    if (rope.frame === this.#frame) return;
    if (rope.chain) this.#handOn(id, rope.chain);
    rope.erase();
    this.#ropes.delete(id);
  };

  readonly #flushLinks = (batch: LinkBatch): void => {
    if (!batch.isEmpty) return batch.flush(this.#origin);
    batch.dispose();
    this.#linkBatches.delete(batch);
  };

  readonly #dropIfEmpty = (batch: Batch, material: Material): void => {
    if (!batch.isEmpty) return;
    batch.dispose();
    this.#batches.delete(material);
  };
}

/** In m: how far from a rope's line a link may reach. One at an end overhangs it. */
function reachOf({ geometry, spacing }: LinkStyle): number {
  if (!geometry.boundingSphere) geometry.computeBoundingSphere();
  const { center, radius } = geometry.boundingSphere!;
  return center.length() + radius + spacing / 2;
}
