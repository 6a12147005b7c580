import type { PlayerId } from "../../common/mod.ts";
import { TokenBucket } from "../input/token_bucket.ts";
import type { FrameQueue } from "../input/frame_queue.ts";
import type { Connection } from "../room/connection.ts";
import type { Core } from "../room/core.ts";
import { decodeClientMessage, type Farewell } from "../room/messages.ts";
import type { ClientStats } from "../room/room.ts";
import { MotionSender } from "../state/motion_sender.ts";
import type { Entry } from "../state/replica.ts";
import type { Viewer } from "../state/viewer.ts";
import { encodeSnapshot } from "../state/snapshot.ts";
import { encodeTransaction } from "../state/transaction.ts";
import { SEND_INTERVAL, ticksIn } from "../time.ts";
import { BitWriter } from "../wire/bits.ts";
import { Malformed } from "../wire/malformed.ts";
import { ACK_HISTORY, decodeUpPacket, readReceipt, writeDownHeader } from "../wire/packets.ts";
import { type PacketRoom, SendSchedule } from "./send_schedule.ts";
import { TransactionSender } from "./transaction_sender.ts";
import type { Budget } from "./uplink.ts";

/** On the host: one client's link, and what has and has not reached it. */
export class ClientConnection {
  /** Whether it should be a standby. It takes effect with the next transaction. */
  standby = false;
  /** Whether it has said that its snapshot is still arriving, and has not played since. */
  isLoading = false;
  readonly motion: MotionSender;

  readonly #core: Core;
  readonly #epoch: number;
  readonly #transactions: TransactionSender;
  readonly #schedule: SendSchedule;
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
  /** The transaction that made it a standby, or 0 if its snapshot did. */
  #standbyFrom = 0;
  #acknowledgedTick = 0;
  #frameArrivedAt = 0;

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
    this.#transactions = new TransactionSender(connection);
    this.#schedule = new SendSchedule(connection.link);
  }

  /** Whether it is a standby, and has said that it has all that this brings. */
  get isReadyStandby(): boolean {
    return this.standby && this.#viewer.standby && this.#acknowledgedTick > 0 &&
      this.#transactions.acknowledged >= this.#standbyFrom;
  }

  get hasBulk(): boolean {
    return this.connection.bulk.waiting > 0;
  }

  /** Bytes in flight beyond the window that its link has earned. */
  get borrowed(): number {
    return this.#schedule.congestion.borrowed;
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
      this.#transactions.begin({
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

    this.#transactions.add({ tick: replica.tick, bytes });
    if (viewer.standby && !before.standby) this.#standbyFrom = this.#transactions.last;
    if (this.#transactions.isOverwhelmed) this.connection.link.close();
  }

  /** Sends a packet if it is this client's turn. Turns even out the uplink. */
  send(budget: Budget): void {
    const { tick } = this.#core.replica, schedule = this.#schedule;
    const { hasBulk } = this;

    // The client acknowledges this tick for the snapshot, which would pass off a packet as read.
    if (tick === this.#snapshotTick) {
      schedule.open(budget, tick);
      this.#sendProbe(tick - 1);
    } else {
      schedule.beginTick(budget, tick, this.#core.time, hasBulk);
      const isTurn = (tick + this.player) % SEND_INTERVAL === 0;
      const room = isTurn && schedule.beginTurn(budget, hasBulk);
      if (room) this.#sendPacket(room);
    }
  }

  /** Call it after `send`. `loan` is the window that the link may have without earning it. */
  sendBulk(loan: number): void {
    this.#transactions.sendBulk(this.#schedule, loan);
  }

  /** Call it once every client has been sent to. */
  endTick(): void {
    this.#schedule.endTick(this.#core.time);
  }

  get isSnapshotSent(): boolean {
    return this.#transactions.isSnapshotSent;
  }

  /** Closes the link. With `sendsAll`, the client is first sent all that it is owed. */
  dismiss(reason: Farewell, sendsAll = false): void {
    if (sendsAll) this.#transactions.finish();
    else this.connection.bulk.abandon();
    this.connection.closeWith({ kind: "bye", reason });
  }

  stats(): ClientStats {
    const { player, standby } = this;
    return {
      ...this.connection.stats(),
      player,
      standby,
      transactionBytes: this.#transactions.bytes,
    };
  }

  /** An empty packet ahead of the snapshot. Its receipt gives the round trip with no queue. */
  #sendProbe(tick: number): void {
    const writer = new BitWriter(), frame = this.frames.received;
    writeDownHeader(writer, this.#epoch, {
      tick,
      frame,
      held: 0,
      lastTransaction: 0,
      transactions: [],
    }, 0);

    const packet = writer.finish();
    this.#schedule.notePacket(tick, packet.length);
    this.connection.sendPacket(packet);
  }

  #sendPacket(room: PacketRoom): void {
    const core = this.#core, { tick } = core.replica, { connection } = this;
    const writer = this.#writer, transactions = this.#transactions;

    writer.truncate(0);
    writeDownHeader(writer, this.#epoch, {
      tick,
      frame: this.frames.received,
      held: tick - this.#frameArrivedAt,
      lastTransaction: transactions.last,
      transactions: transactions.forPacket(room.transactions),
    }, transactions.acknowledged);
    this.motion.write(writer, {
      viewer: this.#viewer,
      viewpoint: core.log.guard("A viewpoint", () => core.locate(this.player)),
      relevance: core.settings.relevance,
      horizon: transactions.horizon(this.#schedule.congestion.rate),
      resendAfter: ticksIn(connection.roundTrip * 1.25) + 2 * SEND_INTERVAL,
      share: 8 * room.share,
      softLimit: 8 * room.soft,
      hardLimit: 8 * room.hard,
    });

    const packet = writer.finish();
    this.#schedule.notePacket(tick, packet.length);
    connection.sendPacket(packet);
  }

  #readPacket(bytes: Uint8Array): void {
    const { tick } = this.#core.replica, { frames, connection } = this;
    const receipt = readReceipt(bytes, this.#epoch, tick);
    this.isLoading = receipt !== undefined && this.#acknowledgedTick === 0;
    if (receipt !== undefined) return this.#measure(receipt, 0);

    const known = { tick, frame: frames.received, transaction: this.#transactions.last };
    const packet = decodeUpPacket(bytes, this.#epoch, this.#core.frameSchema, known);

    for (const frame of packet.frames) frames.push(frame);
    if (frames.received > known.frame) this.#frameArrivedAt = tick;

    this.#transactions.acknowledge(packet.transaction);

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
    this.#measure(packet.tick, packet.held);
  }

  /** The packet for this tick has arrived, and the client held its answer for `held` ticks. */
  #measure(tick: number, held: number): void {
    const roundTrip = this.#schedule.congestion.acknowledge(tick, this.#core.replica.tick, held);
    if (roundTrip !== undefined) this.connection.noteRoundTrip(roundTrip);
  }
}
