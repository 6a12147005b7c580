// The player's camera: at the eyes, or over the shoulder and clear of walls.

import type { Look, PawnView, PhysicsWorld, Vec3 } from "ropekit";
import type { Preferences } from "../page/preferences.ts";
import { isHanging } from "./animation.ts";
import * as THREE from "./three.ts";

/** From the eyes to the shoulder, and from there back to the camera, in metres. */
const SHOULDER = new THREE.Vector3(0.8, 0.5, 0), BOOM = 4.6;

/** How far the shoulder drops on a ride, or the camera would look along the rope from inside it. */
const RIDE_DROP = 0.9;

const LENS = { kind: "sphere", radius: 0.2 } as const;

export class FollowCamera {
  /** The line through the crosshair, from beside the pawn's head. */
  readonly ray = new THREE.Ray();

  readonly #camera: THREE.Camera;
  readonly #physics: PhysicsWorld;
  readonly #preferences: Preferences;
  #boom = BOOM;
  #drop = 0;

  constructor(camera: THREE.Camera, physics: PhysicsWorld, preferences: Preferences) {
    this.#camera = camera;
    this.#physics = physics;
    this.#preferences = preferences;
  }

  /** Whether the player's own head would fill the view. */
  get isInsideHead(): boolean {
    return this.#boom < 0.6;
  }

  follow(pawn: PawnView, look: Look, seconds: number): void {
    const camera = this.#camera, { origin, direction } = this.ray;
    camera.rotation.set(look.pitch, look.yaw, 0, "YXZ");
    direction.set(0, 0, -1).applyQuaternion(camera.quaternion);
    origin.copy(pawn.eye);

    let room = 0;
    if (this.#preferences.view === "third") {
      const aside = SHOULDER.clone().applyAxisAngle(camera.up, look.yaw);
      this.#drop = THREE.MathUtils.damp(this.#drop, isHanging(pawn) ? RIDE_DROP : 0, 8, seconds);
      aside.y -= this.#drop;
      origin.addScaledVector(aside, this.#clearShare(origin, aside) * 0.95);
      room = BOOM * this.#clearShare(origin, direction.clone().multiplyScalar(-BOOM));
    }

    // It ducks in front of a wall at once, and backs out gently.
    this.#boom = Math.min(room, THREE.MathUtils.damp(this.#boom, room, 6, seconds));
    this.ray.at(-this.#boom, camera.position);
    camera.updateMatrixWorld();
  }

  /** The view from a pawn's eyes toward what is under the crosshair, for aiming from afar. */
  converge(eye: Vec3, range: number): Look {
    const end = this.ray.at(range, new THREE.Vector3());
    const share = this.#physics.raycast(this.ray.origin, end)?.fraction ?? 1;
    const { x, y, z } = this.ray.at(Math.max(4, range * share), end).sub(eye);
    return { yaw: Math.atan2(-x, -z), pitch: Math.atan2(y, Math.hypot(x, z)) };
  }

  #clearShare(from: THREE.Vector3, offset: THREE.Vector3): number {
    const to = from.clone().add(offset);
    return this.#physics.sweep(LENS, from, to, { bodies: false })?.fraction ?? 1;
  }
}
