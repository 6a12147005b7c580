import { describe, type Logger, readOptions, RopekitError, rule } from "../../common/mod.ts";
import type { PhysicsWorld, StaticId } from "../../physics/mod.ts";
import { findMeshes, followsSkeleton } from "./level_meshes.ts";
import { nameOf, PlacedMesh } from "./mesh_pieces.ts";
import type { Mesh, Object3D } from "./three.ts";

/** How a scene becomes level geometry. */
export interface LevelGeometryOptions {
  /**
   * Whether a mesh is solid. Default: all are, invisible ones too. A mesh that is one part of a glTF
   * node is also shown under that node's `name` and `userData`.
   */
  filter?: (mesh: Mesh) => boolean;
  /** Whether meshes that a skeleton moves are solid, as posed now. Default: no, with a warning. */
  skinned?: boolean;
  /** Where warnings go. Default `console`. */
  logger?: Logger;
  /** 0 to 10. Default 0.8. */
  friction?: number;
  /** 0 to 1. Default 0. */
  restitution?: number;
  /** Bits, 0 to 0x7fff, that masks are tested against. Default 1. */
  layer?: number;
  /** Stops the build, which then rejects with the code `aborted`. */
  signal?: AbortSignal;
}

/** The level geometry built from one object. */
export interface LevelGeometry {
  /** Its pieces, as queries name them. */
  readonly statics: readonly StaticId[];
  /** How many triangles they hold. */
  readonly triangles: number;
  /** Removes every piece. Calling it twice is harmless. */
  remove(): void;
}

/** Work gives way to the event loop once it has gone on this long. */
const SLICE_MILLISECONDS = 8;

/**
 * Makes the meshes in and under `object` solid, where they stand now. A large level is built in
 * slices, between which the game goes on. If it fails, nothing stays added.
 */
export async function addLevelGeometry(
  physics: PhysicsWorld,
  object: Object3D,
  options?: LevelGeometryOptions,
): Promise<LevelGeometry> {
  rule.instance<PhysicsWorld>("a physics world", ["addStatic", "removeStatic"])(physics, "physics");
  rule.instance<Object3D>("an Object3D, such as gltf.scene", ["traverse"])(object, "object");
  const { filter, skinned, logger = console, signal, ...surface } = readOptions<
    LevelGeometryOptions
  >("addLevelGeometry", {
    filter: rule.optional(rule.callback()),
    skinned: rule.optional(rule.boolean(false)),
    logger: rule.optional(rule.instance<Logger>("a logger", ["warn", "error"])),
    friction: rule.optional(rule.number({ min: 0, max: 10 })),
    restitution: rule.optional(rule.number({ min: 0, max: 1 })),
    layer: rule.optional(rule.number({ min: 0, max: 0x7fff, integer: true })),
    signal: rule.optional(rule.instance<AbortSignal>("an AbortSignal", ["throwIfAborted"])),
  }, options);

  const statics: StaticId[] = [];
  const remove = () => statics.splice(0).forEach((id) => physics.removeStatic(id));
  let triangles = 0, sliceStart = performance.now();

  try {
    checkNotAborted(signal);
    const found = findMeshes(object, filter);
    const leftOut = new Set(skinned ? [] : found.filter(followsSkeleton));
    if (leftOut.size > 0 && skinned === undefined) warnOfSkeletons(logger, [...leftOut]);

    const meshes = found.filter((mesh) => !leftOut.has(mesh)).map((mesh) => new PlacedMesh(mesh));
    for (const mesh of meshes) {
      for (const piece of mesh.pieces()) {
        if (piece) {
          const { position, positions, indices } = piece;
          const shape = { kind: "mesh", positions, indices } as const;
          const name = mesh.name.slice(0, 64);
          statics.push(physics.addStatic({ ...surface, shape, position, name }));
          triangles += indices.length / 3;
        }

        if (performance.now() - sliceStart < SLICE_MILLISECONDS) continue;
        await nextTask();
        checkNotAborted(signal);
        sliceStart = performance.now();
      }
    }
    if (meshes.length > 0 && triangles === 0) {
      throw meshes[0].fault("has no triangles with any area, and nor has the rest of the level");
    }
  } catch (error) {
    remove();
    throw error;
  }
  return { statics: [...statics], triangles, remove };
}

function warnOfSkeletons(logger: Logger, meshes: readonly Mesh[]): void {
  const others = meshes.length > 1 ? ` and ${meshes.length - 1} more` : "";
  logger.warn(
    `ropekit: addLevelGeometry left out the mesh ${
      describe(nameOf(meshes[0]))
    }${others}, which a skeleton ` +
      "moves. Pass `skinned: true` to make such meshes solid, or `skinned: false` to silence this.",
  );
}

function checkNotAborted(signal: AbortSignal | undefined): void {
  if (!signal?.aborted) return;
  throw new RopekitError("aborted", "Building the level was aborted.", { cause: signal.reason });
}

/**
 * A page waits by a message, since a hidden tab holds timers back to one a second or one a minute.
 * Elsewhere timers run on time, and in Deno a chain of messages would starve them.
 */
function nextTask(): Promise<void> {
  if (typeof document === "undefined") return new Promise((resolve) => setTimeout(resolve));

  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      port2.close();
      resolve();
    };
    port2.postMessage(null);
  });
}
