/** Why a room could not be hosted or joined. */
export type JoinFailure =
  | "server-unreachable"
  | "no-such-room"
  | "room-full"
  | "refused"
  | "version-mismatch"
  | "no-route"
  | "aborted";

/** Why a save was refused. */
export type BadSaveReason =
  | "too-large"
  | "not-a-save"
  | "cut-short"
  | "altered"
  | "other-game"
  | "newer-version"
  /** It is whole, and holds something that this version of the game has no place for. */
  | "incompatible";

/** The stable name of what went wrong. Messages may be reworded; codes are not. */
export type ErrorCode =
  | JoinFailure
  /** An option or argument is unknown, of the wrong type, or out of range. */
  | "invalid-value"
  /** The id names something that was removed, or never existed. */
  | "stale-id"
  /** Only the host may make this call. */
  | "host-only"
  /** A stated limit on count or size is reached. */
  | "limit"
  /** The call is not allowed now, such as after `close()` or outside set-up. */
  | "wrong-state"
  /** `hostRoom` cannot open what it was given as `restore`. The error's `reason` says why. */
  | "bad-save"
  /** Something that the kit needs, such as a wasm file, could not be loaded. */
  | "unavailable";

/** The one error that the kit throws. */
export class RopekitError extends Error {
  /** Always `"RopekitError"`. */
  override readonly name = "RopekitError";
  /** What went wrong, for code to branch on. */
  readonly code: ErrorCode;
  /** With the code `bad-save`: what is wrong with the save. */
  declare readonly reason?: BadSaveReason;

  /** The message should name the cause and say what to do. */
  constructor(
    code: ErrorCode,
    message: string,
    options?: ErrorOptions & { reason?: BadSaveReason },
  ) {
    super(message, options);
    this.code = code;
    if (options?.reason) this.reason = options.reason;
  }
}

/** A short, single-line rendering of any value, safe to put in a message or a log. */
export function describe(value: unknown): string {
  if (typeof value === "string") {
    return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
  }
  if (typeof value === "function") return "a function";
  if (Array.isArray(value)) return `a list of ${value.length}`;
  if (typeof value === "object" && value !== null) return "an object";
  return String(value);
}
