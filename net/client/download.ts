import type { Connection } from "../room/connection.ts";
import type { Core } from "../room/core.ts";
import { receiptFor } from "../wire/packets.ts";

/** On a client: a link from its hello until its welcome, with the snapshot, has all arrived. */
export class Download {
  readonly #core: Core;
  readonly #connection: Connection;
  readonly #startedAt: number;
  /** A newcomer's game is told of the progress. One that has a room has its `status`. */
  readonly #isJoining: boolean;
  #received = 0;

  /** `progressedAt` is when more of a snapshot last arrived, in the room's seconds. */
  constructor(core: Core, connection: Connection, public progressedAt: number) {
    this.#core = core;
    this.#connection = connection;
    this.#startedAt = core.time;
    this.#isJoining = core.replica.player === null;
  }

  /** Seconds since the hello. */
  get age(): number {
    return this.#core.time - this.#startedAt;
  }

  /**
   * Notes the progress, and answers the host's newest packet, by which the host paces the rest and
   * knows that this peer lives. Says whether there was a packet.
   */
  attend(): boolean {
    const connection = this.#connection, { progress } = connection.bulk;
    if (progress && progress.received > this.#received) {
      this.#received = progress.received;
      this.progressedAt = this.#core.time;
      this.#report(progress.received / progress.size);
    }

    let newest: Uint8Array | undefined;
    connection.receivePackets((packet) => newest = packet);
    if (newest) connection.sendPacket(receiptFor(newest));
    return newest !== undefined;
  }

  finish(): void {
    this.#report(1);
  }

  #report(share: number): void {
    const { log, settings } = this.#core;
    if (this.#isJoining) log.guard("onProgress", () => settings.onProgress(share));
  }
}
