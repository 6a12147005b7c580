// The winch, the windlass and the lever.

import type { Interactable, InteractableId, Interactables } from "ropekit";
import { GOLD, IRON, PLANK, RED, STONE, TIMBER } from "../../shared/scene/palette.ts";
import { Sculpture } from "../../shared/scene/sculpture.ts";
import * as THREE from "../../shared/scene/three.ts";
import { windingOf } from "../level/machines.ts";

const ALONG_X = [0, 0, Math.PI / 2] as const;

/** Returns what to call each frame. */
export function showMachines(
  interactables: Interactables,
  scene: THREE.Scene,
): (seconds: number) => void {
  const handles = new Map<InteractableId, THREE.Object3D>();

  function add(id: InteractableId, { kind, position }: Interactable): THREE.Object3D {
    const [base, handle] = (kind === "lever" ? lever() : winch(kind === "winch")).map((part) =>
      part.mesh()
    );
    base.position.copy(position);
    scene.add(base.add(handle));
    handles.set(id, handle);
    return handle;
  }

  return (seconds) => {
    for (const id of interactables.ids()) {
      const machine = interactables.get(id)!;
      // The gate and the lift are drawn as the bodies that they are.
      if (machine.body !== null) continue;
      const { rotation } = handles.get(id) ?? add(id, machine);
      rotation.x = THREE.MathUtils.damp(rotation.x, angleOf(machine), 12, seconds);
    }
  };
}

function angleOf(machine: Interactable): number {
  const on = Math.min(machine.value, 1);
  if (machine.kind === "windlass") return windingOf(machine) * 18;
  return machine.kind === "winch" ? Math.max(on, machine.gauge) * 12 : on * 1.4 - 0.7;
}

/** The gate's line is only drawn. The windlass has real ropes. */
function winch(hasLine: boolean): Sculpture[] {
  const base = new Sculpture();
  if (hasLine) base.strut(PLANK, [0, 0.2, 0], [-1, 5.5, 1.5], 0.05);
  for (const x of [-0.42, 0.42]) {
    for (const z of [-0.45, 0.45]) base.strut(TIMBER, [x, -1, z], [x, 0.1, 0], 0.13);
  }

  const drum = new Sculpture().drum(PLANK, [0.24, 0.24, 0.66], undefined, ALONG_X)
    .drum(IRON, [0.05, 0.05, 1.3], undefined, ALONG_X)
    .add(RED, new THREE.TorusGeometry(0.48, 0.045, 5, 14), {
      at: [0.62, 0, 0],
      turn: [0, Math.PI / 2, 0],
    });
  for (const spoke of [0, 1, 2]) {
    drum.box(GOLD, [0.05, 1.24, 0.05], [0.62, 0, 0], [spoke * 1.05, 0, 0]);
  }
  return [base, drum];
}

function lever(): Sculpture[] {
  return [
    new Sculpture().box(STONE[1], [0.5, 1, 0.6], [0, -0.5, 0])
      .drum(IRON, [0.2, 0.2, 0.22], undefined, ALONG_X),
    new Sculpture().box(GOLD, [0.05, 0.7, 0.05], [0, 0.35, 0])
      .lump(RED, [0.1, 0.1, 0.1], [0, 0.72, 0]),
  ];
}
