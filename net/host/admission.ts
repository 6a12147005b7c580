import { type PlayerId, RopekitError } from "../../common/mod.ts";
import { Connection } from "../room/connection.ts";
import type { Core } from "../room/core.ts";
import { findMismatch, PROTOCOL_VERSION } from "../room/manifest.ts";
import {
  decodeClientMessage,
  type Hello,
  MAX_FROM_CLIENT,
  type Refusal,
} from "../room/messages.ts";
import { hashSecret, newSecret } from "../room/secret.ts";
import type { Fields, Values } from "../schema/field.ts";
import type { Link, PeerId } from "../transport/transport.ts";

/** Links that may wait at once. It is above a full room, all of which comes back after a migration. */
const MAX_CALLERS = 64;

const PLACE_IS_GONE = refusal("refused", "This player's place in the room is gone.");

/** Someone who has been let in, and is on the roster. */
export interface Arrival {
  readonly player: PlayerId;
  readonly connection: Connection;
  readonly secret: string;
  readonly firstFrame: number;
}

interface Caller {
  readonly peer: PeerId;
  readonly connection: Connection;
  /** In the room's seconds. */
  readonly since: number;
  /** The players who have come in meanwhile, on links that opened after this one. */
  readonly overtakenBy: Set<PlayerId>;
  /** Set while a newcomer waits for the game's `admit`. */
  newcomer?: { hello: Hello; profile: Values<Fields>; answer?: boolean | string };
}

/** On the host: takes each new link from its hello to a place on the roster, or to a refusal. */
export class Admission {
  readonly #core: Core;
  readonly #callers = new Set<Caller>();

  constructor(core: Core) {
    this.#core = core;
  }

  get hasCallers(): boolean {
    return this.#callers.size > 0;
  }

  knock(peer: PeerId, link: Link): void {
    for (const caller of this.#callers) if (caller.peer === peer) this.#hangUp(caller);
    if (this.#callers.size >= MAX_CALLERS) this.#hangUp(this.#callers.values().next().value!);
    this.#callers.add({
      peer,
      connection: new Connection(link, MAX_FROM_CLIENT),
      since: this.#core.time,
      overtakenBy: new Set(),
    });
  }

