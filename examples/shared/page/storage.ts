// A browser's storage, which throws where the player has forbidden it.

type Store = "localStorage" | "sessionStorage";

export function recall(store: Store, key: string): string | null {
  try {
    return globalThis[store].getItem(`ropekit-examples:${key}`);
  } catch {
    return null;
  }
}

export function remember(store: Store, key: string, value: string): void {
  try {
    globalThis[store].setItem(`ropekit-examples:${key}`, value);
  } catch {
    // It then lasts as long as the page.
  }
}
