import { invalid } from "../../../common/mod.ts";
import { type Frame, frameSize, type Socket } from "../protocol/socket.ts";
import { parseUrl } from "../../url.ts";
import { healthGateFor } from "./health_gate.ts";

/** Where a server's routes are, unless it is told otherwise. */
export const DEFAULT_PATH = "/ropekit";

/** What may wait for a page that has stopped polling. Past this the socket closes. */
const MAX_WAITING_BYTES = 16 * 1024 * 1024;

/** Charged for each waiting frame, so that empty ones cannot pile up either. */
const FRAME_OVERHEAD_BYTES = 64;

/**
 * The WebSocket address of the server at `server`: an http(s) or ws(s) URL, or in a page a relative
 * one. A bare origin means the default path. `key` names the option, for the error.
 */
export function socketAddress(server: string, key = "server"): string {
  const url = parseUrl(server, globalThis.location?.href);
  if (!url || !/^(http|ws)s?:$/.test(url.protocol)) {
    throw invalid(key, 'an http(s) or ws(s) address, such as "https://example.com"', server);
  }

  const scheme = url.protocol.replace("http", "ws");
  const path = url.pathname.replace(/\/+$/, "") || DEFAULT_PATH;
  return `${scheme}//${url.host}${path}/socket${url.search}`;
}

/** Opens a real WebSocket to an address from {@link socketAddress}. It never throws. */
export function connectWebSocket(address: string): Socket {
  return new PolledWebSocket(address);
}

class PolledWebSocket implements Socket {
  readonly #waiting: Frame[] = [];
  #waitingBytes = 0;
  #socket: WebSocket | undefined;
  /** Aborted once the socket has been made, or never will be. */
  readonly #preparing = new AbortController();

  constructor(address: string) {
    const gate = healthGateFor(address), { signal } = this.#preparing;
    if (typeof WebSocket === "function" && !gate) {
      this.#open(WebSocket, address);
      return;
    }

    // Node has none before version 22. The name is a variable so that no bundler follows it.
    const name = "ws";
    const ready = gate
      ? gate.allows(signal).then((isAllowed) => isAllowed && WebSocket)
      : import(/* @vite-ignore */ /* webpackIgnore: true */ name).then((ws) => ws.WebSocket);

    ready.catch(() => false).then((Kind) => {
      if (Kind && !signal.aborted) this.#open(Kind, address);
      this.#socket?.addEventListener("open", () => gate?.opened());
      this.#preparing.abort();
    });
  }

  get state(): Socket["state"] {
    const socket = this.#socket;
    if (!socket) return this.#preparing.signal.aborted ? "closed" : "connecting";
    if (socket.readyState === socket.CONNECTING) return "connecting";
    return socket.readyState === socket.OPEN ? "open" : "closed";
  }

  get buffered(): number {
    return this.#socket?.bufferedAmount ?? 0;
  }

  send(frame: Frame): void {
    // Frames are built by this package, never on shared memory.
    if (this.state === "open") this.#socket?.send(frame as string | Uint8Array<ArrayBuffer>);
  }

  receive(): Frame | undefined {
    const frame = this.#waiting.shift();
    if (frame !== undefined) this.#waitingBytes -= frameSize(frame) + FRAME_OVERHEAD_BYTES;
    return frame;
  }

  close(): void {
    this.#preparing.abort();
    if (!this.#socket) return;
    this.#socket.onmessage = null;
    this.#socket.close();
    this.#socket = undefined;
  }

  #open(Kind: typeof WebSocket, address: string): void {
    this.#preparing.abort();
    try {
      this.#socket = new Kind(address);
    } catch {
      // A browser throws for ws: on an https: page. That is one more way of being unreachable.
      return;
    }
    this.#socket.binaryType = "arraybuffer";
    // A failure shows in `state`. With no listener, Node's library would throw it.
    this.#socket.onerror = () => {};
    this.#socket.onmessage = ({ data }) =>
      this.#keep(typeof data === "string" ? data : new Uint8Array(data));
  }

  #keep(frame: Frame): void {
    this.#waiting.push(frame);
    this.#waitingBytes += frameSize(frame) + FRAME_OVERHEAD_BYTES;
    if (this.#waitingBytes > MAX_WAITING_BYTES) this.close();
  }
}
