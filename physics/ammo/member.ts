import { vec } from "../../common/mod.ts";
import { stillness } from "../motion.ts";
import type { Motion } from "../world.ts";
import { BulletShape } from "./bullet_shape.ts";
import type { Heap } from "./heap.ts";
import { isLargeBox } from "./large_box.ts";
import type { Ammo } from "./load.ts";
import type { Solid } from "../collision/solid.ts";

/** Bullet's collision flags. */
export const Flag = { static: 1, kinematic: 2, contactCallback: 8 } as const;

/** Bullet's activation states. */
export const Activation = { awake: 1, asleep: 2 } as const;

/** A body or a piece of level geometry, as Bullet sees it. */
export class Member {
  readonly solid: Solid;
  readonly shape: BulletShape;
  readonly raw: Ammo.btRigidBody;
  readonly address: number;
  readonly restitution: number;
  /** Whether it is level geometry that Bullet's own contacts would make bodies hop on. */
  readonly hasRoughContacts: boolean;
  /** Its velocity as the last step began. */
  readonly approach: Motion = stillness();

  protected readonly heap: Heap;

  constructor(heap: Heap, solid: Solid, restitution: number, purpose: string) {
    const { ammo } = heap;
    this.heap = heap;
    this.solid = solid;
    this.restitution = restitution;
    this.hasRoughContacts = solid.triangles !== null || isLargeBox(solid.collider);
    this.shape = new BulletShape(heap, solid, purpose);

    const noMotionState = ammo.wrapPointer(0, ammo.btMotionState);
    const info = new ammo.btRigidBodyConstructionInfo(
      0,
      noMotionState,
      this.shape.root,
      heap.vector(vec.ZERO),
    );
    this.raw = new ammo.btRigidBody(info);
    ammo.destroy(info);

    this.address = ammo.getPointer(this.raw);
    this.raw.setCenterOfMassTransform(heap.transform(solid.collider));
    this.raw.setFriction(solid.collider.friction);
    this.raw.setRestitution(restitution);
    this.setFlags(Flag.static);
  }

  /** Whether Bullet's contacts with it need mending. */
  get needsMending(): boolean {
    return this.hasRoughContacts || this.restitution > 0;
  }

  destroy(): void {
    this.heap.ammo.destroy(this.raw);
    this.shape.destroy();
  }

  protected setFlags(flags: number): void {
    this.raw.setCollisionFlags(flags | (this.needsMending ? Flag.contactCallback : 0));
  }
}
