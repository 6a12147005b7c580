import type { Office } from "../signalling/office.ts";
import type { Switchboard } from "../signalling/switchboard.ts";
import { waitAtMost } from "./deadline.ts";

/** Milliseconds that peers get to answer the closing of their sockets at shutdown. */
const CLOSING_LIMIT = 1000;

/** The server's real WebSockets, each wired to the switchboard. */
export class Sockets {
  readonly #switchboard: Switchboard;
  readonly #log: Office["log"];
  readonly #closings = new Set<Promise<void>>();

  constructor(switchboard: Switchboard, log: Office["log"]) {
    this.#switchboard = switchboard;
    this.#log = log;
  }

  /** Turns a request into a socket. It counts against the limits from now on, open or not. */
  upgrade(request: Request, address: string): Response {
    const { socket, response } = Deno.upgradeWebSocket(request);
    socket.binaryType = "arraybuffer";

    let isWanted = true;
    const connection = this.#switchboard.accept(address, {
      send(frame) {
        // Frames are built by this package, never on shared memory.
        const data = frame as string | Uint8Array<ArrayBuffer>;
        if (socket.readyState === WebSocket.OPEN) socket.send(data);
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

    socket.onopen = () => isWanted || socket.close(1000);
    socket.onmessage = ({ data }) => {
      try {
        connection.receive(typeof data === "string" ? data : new Uint8Array(data));
      } catch (error) {
        // A fault of ours must cost one socket, not the process and every room in it.
        this.#log("fault", { error: String(error) });
        connection.dismiss();
      }
    };
    socket.onclose = socket.onerror = () => {
      connection.dismiss();
      this.#closings.delete(closing);
      resolve();
    };
    return response;
  }

  /** Closes them all. */
  async close(): Promise<void> {
    this.#switchboard.close();
    await waitAtMost(CLOSING_LIMIT, Promise.all(this.#closings));
  }
}
