import type { Listenable, PlayerId, Unsubscribe } from "../../common/mod.ts";
import type { Fields, Values } from "../schema/field.ts";
import type { Turn } from "./turn.ts";

/** The reasons for which any request may be refused. */
export type CommonReason = "throttled" | "malformed" | "owner-lost" | "timeout" | "denied";

export const COMMON_REASONS: readonly CommonReason[] = [
  "throttled",
  "malformed",
  "owner-lost",
  "timeout",
  "denied",
];

/** How a request came out. */
export type Result<Reason extends string = string> =
  & { readonly serial: number; readonly verb: string }
  & (
    | { readonly accepted: true; readonly reason?: undefined }
    | { readonly accepted: false; readonly reason: Reason | CommonReason }
  );

/** A request that has been made. */
export interface Ticket<Reason extends string = string> {
  /** Counts this player's requests. */
  readonly serial: number;
  /** Settles once, in a later `update`. It never rejects. */
  readonly result: Promise<Result<Reason>>;
  /** Takes the request back if it has not left yet, and says whether it did. It ends `denied`. */
  retract(): boolean;
}

/** How a request is declared. */
export interface RequestDefinition<S extends Fields, Reason extends string> {
  /** What travels with it: at most 512 bytes. */
  args: S;
  /** Every reason that `check` may give. */
  reasons?: readonly Reason[];
  /** Marks a way of letting go, which is not throttled while `check` passes. */
  lettingGo?: boolean;
  /** Why not, if not. It runs on the player's machine and again on the host, and changes nothing. */
  check?(turn: Turn, args: Values<S>): NoInfer<Reason> | undefined;
  /** What the player's own machine shows ahead of the answer. It runs again in each replay. */
  predict?(turn: Turn, args: Values<S>): void;
  /** What it does, on the host. */
  effect(turn: Turn, args: Values<S>): void;
}

/** A declared request. */
export interface Request<Args, Reason extends string> {
  /** Makes the request, as part of this player's next input frame. */
  send(args: Args): Ticket<Reason>;
  /** Why this machine would refuse it now, or `undefined`. Nothing is sent. */
  check(args: Args): Reason | CommonReason | undefined;
}

/** A request that has no result yet. */
export interface PendingRequest {
  /** As on its ticket. */
  readonly serial: number;
  /** What is asked for. */
  readonly verb: string;
  /** What was passed. It is empty for a `malformed` request. */
  readonly args: Readonly<Record<string, unknown>>;
}

/** What decided a pending request. */
export type RequestEnding =
  | "host-resolved"
  | "local-resolved"
  | "retracted"
  | "owner-lost"
  | "timeout";

/** What `room.requests` announces. */
export interface RequestEvents {
  /** A request became pending. */
  started: PendingRequest;
  /** It stopped being pending. Its result follows. */
  ended: PendingRequest & { readonly why: RequestEnding };
  /** Each request's one result. */
  result: Result;
  /** The host did accept a request that had been reported as `timeout`. */
  "accepted-late": { readonly serial: number; readonly verb: string };
}

/** A game's say on the host. Returning true refuses the request as `denied`. */
export type Veto = (request: PendingRequest & { readonly player: PlayerId }) => boolean;

/** This player's requests, of every verb. */
export interface Requests extends Listenable<RequestEvents> {
  /** Those that have no result yet, oldest first. */
  pending(): PendingRequest[];
  /** Results so far, by verb and then by `accepted` or reason. */
  counts(): Record<string, Record<string, number>>;
  /** Adds a veto. It runs only while this peer hosts, so add it on every peer. */
  veto(refuses: Veto): Unsubscribe;
}
