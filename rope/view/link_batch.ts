import { vec, type Vec3 } from "../../common/mod.ts";
import { enlist } from "./batch.ts";
import { type Chain, MATRIX } from "./chain.ts";
import type { LinkStyle, ViewSettings } from "./settings.ts";
import type { Group, InstancedMesh } from "./three.ts";

const LEAST_CAPACITY = 256;

/** Stands for the place of a chain that must be copied wherever it goes. */
const CHANGED = -1;

/** All the links of one geometry and material, side by side in one instanced draw call. */
export class LinkBatch {
  /** Each chain's first instance. */
  readonly #chains = new Map<Chain, number>();
  #mesh: InstancedMesh | undefined;

  constructor(
    readonly style: LinkStyle,
    private readonly parent: Group,
    private readonly settings: ViewSettings,
  ) {}

  get isEmpty(): boolean {
    return this.#chains.size === 0;
  }

  /** Adds a chain, or notes that it was laid again. */
  draw(chain: Chain): void {
    this.#chains.set(chain, CHANGED);
  }

  release(chain: Chain): void {
    this.#chains.delete(chain);
  }

  /** Uploads the span of the chains that have changed or moved up. */
  flush(origin: Vec3): void {
    let total = 0;
    for (const { count } of this.#chains.keys()) total += count;
    const mesh = this.#meshFor(total), { instanceMatrix } = mesh;
    mesh.count = total;
    vec.copy(origin, mesh.position);

    let next = 0, start = Infinity, end = 0;
    for (const [chain, place] of this.#chains) {
      if (place !== next) {
        instanceMatrix.array.set(chain.matrices.subarray(0, chain.count * MATRIX), next * MATRIX);
        this.#chains.set(chain, next);
        start = Math.min(start, next * MATRIX);
        end = (next + chain.count) * MATRIX;
      }
      next += chain.count;
    }
    if (start >= end) return;

    // The renderer empties the list as it uploads. Until then, one range covers every update.
    for (const pending of instanceMatrix.updateRanges.splice(0)) {
      start = Math.min(start, pending.start);
      end = Math.max(end, pending.start + pending.count);
    }
    instanceMatrix.addUpdateRange(start, end - start);
    instanceMatrix.needsUpdate = true;
  }

  /** The geometry and the material are the game's, and stay. */
  dispose(): void {
    this.#mesh?.removeFromParent().dispose();
  }

  #meshFor(links: number): InstancedMesh {
    if (this.#mesh && links <= this.#mesh.instanceMatrix.count) return this.#mesh;
    this.dispose();
    for (const chain of this.#chains.keys()) this.draw(chain);

    const { three, shadows } = this.settings, { geometry, material } = this.style;
    const mesh = new three.InstancedMesh!(geometry, material, Math.max(LEAST_CAPACITY, 2 * links));
    enlist(mesh, "rope links", shadows);
    mesh.instanceMatrix.setUsage(three.DynamicDrawUsage);
    mesh.boundingSphere = new three.Sphere(new three.Vector3(), 0);
    mesh.layers.mask = this.parent.layers.mask;
    this.parent.add(mesh);
    return this.#mesh = mesh;
  }
}
