import { Emitter, type PlayerId, RopekitError, rule, type Unsubscribe } from "../../common/mod.ts";
import type { Turn } from "./turn.ts";
import type { Replica } from "../state/replica.ts";
import { BitWriter } from "../wire/bits.ts";
import { TokenBucket } from "./token_bucket.ts";
import {
  type Args,
  type Asking,
  MAX_ARGUMENT_BYTES,
  MAX_REQUESTS_PER_FRAME,
  type Verb,
} from "./frame.ts";
import type {
  PendingRequest,
  RequestEnding,
  RequestEvents,
  Requests,
  Result,
  Ticket,
  Veto,
} from "./request.ts";

/** Timed-out requests that are still listened for, in case the host accepted them after all. */
const REMEMBERED_TIMEOUTS = 64;

interface Pending extends Asking {
  readonly bytes: number;
  /** In the room's seconds. */
  readonly madeAt: number;
  readonly resolve: (result: Result) => void;
  /** Why it can never be sent, if that was plain at the call. */
  readonly flaw: string | undefined;
  isSent: boolean;
}

/** What the host said to one request: 0 for accepted, else 1 plus its reason's place in the verb's list. */
export interface Verdict {
  readonly serial: number;
  readonly outcome: number;
}

/** This player's requests, from the call to the one result. */
export class Outbox implements Requests {
  readonly vetoes = new Set<Veto>();
  readonly on: Requests["on"];

  readonly #replica: Replica;
  readonly #emitter: Emitter<RequestEvents>;
  readonly #now: () => number;
  readonly #throttle: TokenBucket;
  readonly #pending = new Map<number, Pending>();
  readonly #timedOut = new Map<number, Verb>();
  readonly #counts: Record<string, Record<string, number>> = {};
  #lastSerial = 0;

  /** `now` gives the room's time in seconds. */
  constructor(replica: Replica, perSecond: number, now: () => number) {
    this.#replica = replica;
    this.#now = now;
    this.#throttle = new TokenBucket(perSecond, perSecond);
    this.#emitter = new Emitter(replica.log, ["started", "ended", "result", "accepted-late"]);
    this.on = this.#emitter.on;
  }

