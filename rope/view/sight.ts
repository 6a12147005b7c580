import { invalid, vec, type Vec3 } from "../../common/mod.ts";
import type { Camera, Light, LightShadow, Matrix4, Object3D } from "./three.ts";

/** A box along the axes of the ropes' frame. */
export interface Bounds {
  readonly min: Vec3;
  readonly max: Vec3;
}

/** A plane is x, y, z of its inward unit normal, then its offset. */
const PLANE = 4, FRUSTUM = 6 * PLANE;

/** What a frame will be drawn from, in the ropes' frame: its cameras, and the lights that cast shadows. */
export class Sight {
  /** Where each camera is. */
  readonly eyes: Vec3[] = [];

  readonly #frame: Object3D;
  readonly #matrix: Matrix4;
  readonly #planes: number[] = [];
  /** Copies of the lights' shadows to aim, since a shadow that is not redrawn must keep its aim. */
  readonly #shadows = new WeakMap<Light, LightShadow>();

  constructor(frame: Object3D) {
    this.#frame = frame;
    this.#matrix = frame.matrix.clone();
  }

  lookThrough(cameras: readonly Camera[]): void {
    if (cameras.length === 0 || !cameras.every((camera) => camera?.isCamera)) {
      throw invalid("update's argument", "a three.js camera, or a list of them", cameras);
    }

    this.#frame.updateWorldMatrix(true, false);
    this.#planes.length = 0;
    this.eyes.length = cameras.length;
    cameras.forEach((camera, index) => {
      camera.updateWorldMatrix(true, false);
      this.#locate(camera, this.eyes[index] ??= vec.of());
      this.#addFrustum(camera);
      // An `ArrayCamera`, as a headset has, draws through each of its own.
      for (const part of (camera as { cameras?: Camera[] }).cameras ?? []) this.#addFrustum(part);
    });
  }

  /** Adds what each light in the frame's scene draws into its shadow map. */
  addShadows(): void {
    let scene = this.#frame;
    while (scene.parent) scene = scene.parent;
    scene.traverseVisible(this.#addShadow);
  }

  /** Whether anything within `margin` metres of a box may be drawn. */
  sees({ min, max }: Bounds, margin: number): boolean {
    const planes = this.#planes;
    for (let first = 0; first < planes.length; first += FRUSTUM) {
      let isOutside = false;
      for (let at = first; at < first + FRUSTUM && !isOutside; at += PLANE) {
        const x = planes[at], y = planes[at + 1], z = planes[at + 2];
        const deepest = x * (x > 0 ? max.x : min.x) + y * (y > 0 ? max.y : min.y) +
          z * (z > 0 ? max.z : min.z);
        isOutside = deepest + planes[at + 3] < -margin;
      }
      if (!isOutside) return true;
    }
    return false;
  }

  /** In m: from the nearest camera to a box. It is not a number if the box is not. */
  distanceTo({ min, max }: Bounds): number {
    let least = Infinity;
    for (const eye of this.eyes) {
      const x = Math.max(min.x - eye.x, 0, eye.x - max.x);
      const y = Math.max(min.y - eye.y, 0, eye.y - max.y);
      const z = Math.max(min.z - eye.z, 0, eye.z - max.z);
      least = Math.min(least, x * x + y * y + z * z);
    }
    return Math.sqrt(least);
  }

  #locate({ matrixWorld }: Object3D, out: Vec3): void {
    const { elements } = this.#matrix.copy(this.#frame.matrixWorld).invert().multiply(matrixWorld);
    out.x = elements[12];
    out.y = elements[13];
    out.z = elements[14];
  }

  #addFrustum({ matrixWorldInverse, projectionMatrix }: Camera): void {
    this.#matrix.multiplyMatrices(projectionMatrix, matrixWorldInverse);
    this.#addClipVolume();
  }

  /** Adds -w ≤ x, y, z ≤ w under `#matrix`, which holds the clip volume of every depth convention. */
  #addClipVolume(): void {
    const { elements: m } = this.#matrix.multiply(this.#frame.matrixWorld);
    for (let side = 0; side < 6; side++) {
      const row = side >> 1, sign = side & 1 ? 1 : -1;
      const x = m[3] + sign * m[row], y = m[7] + sign * m[4 + row], z = m[11] + sign * m[8 + row];
      const size = Math.hypot(x, y, z);
      this.#planes.push(x / size, y / size, z / size, (m[15] + sign * m[12 + row]) / size);
    }
  }

  readonly #addShadow = (object: Object3D): void => {
    const light = object as Light & { shadow?: LightShadow; target?: Object3D; distance?: number };
    if (!light.isLight || !light.castShadow || !light.shadow) return;
    light.updateWorldMatrix(true, false);

    if (!light.target) {
      // It shines every way, so it draws a cube about itself.
      const reach = light.distance || ((light.shadow.camera as { far?: number }).far ?? Infinity);
      const scale = "isPointLight" in light ? 1 / reach : 0, { elements: m } = light.matrixWorld;
      this.#matrix.makeScale(scale, scale, scale)
        .setPosition(-m[12] * scale, -m[13] * scale, -m[14] * scale);
      return this.#addClipVolume();
    }

    const shadow = this.#shadows.get(light) ?? light.shadow.clone();
    this.#shadows.set(light, shadow);
    const camera: Camera & { updateProjectionMatrix?(): void } = shadow.camera;
    camera.copy(light.shadow.camera, false).updateProjectionMatrix?.();
    light.target.updateWorldMatrix(true, false);
    shadow.updateMatrices(light);
    this.#addFrustum(camera);
  };
}
