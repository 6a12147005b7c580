import { type JoinFailure, RopekitError } from "../../common/mod.ts";
import { Client } from "../client/client.ts";
import { Host } from "../host/host.ts";
import { foundRoom, stepDown, takeOver } from "../host/takeover.ts";
import { TICK_RATE } from "../time.ts";
import type { Session, SessionEvent } from "../transport/transport.ts";
import type { Core } from "./core.ts";
import { Identity } from "./identity.ts";
import { KeptRoom } from "./kept_room.ts";
import { Pacer } from "./pacer.ts";
import type { CloseReason, RoomStats, RoomStatus, ServerStatus } from "./room.ts";
import { newSecret } from "./secret.ts";
import type { JoinStage } from "./settings.ts";

/** Seconds that a successor waits for the last word of a host that has resigned. */
const HANDOVER_WAIT = 0.3;

/** Announcements held for a game that has not yet listened or updated. Past this, it never will. */
const MAX_HELD_BACK = 100_000;

type HostChange = SessionEvent & { kind: "host-changed" };

/** A room's life on this peer: the way in, each change between client and host, and the end. */
export class Runner {
  code: string | null = null;
  status: RoomStatus = "reconnecting";
  serverStatus: ServerStatus | null = null;
  /** Listeners are held back until the game is ready for them, so that it misses nothing. */
  isListening = false;
  /** Settles once the room is playing, or cannot be. */
  readonly opened: Promise<void>;

  readonly #core: Core;
  /** How the room begins, if this peer is its first host. */
  readonly #origin: "founded" | "restored";
  /** Fills the room, just before this peer founds it. What it throws ends the opening. */
  readonly #furnish: () => void;
  readonly #pacer: Pacer;
  readonly #keptRoom: KeptRoom;
  readonly #session: Session | undefined;
  readonly #stopClock: (() => void) | undefined;
  #opening: { resolve(): void; reject(error: unknown): void } | undefined;
  #stage: JoinStage = "server";
  /** When the join reached that stage or got a new host, in the room's seconds. */
  #stageAt = 0;

  #side: Host | Client | undefined;
  #identity = new Identity(undefined, "");
  #self = "";
  #host = "";
  #hasHostChanged = false;
  /** Whether it was given the room while it was still joining. */
  #hasDeclined = false;
  /** An epoch granted to this peer and not yet taken up, with what has happened since. */
  #promotion: { change: HostChange; by: number; events: SessionEvent[] } | undefined;
  #isAdvancing = false;
  /** Set when the room is closed from inside a tick, which is finished first. */
  #closing: (() => void) | undefined;

