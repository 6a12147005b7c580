import { pose, quat } from "../../common/mod.ts";
import type { BackendStatic } from "../backend.ts";
import { solidTriangles } from "../collision/triangles.ts";
import { partsOf } from "../shapes/parts.ts";
import type { StaticId } from "../world.ts";
import { describeConvex, finish } from "./colliders.ts";
import type { Rapier } from "./load.ts";
import type { Stepper } from "./stepper.ts";

/**
 * The whole level as Rapier colliders, for a game's own bodies and queries. The kit's bodies touch
 * tiles instead, so none of this is built until the game can reach the world.
 */
export class SharedLevel {
  /** Of all its colliders. */
  readonly handles = new Set<number>();

  readonly #colliders = new Map<StaticId, Rapier.Collider[]>();

  constructor(private readonly stepper: Stepper) {}

  add(piece: BackendStatic): void {
    const colliders = this.#describe(piece).map((part) => this.stepper.world.createCollider(part));
    this.#colliders.set(piece.static, colliders);
    for (const { handle } of colliders) this.handles.add(handle);
  }

  remove(id: StaticId): void {
    for (const collider of this.#colliders.get(id)!) {
      this.handles.delete(collider.handle);
      this.stepper.discard(collider);
    }
    this.#colliders.delete(id);
  }

  #describe(piece: BackendStatic): Rapier.ColliderDesc[] {
    const { rapier } = this.stepper, { shape } = piece;
    if (shape.kind !== "mesh") {
      return partsOf(shape).map((part) => {
        const position = pose.toWorld(piece, part.position);
        const rotation = quat.multiply(piece.rotation, part.rotation);
        return finish(rapier, describeConvex(rapier, part.shape), { position, rotation }, piece);
      });
    }

    const corners = solidTriangles(shape);
    if (corners.length === 0) return [];
    const mesh = rapier.ColliderDesc.trimesh(
      Float32Array.from(shape.positions),
      corners,
      rapier.TriMeshFlags.FIX_INTERNAL_EDGES_TWO_SIDED,
    );
    return [finish(rapier, mesh, piece, piece)];
  }
}
