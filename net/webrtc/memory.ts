import type { Memory } from "../transport/transport.ts";

const PREFIX = "ropekit:";

/**
 * A page's `sessionStorage`, which outlives a reload. Where that is missing, forbidden or full,
 * the strings last as long as this object.
 */
export function tabMemory(): Memory {
  const unstored = new Map<string, string | undefined>();

  return {
    get(key) {
      if (unstored.has(key)) return unstored.get(key);
      try {
        return tabStorage()?.getItem(PREFIX + key) ?? undefined;
      } catch {
        return undefined;
      }
    },

    set(key, value) {
      if (store(PREFIX + key, value)) unstored.delete(key);
      else unstored.set(key, value);
    },
  };
}

function store(key: string, value: string | undefined): boolean {
  try {
    const storage = tabStorage();
    if (value === undefined) storage?.removeItem(key);
    else storage?.setItem(key, value);
    return storage !== undefined;
  } catch {
    return false;
  }
}

/** Deno and Node have one too, but it is the whole process's: two bots would be one player. */
function tabStorage(): Storage | undefined {
  return typeof document === "undefined" ? undefined : sessionStorage;
}
