import { vec } from "../../common/mod.ts";
import type { StaticShape } from "../shapes/shape.ts";
import { BulletShape } from "./bullet_shape.ts";
import type { Heap } from "./heap.ts";
import type { Ammo } from "./load.ts";

/** Bullet's collision flags. */
export const Flag = { static: 1, kinematic: 2, contactCallback: 8 } as const;

/** What a thing is made of. */
export interface Material {
  readonly friction: number;
  readonly restitution: number;
}

/** A body or a piece of level geometry, as Bullet sees it. */
export class Member implements Material {
  readonly raw: Ammo.btRigidBody;
  readonly address: number;
  readonly friction: number;
  readonly restitution: number;

  readonly #shape: BulletShape;

  /** `purpose` names it, should there be no memory for it. */
  constructor(
    protected readonly heap: Heap,
    shape: StaticShape,
    material: Material,
    purpose: string,
  ) {
    const { ammo } = heap;
    this.friction = material.friction;
    this.restitution = material.restitution;
    this.#shape = new BulletShape(heap, shape, purpose);

    const noMotionState = ammo.wrapPointer(0, ammo.btMotionState);
    const info = new ammo.btRigidBodyConstructionInfo(
      0,
      noMotionState,
      this.#shape.root,
      heap.vector(vec.ZERO),
    );
    this.raw = new ammo.btRigidBody(info);
    ammo.destroy(info);

    this.address = ammo.getPointer(this.raw);
    this.raw.setFriction(material.friction);
    this.raw.setRestitution(material.restitution);
    this.raw.setCollisionFlags(Flag.static);
  }

  destroy(): void {
    this.heap.ammo.destroy(this.raw);
    this.#shape.destroy();
  }
}
