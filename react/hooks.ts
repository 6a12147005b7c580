import { type Id, rule } from "../common/mod.ts";
import type { Room } from "../net/mod.ts";
import { useEffect, useRef, useSyncExternalStore } from "./react.ts";
import { sameData } from "./same_data.ts";
import { type Closure, type RoomStore, useStore } from "./store.ts";

/** How a room stands on this peer. */
export interface RoomState {
  /** Whether the game is going on. */
  readonly status: Room["status"];
  /** Whether this peer hears the signalling server. A solo game has none. */
  readonly serverStatus: Room["serverStatus"];
  /** Whether this peer decides. */
  readonly isHost: boolean;
  /** Why the room closed, or `null` while it is open. */
  readonly closed: Closure | null;
}

/** What `read` gives. It is read after each update, and the component renders if it differs. */
export function useReading<Value>(store: RoomStore, read: () => Value): Value {
  const committed = useRef<{ value: Value }>(undefined);
  let latest = committed.current, readAt = -1;

  // React asks several times over, and must get one answer even if no two readings are alike.
  function snapshot(): Value {
    if (latest && readAt === store.version) return latest.value;
    const value = read();
    if (!latest || !sameData(latest.value, value)) latest = { value };
    readAt = store.version;
    return latest.value;
  }

  const value = useSyncExternalStore(store.subscribe, snapshot);
  useEffect(() => void (committed.current = { value }), [value]);
  return value;
}

/** Whether the game is going on, whether this peer hosts it, and why it ended. */
export function useRoomStatus(): RoomState {
  const store = useStore("useRoomStatus()");
  return useReading(store, () => {
    const { status, serverStatus, isHost } = store.room;
    return { status, serverStatus, isHost, closed: store.closure };
  });
}

/** The ids of a feature's things, such as `room.bodies`, or of a table's rows. */
export function useIds<Key extends Id>(source: { ids(): Iterable<Key> }): readonly Key[] {
  rule.instance("a feature or a table with ids(), such as room.bodies", ["ids"])(
    source,
    "useIds's argument",
  );
  return useReading(useStore("useIds()"), () => [...source.ids()]);
}

/** A table's rows, each with its id. */
export function useTable<Key extends Id, Row>(
  table: Iterable<[Key, Row]>,
): readonly (readonly [Key, Row])[] {
  rule.instance("a table", ["ids", "get", "has"])(table, "useTable's argument");
  return useReading(useStore("useTable()"), () => [...table]);
}
