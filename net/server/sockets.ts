import type { ServerContext } from "../signalling/server/context.ts";
import type { SignalRouter } from "../signalling/server/router.ts";
import { waitAtMost } from "./deadline.ts";

/** Milliseconds that peers get to answer the closing of their sockets at shutdown. */
const CLOSING_LIMIT = 1000;

type SocketData = string | Uint8Array<ArrayBuffer>;

/** What Deno's WebSocket and the ws package's have in common. */
export interface ServerSocket {
  binaryType: string;
  readonly readyState: number;
  readonly bufferedAmount: number;
  send(data: SocketData): void;
  close(code: number): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
  addEventListener(type: "open" | "close" | "error", listener: () => void): void;
}

/** Answers a WebSocket handshake, and passes the socket to `adopt` at once. */
export type Upgrade = (adopt: (socket: ServerSocket) => void) => Response;

/** The server's real WebSockets, each wired to the signal router. */
export class Sockets {
  readonly #signalRouter: SignalRouter;
  readonly #log: ServerContext["log"];
  readonly #closings = new Set<Promise<void>>();

  constructor(signalRouter: SignalRouter, log: ServerContext["log"]) {
    this.#signalRouter = signalRouter;
    this.#log = log;
  }

  /** Takes on a socket. It counts against the limits from now until it has really closed. */
  adopt(socket: ServerSocket, address: string): void {
    socket.binaryType = "arraybuffer";

    let isWanted = true;
    const line = this.#signalRouter.accept(address, {
      send(frame) {
        // Frames are built by this package, never on shared memory.
        if (socket.readyState === WebSocket.OPEN) socket.send(frame as SocketData);
      },
      close() {
        isWanted = false;
        if (socket.readyState === WebSocket.OPEN) socket.close(1000);
      },
      get buffered() {
        return socket.bufferedAmount;
      },
    });

    const { promise: closing, resolve } = Promise.withResolvers<void>();
    this.#closings.add(closing);
    const closed = () => {
      line.closed();
      this.#closings.delete(closing);
      resolve();
    };

    socket.addEventListener("open", () => isWanted || socket.close(1000));
    socket.addEventListener("close", closed);
    socket.addEventListener("error", closed);
    socket.addEventListener("message", ({ data }) => {
      try {
        line.receive(data instanceof ArrayBuffer ? new Uint8Array(data) : String(data));
      } catch (error) {
        // A fault of ours must cost one socket, not the process and every room in it.
        this.#log("fault", { error: String(error) });
        closed();
      }
    });
  }

  /** Closes them all. */
  async close(): Promise<void> {
    this.#signalRouter.close();
    await waitAtMost(CLOSING_LIMIT, Promise.all(this.#closings));
  }
}
