import { Buffer } from "node:buffer";
import { RopekitError } from "../../common/mod.ts";
import { within } from "./deadline.ts";

/** Commands that may wait for Redis. Past this they fail, and memory stays flat. */
const MAX_WAITING_COMMANDS = 20_000;

// Both in milliseconds.
const CONNECTING_LIMIT = 5000;
const LONGEST_RETRY = 1000;

/** The little that the store needs of Redis or Valkey: two connections, one of them subscribing. */
export interface RedisClient {
  readonly ready: boolean;
  run(script: string, keys: string[], values: string[]): Promise<unknown>;
  publish(channel: string, message: Uint8Array): Promise<unknown>;
  subscribe(channel: string, hear: (message: Uint8Array) => void): Promise<void>;
  unsubscribe(channel: string): Promise<void>;
  close(): void;
}

/**
 * Connects, or throws. After that it reconnects by itself, and calls `lost` for each failure of
 * either connection.
 */
export async function connectRedis(url: string, lost: (why: string) => void): Promise<RedisClient> {
  // On demand, so that a server that keeps its rooms in memory never loads it.
  const { createClient } = await import("npm:@redis/client@6.4.0");

  let hasStarted = false;
  const open = (disableOfflineQueue: boolean) =>
    createClient({
      url,
      disableOfflineQueue,
      commandsQueueMaxLength: MAX_WAITING_COMMANDS,
      socket: {
        reconnectStrategy: (tries) => hasStarted && Math.min(50 * 2 ** tries, LONGEST_RETRY),
      },
    }).on("error", (error) => hasStarted && lost(String(error)));

  const opened: ReturnType<typeof open>[] = [];
  const close = () => opened.forEach((client) => client.isOpen && client.destroy());
  try {
    // A command sent late would be out of date. An unsubscription never is.
    opened.push(open(true), open(false));
    for (const client of opened) await within(CONNECTING_LIMIT, client.connect());
  } catch (cause) {
    close();
    const place = URL.parse(url)?.host ?? "the given address";
    const why = cause instanceof Error ? cause.message : "";
    throw new RopekitError("unavailable", `Redis at ${place} cannot be used: ${why}`, { cause });
  }
  hasStarted = true;

  const [commands, subscriber] = opened;
  return {
    get ready() {
      return commands.isReady && subscriber.isReady;
    },
    run: (script, keys, values) => commands.eval(script, { keys, arguments: values }),
    publish: (channel, message) => commands.publish(channel, Buffer.from(message)),
    subscribe: (channel, hear) => subscriber.subscribe(channel, (message) => hear(message), true),
    unsubscribe: (channel) => subscriber.unsubscribe(channel, undefined, true),
    close,
  };
}