  constructor(core: Core, origin: "founded" | "restored", furnish: () => void) {
    const { transport, code } = core.settings;
    this.#core = core;
    this.#origin = origin;
    this.#furnish = furnish;
    this.#pacer = new Pacer(transport?.clock);
    this.#keptRoom = new KeptRoom(transport?.memory, core.settings.game);
    this.opened = new Promise((resolve, reject) => this.#opening = { resolve, reject });

    if (transport) {
      this.serverStatus = "reachable";
      this.#reach("server");
      const options = { log: core.log, credentials: this.#keptRoom.credentials };
      this.#session = code === undefined ? transport.host(options) : transport.join(code, options);
      core.connectivity = () => ({ ice: this.#session!.iceSettings(), link: this.stats().link });
      this.#stopClock = transport.clock.start({
        pulse: () => this.#pulse(),
        suspend: () => this.#suspend(),
      });
    } else {
      this.#found(0);
      this.#review();
    }
  }

  update(now: number): void {
    if (this.#isAdvancing) {
      throw new RopekitError(
        "wrong-state",
        "room.update() cannot be called from a listener or a step.",
      );
    }
    const elapsed = this.#pacer.frame(now);
    this.isListening = true;
    this.#keptRoom.forget();
    this.#advance(elapsed);
  }

  stats(): RoomStats {
    return this.#side?.stats() ?? { link: null, delay: 0, clients: [] };
  }

  close(): void {
    this.#end("aborted", "left", "This player left the room.");
  }

  #pulse(): void {
    const elapsed = this.#isAdvancing ? undefined : this.#pacer.pulse();
    if (elapsed === undefined) return;
    if (this.#pacer.isAbsent) this.#core.controls.release();
    this.#advance(elapsed);
  }

  #advance(milliseconds: number): void {
    if (this.status === "closed") return;
    const core = this.#core;
    core.time += milliseconds / 1000;

    this.#isAdvancing = true;
    try {
      for (let event; !this.#closing && (event = this.#session?.poll());) this.#handle(event);
      this.#promoteIfDue();
      // The game gets a restored room on the very tick that was saved.
      const isPaused = this.#opening && this.#origin === "restored" && this.#side instanceof Host;
      if (!this.#closing && !isPaused) {
        this.#side?.advance(milliseconds * TICK_RATE / 1000, this.#settle);
      }
      core.outbox.expire(core.settings.timeouts.request);
      this.#reviewServer();
      this.#review();
      this.#settle();
    } finally {
      this.#isAdvancing = false;
    }
    this.#closing?.();
  }

  readonly #settle = (): boolean => {
    const { replica } = this.#core;
    this.isListening ||= !this.#opening && replica.unannounced > MAX_HELD_BACK;
    if (this.isListening) replica.flush();
    return !this.#closing;
  };

  #handle(event: SessionEvent): void {
    const side = this.#side;
    if (this.#promotion && event.kind === "link") return void this.#promotion.events.push(event);

    switch (event.kind) {
      case "entered":
        this.#keptRoom.forget();
        this.code = event.code;
        this.#self = event.self;
        this.#host = event.host;
        this.#identity = new Identity(this.#core.settings.transport!.memory, event.code);
        if (event.host === event.self) return this.#found(event.epoch);
        this.#reach("link");
        return this.#becomeClient().redial();

      case "link":
        if (side instanceof Host) return side.accept(event.peer, event.link);
        // Someone has called this peer as the host that it no longer means to be.
        if (event.peer !== this.#host) return event.link.close();
        this.#reach("handshake");
        return side?.accept(event.link);

      case "no-route":
        return side instanceof Client ? side.dialFailed(event.isHostSilent) : undefined;

      case "host-changed":
        this.#host = event.host;
        this.#stageAt = this.#core.time;
        return this.#changeHost(event);

      case "failed":
        // A host plays on with the clients that it has. A client's own link will tell it if all is over.
        if (this.#opening || (side instanceof Client && !side.isPlaying)) {
          this.#end(event.cause, "host-lost", event.message);
        }
    }
  }

  #found(epoch: number): void {
    try {
      this.#furnish();
    } catch (error) {
      return this.#end("aborted", "left", "The room could not be opened.", error);
    }

    const secret = newSecret();
    this.#identity.confirm(secret);
    foundRoom(this.#core, this.#self, secret);
    this.#side = this.#core.side = new Host(this.#core, this.#session, epoch, this.#origin);
  }

  #becomeClient(): Client {
    if (this.#side instanceof Host) {
      this.#side.close("handover");
      stepDown(this.#core);
      this.#core.runHooks("resync", (hook) => hook());
    }
    return this.#side = this.#core.side = new Client(this.#core, this.#session!, this.#identity);
  }

  #changeHost(change: HostChange): void {
    const { time, replica } = this.#core;
    this.#hasHostChanged = !this.#opening;
    for (const event of this.#promotion?.events ?? []) {
      if (event.kind === "link") event.link.close();
    }
    this.#promotion = undefined;

    if (replica.player === null && this.#side instanceof Host) return this.#passOn();

    const client = this.#side instanceof Client ? this.#side : this.#becomeClient();
    if (change.host !== this.#self) return client.follow();
    if (replica.player !== null) {
      this.#promotion = { change, by: time + HANDOVER_WAIT, events: [] };
      return;
    }

    // The room has been round all who could take it, and none of them has the game.
    if (this.#hasDeclined) return this.#end("no-such-room", "host-lost", "The host has left.");
    this.#hasDeclined = true;

    // Its snapshot has not come, so it has no game to host. It joins whoever is next.
    client.redial(Infinity);
    this.#session!.resign();
  }

  #promoteIfDue(): void {
    const promotion = this.#promotion, client = this.#side;
    if (!promotion || !(client instanceof Client)) return;
    if (client.expectsHandover && this.#core.time < promotion.by) return;

    this.#promotion = undefined;
    client.catchUp(this.#settle);
    const { epoch, members } = promotion.change;
    takeOver(this.#core, epoch);
    this.#side = this.#core.side = new Host(this.#core, this.#session, epoch, "inherited", members);
    for (const event of promotion.events) this.#handle(event);
  }

  #reviewServer(): void {
    if (!this.#session || this.#opening) return;
    const status = this.#session.reachesServer() ? "reachable" : "unreachable";
    if (status === this.serverStatus) return;

    this.serverStatus = status;
    this.#core.replica.defer(() => this.#core.emitter.emit("server-status", status));
  }

  /** Brings `status` up to date, and ends what cannot go on. */
  #review(): void {
    const { settings, time, replica, emitter, roster } = this.#core, side = this.#side;
    const isPlaying = side instanceof Host || (side?.isPlaying === true && !this.#promotion);

    if (side instanceof Client && side.ending) {
      const { cause, reason, message } = side.ending;
      const isCutOff = cause === "no-route" && this.serverStatus === "unreachable";
      const because = isCutOff ? " The signalling server is out of reach." : "";
      return this.#end(cause, reason, message + because);
    }

    if (this.#opening) {
      if (settings.signal?.aborted) return this.#end("aborted", "left", "The join was aborted.");
      const progressedAt = Math.max(this.#stageAt, side instanceof Client ? side.progressedAt : 0);
      if (!isPlaying && time - progressedAt >= settings.timeouts.join) {
        const [cause, who] = this.#stage === "server"
          ? ["server-unreachable", "signalling server"] as const
          : ["no-route", "host"] as const;
        return this.#end(
          cause,
          "host-lost",
          `The ${who} did not answer within ${settings.timeouts.join} s.`,
        );
      }
      if (!isPlaying) return;
      this.status = "playing";
      this.#opening.resolve();
      this.#opening = undefined;
    }

    const status = isPlaying ? "playing" : "reconnecting";
    if (status !== this.status) {
      this.status = status;
      replica.defer(() => emitter.emit("status", status));
    }
    if (this.#keptRoom.credentials && !(side instanceof Host && side.isAlone)) {
      this.#keptRoom.forget();
    }
    if (isPlaying && this.#hasHostChanged) {
      this.#hasHostChanged = false;
      replica.defer(() =>
        emitter.emit("host-changed", { host: roster.list().find(({ isHost }) => isHost) ?? null })
      );
    }
  }

  /** The page is about to be frozen or unloaded. If it lives on, it comes back as the same player. */
  #suspend(): void {
    const side = this.#side;
    if (this.status === "closed" || this.#isAdvancing) return;
    this.#identity.setDown();

    if (side instanceof Client) side.leave("away");
    if (side instanceof Host && side.isAlone) this.#keptRoom.keep(this.#session!.credentials());
    if (side instanceof Host && side.succession.hasReadySuccessor) {
      // A host that does not play has nothing to come back as.
      if (this.#core.replica.player === null) return this.#passOn();
      side.handOver(false);
      this.#becomeClient().redial(1);
    }
  }

  #passOn(): void {
    this.#end("no-such-room", "host-lost", "The room has passed to another host.");
  }

  #reach(stage: JoinStage): void {
    if (!this.#opening) return;
    if (stage !== this.#stage) this.#stageAt = this.#core.time;
    this.#stage = stage;
    this.#core.log.guard("onStage", () => this.#core.settings.onStage(stage));
  }

  #end(cause: JoinFailure, reason: CloseReason, message: string, error?: unknown): void {
    if (this.status === "closed" || this.#closing) return;

    this.#closing = () => {
      const core = this.#core, side = this.#side;
      this.#closing = undefined;
      this.status = "closed";

      // Listeners hear the last of the game while there is still a world for them to read.
      if (side instanceof Host && side.succession.hasSuccessor) side.handOver(true);
      else if (side instanceof Host) side.close("host-left");
      else side?.leave("left");
      this.#settle();

      if (!this.#opening && reason !== "replaced") this.#identity.forget();
      if (!this.#opening) this.#keptRoom.forget();
      this.#stopClock?.();
      // A new host may know of no successor, while the server does.
      this.#session?.resign();
      this.#session?.close();
      core.close();

      this.#opening?.reject(error ?? new RopekitError(cause, message));
      core.replica.defer(() => {
        core.emitter.emit("status", "closed");
        core.emitter.emit("closed", { reason, message });
      });
      if (!this.#opening) core.replica.flush();
    };
    if (!this.#isAdvancing) this.#closing();
  }
}
