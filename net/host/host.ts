import type { PlayerId } from "../../common/mod.ts";
import { turnOf } from "../input/frame.ts";
import type { Core, Side } from "../room/core.ts";
import type { Farewell } from "../room/messages.ts";
import type { RoomStats } from "../room/room.ts";
import type { Link, PeerId, Session } from "../transport/transport.ts";
import { Door } from "./door.ts";
import type { Guest } from "./guest.ts";
import { Seat } from "./seat.ts";
import { Uplink } from "./uplink.ts";

/** With two, the room survives its successor dying together with its host. */
const STANDBYS = 2;

/** This peer while it is the host: it runs the ticks, and tells the clients. */
export class Host implements Side {
  readonly #core: Core;
  readonly #session: Session | undefined;
  readonly #epoch: number;
  readonly #door: Door;
  readonly #uplink: Uplink;
  readonly #seats = new Map<PlayerId, Seat>();
  /** The order of succession as the server last heard it. */
  #succession: string | undefined;
  /** Whether a player has come, gone or changed its handicap since the successors were named. */
  #haveSeatsChanged = true;

  /** A solo game has no session. */
  constructor(core: Core, session: Session | undefined, epoch: number) {
    this.#core = core;
    this.#session = session;
    this.#epoch = epoch;
    this.#door = new Door(core);
    this.#uplink = new Uplink(core.settings);
    for (const player of core.roster.rows.ids()) {
      if (player !== core.replica.player) this.#seatOf(player);
    }
  }

  accept(peer: PeerId, link: Link): void {
    this.#door.knock(peer, link);
  }

  /** `elapsed` is in ticks. `settle` calls the listeners, and says whether to go on. */
  advance(elapsed: number, settle: () => boolean): void {
    const { replica, metronome } = this.#core;
    for (let due = metronome.advance(elapsed); due > 0; due--) {
      this.#tick();
      replica.drawTick = replica.tick - 1 + (due > 1 ? 1 : metronome.blend);
      if (!settle()) return;
    }
    replica.drawTick = replica.tick - 1 + metronome.blend;
  }

  lastFrame(player: PlayerId): number {
    return this.#seats.get(player)?.frames.lastRun ?? this.#core.frame;
  }

  /** Whether anyone could take over, if only a player that has not yet followed to this host. */
  get hasSuccessor(): boolean {
    return this.#successors().length > 0;
  }

  /** Whether one of them is being heard, so that the room is sure to go on. */
  get hasReadySuccessor(): boolean {
    const { rows } = this.#core.roster;
    return this.#successors().some(({ player, guest }) =>
      guest && rows.get(player)!.status === "connected"
    );
  }

  /** Gives the standbys the very latest state, and the room to the first of them. */
  handOver(isLeaving: boolean): void {
    const { replica, roster } = this.#core;
    if (replica.player !== null) {
      if (isLeaving) roster.strikeOff(replica.player);
      else roster.setStatus(replica.player, "lost");
    }
    for (const stream of replica.streams) for (const id of stream.moving) stream.checkpoint(id);

    replica.tick = replica.openTick;
    this.#commit();
    this.close("handover");
    this.#session?.resign();
  }

  close(reason: Farewell): void {
    this.#door.close();
    for (const seat of this.#seats.values()) seat.dismiss(reason);
  }

  stats(): RoomStats {
    return { link: null, delay: 0, clients: this.#guests().map((guest) => guest.stats()) };
  }

  #tick(): void {
    const core = this.#core, { replica } = core;
    replica.tick = replica.drawTick = replica.openTick;

    this.#door.attend((arrival) => {
      this.#seatOf(arrival.player).connect(this.#epoch, arrival);
      this.#haveSeatsChanged = true;
    });
    for (const seat of this.#seats.values()) seat.receive();

    this.#playOwnFrame();
    for (const seat of this.#seats.values()) core.log.guard("A player's turn", () => seat.play());
    core.runSteps("host");

    const guests = this.#commit();
    const budget = this.#uplink.budgetFor(guests, replica.tick);
    for (const guest of guests) guest.send(budget);
  }

  /** The host's own player goes the way that a remote one does, less the bytes. */
  #playOwnFrame(): void {
    const core = this.#core, { player, tick } = core.replica;
    if (player === null) return;

    const frame = {
      number: ++core.frame,
      viewTick: tick - 1,
      input: core.controls.take(),
      requests: [],
    };
    const turn = turnOf(player, frame, "host", true);
    core.outbox.fill(
      turnOf(player, frame, "host", false),
      (request) => core.judge.decide(turn, request),
    );
    core.runHooks("frame", (hook) => hook(turn));
  }

  #commit(): Guest[] {
    const { replica, roster } = this.#core;
    for (const [player, seat] of this.#seats) {
      if (seat.reviewHandicap()) this.#haveSeatsChanged = true;
      if (roster.rows.has(player)) continue;
      seat.dismiss("removed");
      this.#seats.delete(player);
      this.#haveSeatsChanged = true;
    }
    if (this.#haveSeatsChanged) this.#nameSuccessors();

    const entries = replica.commit(), guests = this.#guests();
    for (const guest of guests) guest.record(entries);
    return guests;
  }

  /** By their handicaps, and then the earliest first. */
  #successors(): Seat[] {
    if (!this.#core.roster.houseRules.migration) return [];
    return [...this.#seats.values()]
      .filter(({ handicap }) => handicap < Infinity)
      .sort((a, b) => a.handicap - b.handicap || a.player - b.player);
  }

  #nameSuccessors(): void {
    const { rows } = this.#core.roster, order = this.#successors();
    this.#haveSeatsChanged = false;
    order.forEach(({ guest }, place) => guest && (guest.standby = place < STANDBYS));

    const peers = order.map(({ player }) => rows.get(player)!.peer);
    if (peers.join() === this.#succession) return;
    this.#succession = peers.join();
    this.#session?.setMembers(peers);
  }

  #guests(): Guest[] {
    const guests: Guest[] = [];
    for (const { guest } of this.#seats.values()) if (guest) guests.push(guest);
    return guests;
  }

  #seatOf(player: PlayerId): Seat {
    if (!this.#seats.has(player)) this.#seats.set(player, new Seat(this.#core, player));
    return this.#seats.get(player)!;
  }
}