  /** Reads what the callers have sent, and hands on those who may come in. */
  attend(enter: (arrival: Arrival) => void): void {
    for (const caller of this.#callers) {
      const { connection } = caller;
      // Nothing is due from one who waits for its answer: it has given up, or breaks the protocol.
      if (caller.newcomer && (connection.link.closed || connection.link.receive("reliable"))) {
        this.#hangUp(caller);
        continue;
      }

      // The roster may have come from an earlier host, so a write to it can fail.
      const outcome = this.#core.log.guard(
        "Letting a player in",
        () => caller.newcomer ? this.#admit(caller) : this.#hear(caller),
      );

      if (outcome) {
        this.#callers.delete(caller);
        if ("cause" in outcome) connection.closeWith(outcome);
        else enter(outcome);
      } else if (
        connection.link.closed || connection.malformed > 0 ||
        this.#core.time - caller.since > this.#core.settings.timeouts.join
      ) {
        this.#hangUp(caller);
      }
    }
  }

  close(): void {
    for (const caller of this.#callers) this.#hangUp(caller);
  }

  #hangUp(caller: Caller): void {
    this.#callers.delete(caller);
    caller.connection.link.close();
  }

  #hear(caller: Caller): Arrival | Refusal | undefined {
    let outcome: Arrival | Refusal | undefined;
    caller.connection.receiveMessages((bytes) => {
      const message = decodeClientMessage(bytes);
      if (message.kind === "hello") outcome = this.#greet(caller, message);
      if (message.kind === "foreign") {
        const versions =
          `version ${PROTOCOL_VERSION} of ropekit's protocol, and this is version ${message.protocol}`;
        outcome = refusal("version-mismatch", `The host speaks ${versions}.`);
      }
      return false;
    });
    return outcome;
  }

  #greet(caller: Caller, hello: Hello): Arrival | Refusal | undefined {
    const { manifest, roster, settings, log } = this.#core;
    const mismatch = findMismatch(manifest, hello.manifest);
    if (mismatch) return refusal("version-mismatch", mismatch);

    const known = this.#recognise(caller.peer, hello);
    if (known !== undefined) {
      // This is from a page that has since reloaded. If that page lives on, it dials again.
      if (caller.overtakenBy.has(known)) return void this.#hangUp(caller);

      const { status, returns } = roster.rows.get(known)!;
      const isReturn = status === "lost" || hello.claim !== "resume";
      roster.rows.update(known, {
        peer: caller.peer,
        status: "connected",
        returns: returns + (isReturn ? 1 : 0),
      });
      return this.#arrival(caller, known, hello, hello.secret ?? newSecret());
    }

    const shut = this.#whyShut(hello);
    if (shut) return shut;

    try {
      caller.newcomer = { hello, profile: roster.profileField.accept(hello.profile, "profile") };
    } catch (error) {
      if (error instanceof RopekitError) return refusal("refused", error.message);
      throw error;
    }

    const { newcomer } = caller;
    const decide = (answer: unknown) =>
      newcomer.answer = typeof answer === "string" ? answer : answer === true;
    const answer = log.guard("admit", () => settings.admit(newcomer.profile));
    if (answer instanceof Promise) {
      answer.then(decide, (error) => {
        log.report("admit", error);
        decide(false);
      });
    } else {
      decide(answer);
    }
    return this.#admit(caller);
  }

  /** The player that this caller already is: by its session, or after a reload by its secret. */
  #recognise(peer: PeerId, { secret, claim }: Hello): PlayerId | undefined {
    const { roster, replica } = this.#core;
    const hash = secret === null ? undefined : hashSecret(secret);

    for (const [id, row] of roster.rows) {
      if (id === replica.player) continue;
      if (row.peer === peer) return id;
      // A duplicated tab has the secret too. While the first tab plays on, it is someone new.
      const mayClaim = claim !== "copy" || row.status !== "connected";
      if (mayClaim && hash !== undefined && roster.secrets.get(id)?.hash === hash) return id;
    }
  }

  #admit(caller: Caller): Arrival | Refusal | undefined {
    const { hello, profile, answer } = caller.newcomer!;
    if (answer === undefined) return undefined;
    if (answer !== true) {
      return refusal("refused", answer || "The host did not let this player in.");
    }

    // The room may have filled while the game made up its mind.
    const shut = this.#whyShut(hello);
    if (shut) return shut;

    const row = {
      peer: caller.peer,
      profile,
      status: "connected",
      isHost: false,
      returns: 0,
    } as const;
    const core = this.#core, { roster } = core;
    // Where it resumes, the host before this one let it in, and its page already plays under that id.
    const resumed = hello.claim === "resume" ? hello.player as PlayerId : undefined;
    const isSkipped = resumed !== undefined && roster.skippedIds.has(resumed);
    const id = isSkipped ? resumed : core.reclaim(profile);
    // A saved player's id is no secret, so only the game's word gives one away.
    if (resumed !== undefined && id !== resumed) return PLACE_IS_GONE;

    return this.#arrival(caller, roster.enrol(row, id), hello, newSecret());
  }

  /** Why someone who is not on the roster cannot come in. */
  #whyShut({ claim, player }: Hello): Refusal | undefined {
    const { rows, waitingRows, skippedIds, houseRules: { locked, maxPlayers } } = this.#core.roster;
    const isVacant = player !== undefined &&
      (skippedIds.has(player) || waitingRows.has(player as PlayerId));
    if (claim === "resume" && !isVacant) return PLACE_IS_GONE;
    if (locked) return refusal("refused", "The host has locked the room.");
    if (rows.size >= maxPlayers) {
      return refusal("room-full", `The room is full: its limit is ${maxPlayers}.`);
    }
  }

  #arrival(caller: Caller, player: PlayerId, hello: Hello, secret: string): Arrival {
    for (const earlier of this.#callers) {
      if (earlier === caller) break;
      earlier.overtakenBy.add(player);
    }
    this.#core.roster.secrets.set(player, { hash: hashSecret(secret) });
    return { player, connection: caller.connection, secret, firstFrame: hello.frame };
  }
}

function refusal(cause: Refusal["cause"], message: string): Refusal {
  return { kind: "refusal", cause, message: message.slice(0, 1000) };
}
