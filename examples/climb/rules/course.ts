// A level as the game sees it: a glTF scene, whose named nodes say where things are.

import type { LevelLoading, PhysicsWorld, Vec3 } from "ropekit";
import { addLevelGeometry } from "ropekit/three";
// @ts-types="npm:@types/three@0.187.0/examples/jsm/loaders/GLTFLoader.d.ts"
import { GLTFLoader } from "npm:three@0.187.0/examples/jsm/loaders/GLTFLoader.js";
import type { Object3D } from "../../shared/scene/three.ts";

/** In the order that they are played. */
export const COURSES = [
  { key: "ridge", title: "The Ridge" },
  { key: "canyon", title: "The Canyon" },
] as const;

/** Gets a file from `levels/`: a page fetches it, and a test reads it from disk. */
export type ReadFile = (name: string, signal: AbortSignal) => Promise<ArrayBuffer>;

export interface Course {
  readonly scene: Object3D;
  readonly terrain: PhysicsWorld;
  /** The start, and then each checkpoint. */
  readonly camps: readonly Object3D[];
  readonly goal: Object3D;
  readonly hoist: Hoist | null;
}

/** The places of a level's crate, and of the gear that moves it. */
export interface Hoist {
  readonly crate: Vec3;
  readonly beam: Vec3;
  readonly cleat: Vec3;
  readonly line: { readonly from: Vec3; readonly to: Vec3 };
  readonly depot: Object3D;
}

export async function loadCourse(
  read: ReadFile,
  key: string,
  { physics, signal }: LevelLoading,
): Promise<Course> {
  // The key is another machine's word, so only a known one becomes a file's name.
  if (!COURSES.some((course) => course.key === key)) throw new Error("There is no such level.");
  const { scene } = await new GLTFLoader().parseAsync(await read(`${key}.glb`, signal), "");

  function node(name: string): Object3D {
    const found = scene.getObjectByName(name);
    if (!found) throw new Error(`${key}.glb has no node named ${name}.`);
    return found;
  }

  await addLevelGeometry(physics, node("solid"), { signal });
  node("solid").visible = false;

  const camps = [node("start")];
  while (scene.getObjectByName(`checkpoint-${camps.length}`)) {
    camps.push(node(`checkpoint-${camps.length}`));
  }

  const hoist = !scene.getObjectByName("crate") ? null : {
    crate: node("crate").position,
    beam: node("beam").position,
    cleat: node("cleat").position,
    line: { from: node("line-from").position, to: node("line-to").position },
    depot: node("depot"),
  };
  return { scene, terrain: physics, camps, goal: node("goal"), hoist };
}
