// The command's own HTTP listener. Deno's WebSocket buffers a message of any size before it hands
// it over, and cannot drop a peer that ignores its close frame. The ws package can do both.

import { once } from "node:events";
import { createServer, type IncomingMessage, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
// @ts-types="npm:@types/ws@8.18.2"
import { WebSocketServer } from "npm:ws@8.23.4";
import type { Instance } from "./instance.ts";
import type { Upgrade } from "./sockets.ts";

/** Milliseconds that a caller gets to send its request. */
const REQUEST_LIMIT = 10_000;

/** Serves an instance on a port. Returns the port, and a function that stops listening. */
export async function listen(
  instance: Instance,
  hostname: string,
  port: number,
): Promise<{ port: number; close(): void }> {
  const { limits } = instance.settings;
  const upgrader = new WebSocketServer({ noServer: true, maxPayload: limits.messageBytes });

  async function answer(incoming: IncomingMessage, upgrade: Upgrade) {
    const remoteAddr = { transport: "tcp", hostname: incoming.socket.remoteAddress };
    const request = requestOf(incoming);
    if (!request) return new Response(null, { status: 400 });
    return await instance.answer(request, { remoteAddr }, upgrade) ??
      new Response("Not found.", { status: 404 });
  }

  const server = createServer({ requestTimeout: REQUEST_LIMIT }, async (incoming, outgoing) => {
    const response = await answer(incoming, () => new Response(null, { status: 400 }));
    outgoing.writeHead(response.status, Object.fromEntries(response.headers));
    outgoing.end(await response.text());
  });

  server.on("upgrade", async (incoming, stream: Duplex, head) => {
    stream.on("error", () => stream.destroy());

    // From here on the upgrader answers, also when the handshake turns out to be wrong.
    const handedOver = new Response();
    const response = await answer(incoming, (adopt) => {
      upgrader.handleUpgrade(incoming, stream, head, adopt);
      return handedOver;
    });
    if (response === handedOver) return;

    const statusLine = `HTTP/1.1 ${response.status} ${STATUS_CODES[response.status]}`;
    stream.end(`${statusLine}\r\nConnection: close\r\n\r\n`, () => stream.destroy());
  });

  await once(server.listen(port, hostname), "listening");
  const address = server.address();
  return {
    port: typeof address === "object" && address ? address.port : port,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

function requestOf({ url, method, headers }: IncomingMessage): Request | undefined {
  try {
    const fields = Object.entries(headers).map(([name, value]) => [name, String(value)]);
    return new Request(`http://localhost${url}`, { method, headers: Object.fromEntries(fields) });
  } catch {
    return undefined;
  }
}
