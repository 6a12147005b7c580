// The one file that names three.js. Other files build only from a `Three` that they are handed, and
// never use `instanceof` on a game's objects, since the game's copy may not be this one.

// @ts-types="npm:@types/three@0.187.0"
import * as bundled from "npm:three@0.187.0";

// @ts-types="npm:@types/three@0.187.0"
export type {
  AnimationClip,
  BufferAttribute,
  BufferGeometry,
  Camera,
  ColorRepresentation,
  DataTexture,
  Group,
  InstancedMesh,
  InterleavedBuffer,
  Light,
  LightShadow,
  Material,
  Matrix4,
  Mesh,
  MeshStandardMaterial,
  Object3D,
} from "npm:three@0.187.0";

/** The part of three.js that the view builds from. `import * as THREE from "three"` fits. */
export type Three =
  & Pick<
    typeof bundled,
    | "BufferAttribute"
    | "BufferGeometry"
    | "Color"
    | "DataTexture"
    | "DynamicDrawUsage"
    | "Group"
    | "InterleavedBuffer"
    | "InterleavedBufferAttribute"
    | "LinearFilter"
    | "LinearMipmapLinearFilter"
    | "Mesh"
    | "MeshStandardMaterial"
    | "Object3D"
    | "RepeatWrapping"
    | "Sphere"
    | "Vector3"
  >
  & {
    /** Needed only for a style with `links`. */
    InstancedMesh?: typeof bundled.InstancedMesh;
  };

/** Named one by one, so that a bundler can leave out the rest. */
export function bundledThree(): Three {
  return {
    BufferAttribute: bundled.BufferAttribute,
    BufferGeometry: bundled.BufferGeometry,
    Color: bundled.Color,
    DataTexture: bundled.DataTexture,
    DynamicDrawUsage: bundled.DynamicDrawUsage,
    Group: bundled.Group,
    InstancedMesh: bundled.InstancedMesh,
    InterleavedBuffer: bundled.InterleavedBuffer,
    InterleavedBufferAttribute: bundled.InterleavedBufferAttribute,
    LinearFilter: bundled.LinearFilter,
    LinearMipmapLinearFilter: bundled.LinearMipmapLinearFilter,
    Mesh: bundled.Mesh,
    MeshStandardMaterial: bundled.MeshStandardMaterial,
    Object3D: bundled.Object3D,
    RepeatWrapping: bundled.RepeatWrapping,
    Sphere: bundled.Sphere,
    Vector3: bundled.Vector3,
  };
}

/** For playing a clip outside any scene. Nothing that it makes is handed to the game. */
export function createMixer(root: bundled.Object3D): bundled.AnimationMixer {
  return new bundled.AnimationMixer(root);
}
