export type Route = "direct" | "turn";

/** Milliseconds for which a reading of the route is taken as true. */
const FRESH_MS = 1000;

/**
 * How a connection's bytes travel. That can change while it is open: ICE may find a better pair of
 * candidates, or learn late that an address is a TURN server's. So a stale reading starts a new one.
 */
export class RouteGauge {
  readonly #connection: RTCPeerConnection;
  readonly #turnAddresses: ReadonlySet<string>;
  #route: Route = "direct";
  #measuredAt = -Infinity;

  /** `turnAddresses` are those of the other side's allocations, each as `"<ip> <port>"`. */
  constructor(connection: RTCPeerConnection, turnAddresses: ReadonlySet<string>) {
    this.#turnAddresses = turnAddresses;
    this.#connection = connection;
  }

  /** The latest reading. */
  read(): Route {
    if (performance.now() - this.#measuredAt > FRESH_MS) void this.measure();
    return this.#route;
  }

  /** Takes a reading. A connection that has closed keeps its last. */
  async measure(): Promise<void> {
    this.#measuredAt = performance.now();
    const found = findRoute(this.#connection, this.#turnAddresses);
    this.#route = await found.catch(() => undefined) ?? this.#route;
  }
}

/** Whether the pair of candidates that a connection settled on goes through a TURN server. */
async function findRoute(
  connection: RTCPeerConnection,
  turnAddresses: ReadonlySet<string>,
): Promise<Route | undefined> {
  const stats = await connection.getStats();
  const reports = [...stats.values()];

  // Firefox marks the pair itself. The others name it in the transport's report.
  const named = reports.find((report) => report.selectedCandidatePairId)?.selectedCandidatePairId;
  const pair = stats.get(named) ?? reports.find((report) => report.selected);
  if (!pair) return undefined;

  // A relayed candidate that the other side saw at a new address changes type, but not protocol.
  const ends = [stats.get(pair.localCandidateId), stats.get(pair.remoteCandidateId)];
  if (ends.some((end) => end?.candidateType === "relay" || end?.relayProtocol)) return "turn";

  // The native library never corrects the type of a candidate whose packets beat its signal.
  return turnAddresses.has(`${ends[1]?.ip} ${ends[1]?.port}`) ? "turn" : "direct";
}
