import { describe } from "./errors.ts";

/** Where warnings and reported errors go. `console` fits. */
export interface Logger {
  /** Something is probably wrong, and the game goes on. */
  warn(message: string): void;
  /** The game's own code threw, and the kit caught it. */
  error(message: string, cause: unknown): void;
}

/** Causes remembered at once. Past this the oldest may be heard again, and memory stays flat. */
const REMEMBERED_CAUSES = 1024;

/** Passes each cause to a logger once, so that a fault in every tick is not a flood. */
export class Log {
  readonly #logger: Logger;
  readonly #heard = new Set<string>();
  #isStrict = false;

  constructor(logger: Logger = console) {
    this.#logger = logger;
  }

  /** Warns, unless this `cause` has been warned of. */
  warn(cause: string, message: string): void {
    if (this.#isNew(cause)) this.#logger.warn(`ropekit: ${message}`);
  }

  /** Reports that `what` threw, unless it has thrown the same before. */
  report(what: string, error: unknown): void {
    if (this.#isStrict) throw error;
    const cause = `${what}: ${error instanceof Error ? error.message : describe(error)}`;
    if (this.#isNew(cause)) this.#logger.error(`ropekit: ${what} threw.`, error);
  }

  /** Runs the game's code. If it throws, that is reported and the result is `undefined`. */
  guard<T>(what: string, run: () => T): T | undefined {
    try {
      return run();
    } catch (error) {
      this.report(what, error);
      return undefined;
    }
  }

  /** @internal Runs code that must stop at its first error, even one that is guarded. */
  strictly(run: () => void): void {
    this.#isStrict = true;
    try {
      run();
    } finally {
      this.#isStrict = false;
    }
  }

  #isNew(cause: string): boolean {
    if (this.#heard.has(cause)) return false;
    if (this.#heard.size >= REMEMBERED_CAUSES) this.#heard.clear();
    this.#heard.add(cause);
    return true;
  }
}
