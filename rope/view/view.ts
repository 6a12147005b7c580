import { describe, invalid, Log, type RopeId, RopekitError, rule, vec } from "../../common/mod.ts";
import { Batch } from "./batch.ts";
import { Centreline } from "./centreline.ts";
import { DrawnRope } from "./drawn_rope.ts";
import { createMaterial, type Look, LOOKS } from "./looks.ts";
import {
  readSettings,
  readStyle,
  type RopeStyle,
  type RopeViewOptions,
  type ViewSettings,
} from "./settings.ts";
import { MOST_POINTS, type RopeSource } from "./source.ts";
import type { Camera, Group, Material, Matrix4, MeshStandardMaterial } from "./three.ts";

/** Draws every rope as a tube, with one draw call for each material. */
export interface RopeView {
  /** Add this to the scene. */
  readonly object: Group;
  /**
   * Brings the tubes up to date. Call it each frame, after the room's update and before drawing.
   */
  update(camera: Camera): void;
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
const NO_GAPS: readonly number[] = [];

class TubeView implements RopeView {
  readonly object: Group;

  readonly #source: RopeSource;
  readonly #settings: ViewSettings;
  readonly #log: Log;
  readonly #ropes = new Map<RopeId, DrawnRope>();
  readonly #batches = new Map<Material, Batch>();
  readonly #materials = new Map<Look, MeshStandardMaterial>();

  readonly #points = new Float64Array(MOST_POINTS * 3);
  readonly #line = new Centreline();
  readonly #cameraMatrix: Matrix4;
  readonly #eye = vec.of();
  readonly #origin = vec.of();
  #frame = 0;
  #disposed = false;

  constructor(source: RopeSource, settings: ViewSettings) {
    this.#source = source;
    this.#settings = settings;
    this.#log = new Log(settings.logger);
    this.object = new settings.three.Group();
    this.object.name = "rope view";
    this.#cameraMatrix = this.object.matrix.clone();
  }

  update(camera: Camera): void {
    this.#checkAlive();
    this.#follow(camera);

    this.#frame++;
    for (const id of this.#source.ids()) this.#refresh(id, this.#remember(id));

    this.#ropes.forEach(this.#forgetIfGone);
    this.#batches.forEach(this.#dropIfEmpty);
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
    for (const material of this.#materials.values()) {
      material.map?.dispose();
      material.normalMap?.dispose();
      material.dispose();
    }
    this.#ropes.clear();
    this.#batches.clear();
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

  /** Finds the camera in the ropes' frame, and keeps the vertices' origin near it. */
  #follow(camera: Camera): void {
    if (!camera?.isCamera) throw invalid("update's argument", "a three.js camera", camera);
    if (!(camera instanceof this.#settings.three.Object3D)) {
      // Each copy numbers its geometries and materials from 0, and a renderer caches by number.
      const message = "The camera is from another copy of three.js than the rope view, which " +
        "can garble drawing. Pass yours: createRopeView(ropes, { three: THREE }).";
      this.#log.warn("second-three", message);
    }

    const given: Camera = camera;
    given.updateWorldMatrix(true, false);
    this.object.updateWorldMatrix(true, false);
    const { elements } = this.#cameraMatrix.copy(this.object.matrixWorld).invert()
      .multiply(given.matrixWorld);
    this.#eye.x = elements[12];
    this.#eye.y = elements[13];
    this.#eye.z = elements[14];
    if (!(vec.distance(this.#eye, this.#origin) > ORIGIN_RANGE)) return;

    vec.copy(this.#eye, this.#origin);
    for (const batch of this.#batches.values()) vec.copy(this.#origin, batch.mesh.position);
    for (const rope of this.#ropes.values()) rope.revision = null;
  }

  #refresh(id: RopeId, rope: DrawnRope): void {
    const source = this.#source, { distances } = this.#settings;
    rope.frame = this.#frame;
    if (rope.hidden) {
      rope.revision = null;
      return rope.erase();
    }

    const revision = source.revision(id);
    if (revision === rope.revision && rope.detailFrom(this.#eye, distances) === rope.detail) return;

    const facts = source.get(id);
    if (!facts) return rope.erase();
    const count = Math.min(source.points(id, this.#points), MOST_POINTS);
    rope.revision = revision;
    rope.bound(this.#points, count);
    rope.detail = rope.detailFrom(this.#eye, distances);
    if (!rope.detail) return rope.erase();

    const { tube } = rope;
    rope.material ??= this.#dress(rope, facts.preset);
    tube.sides = rope.detail.sides;
    tube.radius = facts.radius * rope.thickness;
    tube.repeats = facts.length / (2 * tube.radius * rope.lay);
    this.#line.trace(this.#points, count, source.gaps?.(id) ?? NO_GAPS, rope.detail);
    rope.draw(this.#batchFor(rope.material), this.#line);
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

  readonly #forgetIfGone = (rope: DrawnRope, id: RopeId): void => {
    if (rope.frame === this.#frame) return;
    rope.erase();
    this.#ropes.delete(id);
  };

  readonly #dropIfEmpty = (batch: Batch, material: Material): void => {
    if (!batch.isEmpty) return;
    batch.dispose();
    this.#batches.delete(material);
  };
}
