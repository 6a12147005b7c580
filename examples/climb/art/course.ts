// The level's own scene, with a flag at each checkpoint and a pointer over the place to go.

import { misty } from "../../shared/scene/mist.ts";
import { discard, Sculpture } from "../../shared/scene/sculpture.ts";
import * as THREE from "../../shared/scene/three.ts";
import { objectiveOf } from "../objective.ts";
import type { Course } from "../rules/course.ts";
import type { ClimbRoom } from "../rules/setup.ts";

const POLE = 0xfff3dc, CLOTH = 0xe5533d, GOLD = 0xffc23d;

/** In m: how high a flag flies before its checkpoint is reached, and after. */
const LOWERED = 1.2, RAISED = 3.1;

/** Returns what to call each frame. */
export function showCourse(room: ClimbRoom, scene: THREE.Scene): (seconds: number) => void {
  const rock = misty(new THREE.MeshLambertMaterial({ vertexColors: true, flatShading: true }));
  const pointer = new THREE.Mesh(
    new THREE.ConeGeometry(0.24, 0.5, 4).rotateX(Math.PI),
    new THREE.MeshLambertMaterial({ color: GOLD, emissive: 0xa06a00, flatShading: true }),
  );
  scene.add(pointer);

  let shown: Course | undefined, flags: THREE.Object3D[] = [], time = 0;

  function change(course: Course | undefined): void {
    if (shown) discard(shown.scene);
    shown = course;
    if (!course) return;

    course.scene.traverse((part) => {
      if (!(part instanceof THREE.Mesh)) return;
      Object.assign(part, { material: rock, castShadow: true, receiveShadow: true });
    });
    flags = [...course.camps.slice(1), course.goal].map((marker) =>
      plantFlag(course.scene, marker.position, marker === course.goal ? GOLD : CLOTH)
    );
    scene.add(course.scene);
  }

  return (seconds) => {
    if (room.levels.content !== shown) change(room.levels.content);
    time += seconds;

    flags.forEach((flag, index) => {
      const isRaised = index < room.climb.progress().camp || index === flags.length - 1;
      flag.position.y = THREE.MathUtils.damp(
        flag.position.y,
        isRaised ? RAISED : LOWERED,
        3,
        seconds,
      );
      flag.rotation.y = 0.25 * Math.sin(time * 2.3 + index);
    });

    const place = objectiveOf(room)?.place;
    pointer.visible = place !== undefined;
    if (place) pointer.position.set(place.x, place.y + 2.6 + 0.15 * Math.sin(time * 3), place.z);
    pointer.rotation.y = time;
  };
}

/** Stands a pole beside the trail, and returns its cloth. */
function plantFlag(scene: THREE.Object3D, { x, y, z }: THREE.Vector3, colour: number) {
  const pole = new Sculpture().drum(POLE, [0.04, 0.06, 3.6], [0, 1.8, 0])
    .lump(GOLD, [0.1, 0.1, 0.1], [0, 3.65, 0], 0)
    .lump(0xb3aebd, [0.4, 0.25, 0.4], undefined, 0).mesh();
  const cloth = new Sculpture()
    .triangle(colour, [0, 0.4, 0], [0, -0.4, 0], [1.3, 0, 0])
    .triangle(colour, [0, -0.4, 0], [0, 0.4, 0], [1.3, 0, 0]).mesh();

  pole.position.set(x + 1.8, y, z);
  cloth.position.y = LOWERED;
  scene.add(pole.add(cloth));
  return cloth;
}
