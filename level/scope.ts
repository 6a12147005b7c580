import { describe, RopekitError } from "../common/mod.ts";
import type { PhysicsWorld, StaticId } from "../physics/mod.ts";

/** The same world, except that level geometry added through it is removed when `signal` aborts. */
export function scopeStatics(
  physics: PhysicsWorld,
  key: string,
  signal: AbortSignal,
): PhysicsWorld {
  const owned = new Set<StaticId>();

  signal.addEventListener("abort", () => {
    for (const id of owned) removeIfThere(physics, id);
    owned.clear();
  });

  return {
    gravity: physics.gravity,
    engine: physics.engine,
    raycast: (from, to, filter) => physics.raycast(from, to, filter),
    sweep: (shape, from, to, filter) => physics.sweep(shape, from, to, filter),
    overlaps: (shape, position, filter) => physics.overlaps(shape, position, filter),
    dispose: () => physics.dispose(),

    addStatic(options) {
      if (signal.aborted) {
        throw new RopekitError("aborted", `The level ${describe(key)} has ended.`);
      }
      const id = physics.addStatic(options);
      owned.add(id);
      return id;
    },

    removeStatic(id) {
      // A loader that is cut short tidies up after its pieces have already gone.
      if (signal.aborted) return;
      physics.removeStatic(id);
      owned.delete(id);
    },
  };
}

/** The game may have removed a piece through `room.physics`, or disposed of the whole world. */
function removeIfThere(physics: PhysicsWorld, id: StaticId): void {
  try {
    physics.removeStatic(id);
  } catch (error) {
    if (!(error instanceof RopekitError)) throw error;
  }
}
