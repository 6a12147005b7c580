import type { PlayerId } from "../../common/mod.ts";
import { TokenBucket } from "../input/token_bucket.ts";
import type { FrameQueue } from "../input/frame_queue.ts";
import type { Connection } from "../room/connection.ts";
import type { Core } from "../room/core.ts";
import { decodeClientMessage, type Farewell, MAX_FROM_HOST } from "../room/messages.ts";
import type { ClientStats } from "../room/room.ts";
import { MotionSender } from "../state/motion_sender.ts";
import type { Entry } from "../state/replica.ts";
import type { Viewer } from "../state/viewer.ts";
import { encodeSnapshot } from "../state/snapshot.ts";
import { encodeTransaction } from "../state/transaction.ts";
import { SEND_INTERVAL, TICK_RATE, TICK_SECONDS, ticksIn } from "../time.ts";
import { MAX_MESSAGE_BYTES } from "../transport/transport.ts";
import { BitWriter } from "../wire/bits.ts";
import { Malformed } from "../wire/malformed.ts";
import {
  ACK_HISTORY,
  decodeUpPacket,
  PACKET_BITS,
  type Transaction,
  writeDownHeader,
} from "../wire/packets.ts";

/** Unacknowledged transactions above this many bytes take the reliable channel. */
const BACKLOG_BYTES = MAX_MESSAGE_BYTES.unreliable / 2;

/** What a transaction's tick and length add to it in a packet, at most. */
const TRANSACTION_OVERHEAD = 4;

/** With this many bytes waiting in the link, motion is skipped; with eight times as many, packets are. */
const CONGESTED_BYTES = 2 * MAX_MESSAGE_BYTES.unreliable;

/** On the host: one client's link, and what has and has not reached it. */
export class ClientConnection {
  /** Whether it should be a standby. It takes effect with the next transaction. */
  standby = false;
  /** The shortest round trip of late, in seconds. */
  bestRoundTrip = Infinity;
  readonly motion: MotionSender;

  readonly #core: Core;
  readonly #epoch: number;
  readonly #writer = new BitWriter();
  /** An honest client sends 30 a second. The burst covers ten seconds' worth arriving at once. */
  readonly #packetRate = new TokenBucket(120, 600);
  /** Packets allowed beyond that, for the host's last pause. */
  #pileUp = 0;
  #readAt: number | undefined;

  /** Its secret, until the welcome has been sent. */
  #unwelcomed: string | undefined;
  #snapshotTick = 0;
  /** How it was seen at the last transaction. */
  #viewer: Viewer;
  #unacknowledged: Transaction[] = [];
  #lastTransaction = 0;
  #transactionBytes = 0;
  #acknowledgedTick = 0;
  #frameArrivedAt = 0;
  /** Bytes that the next packet may use. */
  #allowance = 0;

  constructor(
    core: Core,
    epoch: number,
    readonly connection: Connection,
    readonly player: PlayerId,
    readonly frames: FrameQueue,
    secret: string,
  ) {
    this.#core = core;
    this.#epoch = epoch;
    this.#unwelcomed = secret;
    this.#viewer = { player, standby: false };
    this.motion = new MotionSender(core.replica, connection.traffic);
  }

  /** Reads what has arrived, and says what came of it. */
  receive(): "nothing" | "heard" | "left" | "away" {
    let outcome: ReturnType<ClientConnection["receive"]> = "nothing";

    // What piled up while this host's own thread was blocked is no flood.
    const { time } = this.#core, pause = time - (this.#readAt ?? time);
    if (pause > 1) this.#pileUp = Math.ceil(pause * this.#packetRate.perSecond);
    this.#readAt = time;

    this.connection.receivePackets((packet) => {
      const isAllowed = this.#packetRate.take(time) || this.#pileUp-- > 0;
      if (!isAllowed) throw new Malformed("packets come too fast");
      this.#readPacket(packet);
      outcome = "heard";
    });
    this.connection.receiveMessages((bytes) => {
      const message = decodeClientMessage(bytes);
      if (message.kind !== "bye") throw new Malformed("it says hello twice");
      outcome = message.reason;
      return false;
    });
    return outcome;
  }

  /** Passes on the tick just committed. A new client gets a snapshot, which already holds it. */
  record(entries: readonly Entry[]): void {
    const { replica, results } = this.#core, { player } = this;
    const before = this.#viewer, viewer = this.#viewer = { player, standby: this.standby };

    if (this.#unwelcomed !== undefined) {
      this.connection.sendMessage({
        kind: "welcome",
        player,
        secret: this.#unwelcomed,
        epoch: this.#epoch,
        verdicts: results.verdictsFor(player),
        snapshot: encodeSnapshot(replica, viewer),
      });
      this.#unwelcomed = undefined;
      this.#snapshotTick = replica.tick;
      return;
    }

