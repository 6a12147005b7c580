/**
 * Milliseconds after which a socket is tried whatever the route says, in case the route alone has
 * stopped working. By then Firefox has forgotten a few failures.
 */
const BLIND_TRY_AFTER = 90_000;

/** Firefox counts failures by server, across rooms, and so the gates last as long as the page. */
const gates = new Map<string, HealthGate>();

/** The gate for a socket's address, in a browser that needs one. */
export function healthGateFor(address: string): HealthGate | undefined {
  if (!globalThis.navigator?.userAgent?.includes("Firefox/")) return undefined;
  if (!gates.has(address)) gates.set(address, new HealthGate(address));
  return gates.get(address);
}

/**
 * Firefox delays a WebSocket for longer after each one that failed, by up to a minute. It does not
 * delay `fetch`. So once a socket has failed, the next waits until the server's health route answers.
 */
export class HealthGate {
  readonly #address: string;
  /** Whether the route has ever answered. A proxy or the page's policy may hide it. */
  #isUsable = false;
  /** When the latest socket was tried, unless it opened. */
  #triedAt: number | undefined;

  constructor(socketAddress: string) {
    this.#address = socketAddress.replace(/^ws/, "http").replace(/\/socket(?=\?|$)/, "/health");
  }

  /** Whether to try a socket now. It never rejects. */
  async allows(signal: AbortSignal): Promise<boolean> {
    const sinceFailure = performance.now() - (this.#triedAt ?? -Infinity);
    const isShut = this.#isUsable && sinceFailure < BLIND_TRY_AFTER;
    if (isShut && !await this.#isHealthy(signal)) return false;

    this.#triedAt = performance.now();
    return true;
  }

  /** A socket has opened, so now is the time to learn whether the route can be read. */
  async opened(): Promise<void> {
    this.#triedAt = undefined;
    this.#isUsable ||= await this.#isHealthy();
  }

  async #isHealthy(signal?: AbortSignal): Promise<boolean> {
    try {
      const response = await fetch(this.#address, { cache: "no-store", signal });
      // A proxy may answer any address with the game's own page.
      return (await response.json()).status === "ok";
    } catch {
      return false;
    }
  }
}
