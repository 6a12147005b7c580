import assert from "node:assert/strict";
import { createSignallingServer, type SignallingServerOptions } from "../../../net/server/mod.ts";
import { openSession, type SessionParts } from "../../../net/signalling/client/session.ts";
import { connectWebSocket, socketAddress } from "../../../net/signalling/client/web_socket.ts";
import { Player } from "../signalling/party.ts";

export const SECRET = "a secret for the tests alone";

/** A real server on a loopback port, mounted beside a page of the game's own. */
export async function serve(options: SignallingServerOptions = {}, port = 0) {
  const lines: string[] = [];
  const signalling = await createSignallingServer({ log: (line) => lines.push(line), ...options });
  const listener = Deno.serve(
    { hostname: "127.0.0.1", port, onListen() {} },
    async (request, info) => await signalling.handle(request, info) ?? new Response("the game"),
  );

  let closing: Promise<void> | undefined;
  const close = () => closing ??= signalling.close().then(() => listener.shutdown());
  return {
    port: listener.addr.port,
    url: `http://127.0.0.1:${listener.addr.port}`,
    lines,
    /** The limits that were reached, in order. */
    limits: () => lines.flatMap((line) => JSON.parse(line).limit ?? []),
    close,
    [Symbol.asyncDispose]: close,
  };
}

export async function eventually(isDone: () => unknown): Promise<void> {
  const deadline = performance.now() + 30_000;
  while (!await isDone()) {
    assert.ok(performance.now() < deadline, `still waiting for ${isDone}`);
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
}

/** Real sessions on real WebSockets, polled by a timer. Unless given a linker they use the relay. */
export class Crowd {
  readonly #players: Player[] = [];
  readonly #timer = setInterval(() => this.#players.forEach((player) => player.poll()), 5);

  /** A player that has entered, or failed to. Without a code it hosts. */
  async add(url: string, code?: string, parts: Partial<SessionParts> = {}): Promise<Player> {
    const player = new Player(openSession(
      { connect: () => connectWebSocket(socketAddress(url)), clock: performance, ...parts },
      code === undefined ? { kind: "host" } : { kind: "join", code },
    ));
    this.#players.push(player);
    await eventually(() => player.heard.length > 0);
    return player;
  }

  /** A host on the first server, and an admitted, linked member on each of the others. */
  async party(hostUrl: string, ...memberUrls: string[]): Promise<Player[]> {
    const host = await this.add(hostUrl);
    const members = await Promise.all(memberUrls.map((url) => this.add(url, host.code)));
    host.session.setMembers(members.map((member) => member.self));
    await eventually(() => members.every((member) => member.isLinked));

    // What follows the list of members has arrived only once their tickets have.
    for (const member of members) await exchange(host, member);
    return [host, ...members];
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
    for (const player of this.#players) player.session.close();
  }
}

/** Checks that the largest reliable message gets from a host to a client, and back. */
export async function exchange(host: Player, client: Player): Promise<void> {
  await eventually(() => client.isLinked && host.links.get(client.self)?.closed === false);
  const ends = [host.links.get(client.self)!, client.link];
  const message = Uint8Array.from({ length: 16_384 }, (_, index) => index % 251);

  for (const [from, to] of [ends, ends.toReversed()]) {
    from.send("reliable", message.slice());
    let arrived;
    await eventually(() => arrived = to.receive("reliable"));
    assert.deepEqual(arrived, message);
  }
}

/** A bare WebSocket, to say what a session never would. */
export async function bareSocket(url: string, headers: Record<string, string> = {}) {
  const socket = new WebSocket(socketAddress(url), { headers });
  const messages = [];
  const frames: Uint8Array[] = [];
  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }) =>
    typeof data === "string" ? messages.push(JSON.parse(data)) : frames.push(new Uint8Array(data));
  await eventually(() => socket.readyState !== WebSocket.CONNECTING);

  const find = (type: string) => messages.findLast((message) => message.type === type);
  return {
    socket,
    messages,
    frames,
    isOpen: () => socket.readyState === WebSocket.OPEN,
    say: (message: object) => socket.send(JSON.stringify(message)),
    closed: () => eventually(() => socket.readyState === WebSocket.CLOSED),
    async heard(type: string) {
      await eventually(() => find(type));
      return find(type);
    },
    [Symbol.dispose]: () => socket.close(),
  };
}

/** A bare socket with a seat. Without a code it hosts. */
export async function seatedSocket(url: string, code?: string) {
  const bare = await bareSocket(url);
  bare.say({ type: code ? "join" : "host", version: 1, code });
  await bare.heard("room");
  return { ...bare, ...await bare.heard("welcome") };
}

/** A TCP connection past the WebSocket handshake. Unlike a WebSocket, it does nothing by itself. */
export async function rawSocket(port: number): Promise<Deno.Conn> {
  const connection = await Deno.connect({ hostname: "127.0.0.1", port });
  await connection.write(new TextEncoder().encode(
    "GET /ropekit/socket HTTP/1.1\r\nHost: test\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n" +
      `Sec-WebSocket-Key: ${btoa("sixteen bytes ok")}\r\nSec-WebSocket-Version: 13\r\n\r\n`,
  ));
  await connection.read(new Uint8Array(1024));
  return connection;
}
