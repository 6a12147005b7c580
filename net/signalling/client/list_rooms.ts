// Asks the server for one page of the room list, on a socket of its own.

import { readOptions, RopekitError, rule } from "../../../common/mod.ts";
import { type Transport, transportRule } from "../../transport/transport.ts";
import { type ListedRoom, PAGE_SIZE } from "../protocol/listing.ts";
import {
  type ListQuery,
  readListAnswer,
  roomCode,
  SIGNALLING_VERSION,
} from "../protocol/messages.ts";
import { ENTRY_LIMIT, SERVER_SILENT } from "./session.ts";

/** What `listRooms` takes. */
export interface ListOptions {
  /** How to reach the signalling server. */
  transport: Transport;
  /** Only rooms with the same name and version are listed, since no others could be joined. */
  game: string;
  /** For the next page: the `code` of the last room in the page before. */
  after?: string;
  /** The most rooms to give. A shorter page is the last. 1 to 50; default 50. */
  limit?: number;
  /** Gives up asking. */
  signal?: AbortSignal;
}

/**
 * A page of the rooms that ask to be listed and are not locked, in the order of their codes. It
 * rejects with a `RopekitError` that names the cause.
 */
export async function listRooms(options: ListOptions): Promise<ListedRoom[]> {
  const { transport, signal, game, after, limit } = readOptions("listRooms", {
    transport: transportRule,
    game: rule.text({ min: 1, max: 200 }),
    after: rule.optional(roomCode),
    limit: rule.number({ min: 1, max: PAGE_SIZE, integer: true, default: PAGE_SIZE }),
    signal: rule.optional(rule.instance<AbortSignal>("an AbortSignal", ["throwIfAborted"])),
  }, options);

  const query: ListQuery = { type: "list", version: SIGNALLING_VERSION, game, after, limit };
  const { clock } = transport, socket = transport.connect(), deadline = clock.now() + ENTRY_LIMIT;
  let isAsked = false, stopClock = () => {};

  function poll(): ListedRoom[] | undefined {
    if (signal?.aborted) throw new RopekitError("aborted", "The listing of rooms was aborted.");
    if (!isAsked && socket.state === "open") {
      socket.send(JSON.stringify(query));
      isAsked = true;
    }

    for (let frame; (frame = socket.receive()) !== undefined;) {
      const answer = typeof frame === "string" ? readListAnswer(frame) : undefined;
      if (answer?.type === "refused") throw new RopekitError(answer.cause, answer.message);
      if (answer) return answer.rooms;
    }
    if (socket.state === "closed" || clock.now() >= deadline) {
      throw new RopekitError("server-unreachable", SERVER_SILENT);
    }
  }

  try {
    return await new Promise((resolve, reject) => {
      function pulse(): void {
        try {
          const rooms = poll();
          if (rooms) resolve(rooms);
        } catch (error) {
          reject(error);
        }
      }
      stopClock = clock.start({ pulse, suspend() {} });
    });
  } finally {
    stopClock();
    socket.close();
  }
}
