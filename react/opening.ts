import type { Room } from "../net/mod.ts";

/**
 * Attempts that were given up, and have not yet ended. Each may hold the physics world and the
 * tab's secret, so the next waits for them. It is often another provider's, as when a key changes.
 */
const abandoned = new Set<Promise<void>>();

/** Who hears how an attempt ends. Neither is called once it has been given up. */
export interface OpeningListener<Game> {
  opened(room: Game): void;
  failed(error: unknown): void;
}

/** Opens a room. The returned function aborts the attempt, or closes the room that it gave. */
export function startOpening<Game extends Room>(
  open: (signal: AbortSignal) => Promise<Game>,
  listener: OpeningListener<Game>,
): () => void {
  const controller = new AbortController(), { signal } = controller;
  let room: Game | undefined;

  async function attempt(): Promise<void> {
    // Even with nothing to wait for, this outlasts StrictMode's trial mount, which so opens nothing.
    await Promise.all(abandoned);
    if (signal.aborted) return;

    try {
      room = await open(signal);
    } catch (error) {
      if (!signal.aborted) listener.failed(error);
      return;
    }
    if (signal.aborted) room.close();
    else listener.opened(room);
  }

  const ended = attempt();
  return () => {
    room?.close();
    controller.abort();
    abandoned.add(ended);
    ended.finally(() => abandoned.delete(ended));
  };
}
