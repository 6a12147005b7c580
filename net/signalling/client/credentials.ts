import { readServerMessage, type Ticket } from "../protocol/messages.ts";
import type { PeerId } from "../../transport/transport.ts";

/** What a peer shows the server to be the same peer again. */
export interface Credentials {
  readonly code: string;
  readonly self: PeerId;
  readonly secret: string;
  readonly ticket: Ticket;
}

/** As the server's own two messages, so that they are read back with the same checks. */
export function writeCredentials({ code, self, secret, ticket }: Credentials): string {
  const { epoch, host } = ticket;
  return [{ type: "welcome", code, self, secret }, { type: "room", epoch, host, ticket }]
    .map((message) => JSON.stringify(message)).join("\n");
}

/** The credentials in a text, or `undefined` if it holds none. */
export function readCredentials(text = ""): Credentials | undefined {
  const [welcome, room] = text.split("\n").map(readServerMessage);
  if (welcome?.type !== "welcome" || room?.type !== "room" || !room.ticket) return undefined;
  return { ...welcome, ticket: room.ticket };
}