  pending(): PendingRequest[] {
    return [...this.#pending.values()].map(summary);
  }

  counts(): Record<string, Record<string, number>> {
    return structuredClone(this.#counts);
  }

  veto(refuses: Veto): Unsubscribe {
    this.vetoes.add(rule.callback<Veto>()(refuses, "requests.veto(refuses)"));
    return () => void this.vetoes.delete(refuses);
  }

  /** Checks and copies a request's arguments. If they are malformed it warns, and gives nothing. */
  accept(verb: Verb, given: unknown): { args: Args; bytes: number } | undefined {
    try {
      const args = verb.field.accept(given, verb.name), writer = new BitWriter();
      verb.field.write(writer, args, verb.field.initial);
      const bytes = Math.ceil(writer.length / 8);
      if (bytes <= MAX_ARGUMENT_BYTES) return { args, bytes };
      throw new RopekitError("limit", `Its arguments take over ${MAX_ARGUMENT_BYTES} bytes.`);
    } catch (error) {
      const problem = error instanceof Error ? error.message : "";
      this.#replica.log.warn(
        `malformed ${verb.name}`,
        `A "${verb.name}" request is malformed. ${problem}`,
      );
    }
  }

  send(verb: Verb, given: unknown): Ticket {
    const serial = ++this.#lastSerial;
    // A closed room has no later update, and no more events.
    if (this.#replica.isClosed) {
      const refusal: Result = { serial, verb: verb.name, accepted: false, reason: "owner-lost" };
      return { serial, result: Promise.resolve(refusal), retract: () => false };
    }

    const accepted = this.accept(verb, given);
    let resolve!: Pending["resolve"];
    const result = new Promise<Result>((settle) => resolve = settle);

    const request: Pending = {
      verb,
      serial,
      args: {},
      bytes: 0,
      ...accepted,
      madeAt: this.#now(),
      resolve,
      flaw: accepted ? this.#refusalWithoutPlayer(verb) : "malformed",
      isSent: false,
    };
    this.#pending.set(serial, request);
    this.#replica.defer(() => this.#emitter.emit("started", summary(request)));

    const retract = () => {
      const isWaiting = this.#pending.has(serial) && !request.isSent;
      if (isWaiting) this.#end(request, "retracted", "denied");
      return isWaiting;
    };
    return { serial, result, retract };
  }

  /** Why a request would be refused here if it were made now. `turnFor` makes the frame to try it in. */
  check(verb: Verb, given: unknown, turnFor: (player: PlayerId) => Turn): string | undefined {
    const { isClosed, player } = this.#replica;
    if (isClosed) return "owner-lost";

    const accepted = this.accept(verb, given);
    if (!accepted) return "malformed";
    if (player === null) return this.#refusalWithoutPlayer(verb);

    const isThrottled = !verb.definition.lettingGo && !this.#throttle.has(this.#now());
    return checkRequest(this.#replica, verb, turnFor(player), accepted.args) ??
      (isThrottled ? "throttled" : undefined);
  }

  /**
   * Lets waiting requests into a frame, in order. Each is checked as the one before has left things,
   * and either refused here or passed to `run`.
   */
  fill(turn: Turn, run: (request: Asking) => void): Asking[] {
    const taken: Asking[] = [];
    let room = MAX_ARGUMENT_BYTES;

    for (const request of this.#pending.values()) {
      if (request.isSent) continue;
      if (request.bytes > room || taken.length === MAX_REQUESTS_PER_FRAME) break;

      const { verb, args } = request;
      const reason = request.flaw ?? checkRequest(this.#replica, verb, turn, args) ??
        (verb.definition.lettingGo || this.#throttle.take(this.#now()) ? undefined : "throttled");
      if (reason) {
        this.#end(request, "local-resolved", reason);
        continue;
      }

      request.isSent = true;
      room -= request.bytes;
      taken.push(request);
      run(request);
    }
    return taken;
  }

  get hasPending(): boolean {
    return this.#pending.size > 0;
  }

  /** Whether a request still waits for its result. */
  isPending(serial: number): boolean {
    return this.#pending.has(serial);
  }

  resolve({ serial, outcome }: Verdict): void {
    const request = this.#pending.get(serial), late = this.#timedOut.get(serial);
    if (request?.isSent) {
      const reason = outcome === 0 ? undefined : request.verb.reasons[outcome - 1] ?? "denied";
      this.#end(request, "host-resolved", reason);
    } else if (late && this.#timedOut.delete(serial) && outcome === 0) {
      this.#replica.defer(() => this.#emitter.emit("accepted-late", { serial, verb: late.name }));
    }
  }

  /** On a new link or as a new host: takes the verdicts that were missed, and asks the rest again. */
  resume(verdicts: readonly Verdict[]): void {
    for (const verdict of verdicts.toSorted((a, b) => a.serial - b.serial)) this.resolve(verdict);

    const lastJudged = Math.max(0, ...verdicts.map(({ serial }) => serial));
    this.#lastSerial = Math.max(this.#lastSerial, lastJudged);
    for (const request of this.#pending.values()) request.isSent &&= request.serial <= lastJudged;
  }

  /**
   * Ends the requests that have waited `timeout` seconds, and those with a flaw. A flaw waits for
   * this, so that a listener which asks again at each refusal runs once an update, and not for ever.
   */
  expire(timeout: number): void {
    if (!this.hasPending) return;
    for (const request of this.#pending.values()) {
      if (request.flaw) this.#end(request, "local-resolved", request.flaw);
      if (request.flaw || this.#now() - request.madeAt < timeout) continue;

      this.#end(request, "timeout", "timeout");
      this.#timedOut.set(request.serial, request.verb);
      if (this.#timedOut.size > REMEMBERED_TIMEOUTS) {
        this.#timedOut.delete(this.#timedOut.keys().next().value!);
      }
    }
  }

  close(): void {
    for (const request of this.#pending.values()) this.#end(request, "owner-lost", "owner-lost");
  }

  /** A host that does not play has no frames to carry a request, and no pawn. */
  #refusalWithoutPlayer({ reasons }: Verb): string | undefined {
    if (this.#replica.player !== null) return undefined;
    return reasons.includes("no-pawn") ? "no-pawn" : "owner-lost";
  }

  #end(request: Pending, why: RequestEnding, reason: string | undefined): void {
    const { serial, verb: { name: verb } } = request;
    this.#pending.delete(serial);

    const counts = this.#counts[verb] ??= {}, outcome = reason ?? "accepted";
    counts[outcome] = (counts[outcome] ?? 0) + 1;

    const result: Result = reason
      ? { serial, verb, accepted: false, reason }
      : { serial, verb, accepted: true };
    this.#replica.defer(() => {
      this.#emitter.emit("ended", { ...summary(request), why });
      this.#emitter.emit("result", result);
      request.resolve(result);
    });
  }
}

/** Runs a verb's check. One that throws, or gives a reason that it did not declare, denies. */
export function checkRequest(
  { log }: Replica,
  verb: Verb,
  turn: Turn,
  args: Args,
): string | undefined {
  try {
    const reason = verb.definition.check?.(turn, args);
    if (reason === undefined || verb.reasons.includes(reason)) return reason;
    log.warn(
      `reason ${verb.name}`,
      `The check of "${verb.name}" gave "${reason}", which is not in its reasons.`,
    );
  } catch (error) {
    log.report(`The check of "${verb.name}"`, error);
  }
  return "denied";
}

function summary({ serial, verb, args }: Asking): PendingRequest {
  return { serial, verb: verb.name, args };
}