    if (entries.length === 0 && viewer.standby === before.standby) return;
    const bytes = encodeTransaction(replica, entries, viewer, before, this.connection.traffic);
    if (!bytes) return;

    this.#unacknowledged.push({ tick: replica.tick, bytes });
    this.#lastTransaction++;
    this.#transactionBytes += bytes.length;

    const backlog = this.#unacknowledged.reduce(
      (sum, { bytes }) => sum + bytes.length + TRANSACTION_OVERHEAD,
      0,
    );
    if (backlog > BACKLOG_BYTES) this.#sendBacklog();
    // It is not reading. It can come back for a snapshot, which is smaller.
    if (this.connection.bulk.backlog > MAX_FROM_HOST) this.connection.link.close();
  }

  /** Sends a packet if this is one of this client's ticks. Clients take turns, which evens the uplink. */
  send(bytesPerSecond: number): void {
    const core = this.#core, { tick } = core.replica, { connection } = this;
    if ((tick + this.player) % SEND_INTERVAL !== 0) return;
    // The client acknowledges this tick for the snapshot, which would pass off the packet as read.
    if (tick === this.#snapshotTick) return;

    const buffered = connection.link.buffered("unreliable");
    if (buffered > 8 * CONGESTED_BYTES) return;

    const writer = this.#writer;
    writer.truncate(0);
    writeDownHeader(writer, this.#epoch, {
      tick,
      frame: this.frames.received,
      held: tick - this.#frameArrivedAt,
      lastTransaction: this.#lastTransaction,
      transactions: this.#unacknowledged,
    });

    const share = bytesPerSecond * SEND_INTERVAL / TICK_RATE;
    this.#allowance = Math.min(this.#allowance + share, 2 * share);
    const softLimit = Math.min(PACKET_BITS, this.#allowance * 8);
    this.motion.write(writer, {
      viewer: this.#viewer,
      viewpoint: core.log.guard("A viewpoint", () => core.locate(this.player)),
      relevance: core.settings.relevance,
      resendAfter: ticksIn(connection.roundTrip * 1.25) + 2 * SEND_INTERVAL,
      softLimit,
      hardLimit: buffered > CONGESTED_BYTES ? 0 : this.#allowance > 0 ? PACKET_BITS : softLimit,
    });

    const packet = writer.finish();
    this.#allowance = Math.max(this.#allowance - packet.length, -MAX_MESSAGE_BYTES.unreliable);
    connection.sendPacket(packet);
  }

  /** Closes the link, after all that the client is still owed. */
  dismiss(reason: Farewell): void {
    if (this.#unacknowledged.length > 0) this.#sendBacklog();
    this.connection.closeWith({ kind: "bye", reason });
  }

  stats(): ClientStats {
    const { player, standby } = this;
    return {
      ...this.connection.stats(),
      player,
      standby,
      transactionBytes: this.#transactionBytes,
    };
  }

  #sendBacklog(): void {
    this.connection.sendMessage({
      kind: "backlog",
      last: this.#lastTransaction,
      transactions: this.#unacknowledged,
    });
    this.#unacknowledged = [];
  }

  #readPacket(bytes: Uint8Array): void {
    const { tick } = this.#core.replica, { frames, connection } = this;
    const known = { tick, frame: frames.received, transaction: this.#lastTransaction };
    const packet = decodeUpPacket(bytes, this.#epoch, this.#core.frameSchema, known);

    for (const frame of packet.frames) frames.push(frame);
    if (frames.received > known.frame) this.#frameArrivedAt = tick;

    const owed = this.#lastTransaction - packet.transaction;
    this.#unacknowledged.splice(0, this.#unacknowledged.length - owed);

    if (packet.tick <= this.#acknowledgedTick) return;
    let missed = 0;
    for (let back = ACK_HISTORY; back >= 0; back--) {
      const isNew = packet.tick - back > this.#acknowledgedTick && this.#acknowledgedTick > 0;
      if (back === 0 || packet.history & (1 << (back - 1))) {
        this.motion.acknowledge(packet.tick - back);
        if (isNew) connection.noteArrival(missed);
        missed = 0;
      } else if (isNew && back % SEND_INTERVAL === 0) {
        missed++;
      }
    }
    this.#acknowledgedTick = packet.tick;

    const roundTrip = Math.max(1, tick - packet.tick - packet.held) * TICK_SECONDS;
    connection.noteRoundTrip(roundTrip);
    // It creeps up, so that a route that has become slower is not taken for congestion for ever.
    this.bestRoundTrip = Math.min(this.bestRoundTrip + 1e-4, connection.roundTrip);
  }
}
