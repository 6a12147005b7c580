import { describe, invalid, RopekitError, rule } from "../../common/mod.ts";
import { isButton } from "../schema/button.ts";
import { object } from "../schema/composites.ts";
import type { Field, Fields } from "../schema/field.ts";
import type { Input, InputChange } from "./turn.ts";

type Bag = Readonly<Record<string, unknown>>;

/** Every declared input's value for one frame, by the input's name. */
export type FrameInput = Readonly<Record<string, Bag>>;

/** Presses that may wait for a tick of their own. More than this is not a hand. */
const MAX_WAITING_PRESSES = 4;

const checkButton = rule.boolean();

/** One declared input, and what this player has set it to. */
export class InputGroup<T extends Bag = Bag> implements Input<T> {
  readonly field: Field<Bag>;
  readonly neutral: T;

  readonly #fields: Fields;
  readonly #keep: readonly PropertyKey[];
  #current: Bag;
  /** For each button, the presses that no frame has carried yet. */
  readonly #presses = new Map<string, number>();

  constructor(readonly name: string, fields: Fields, keep: readonly PropertyKey[]) {
    this.#fields = fields;
    this.#keep = keep;
    this.field = object(fields);
    this.#current = this.neutral = this.field.initial as T;
  }

  set(change: InputChange<T>): void {
    if (typeof change !== "object" || change === null) {
      throw invalid(this.name, "an object", change);
    }

    const next = { ...this.#current };
    for (const [key, value] of Object.entries(change)) {
      if (!Object.hasOwn(this.#fields, key)) {
        const known = Object.keys(this.#fields).join(", ");
        throw new RopekitError(
          "invalid-value",
          `${this.name} has no key ${describe(key)}. Its keys are: ${known}.`,
        );
      }
      if (value === undefined) continue;

      const field = this.#fields[key], path = `${this.name}.${key}`;
      next[key] = isButton(field)
        ? (checkButton(value, path) ? "held" : "up")
        : field.accept(value, path);
    }

    for (const key in next) {
      if (!isButton(this.#fields[key]) || next[key] !== "held" || this.#current[key] === "held") {
        continue;
      }
      this.#presses.set(key, Math.min(MAX_WAITING_PRESSES, (this.#presses.get(key) ?? 0) + 1));
    }
    this.#current = next;
  }

  /** What is set now, using up no press. */
  peek(): Bag {
    return this.#current;
  }

  /** The value for the next frame, which uses up one press of each button. */
  take(): Bag {
    let value = this.#current;
    if (this.#presses.size === 0) return value;

    for (const [key, waiting] of this.#presses) {
      value = { ...value, [key]: "pressed" };
      if (waiting > 1) this.#presses.set(key, waiting - 1);
      else this.#presses.delete(key);
    }
    return value;
  }

  /** `value` with the hands off the controls. */
  released(value: Bag): Bag {
    const kept = Object.entries(value).filter(([key]) => this.#keep.includes(key));
    return { ...this.neutral, ...Object.fromEntries(kept) };
  }

  release(): void {
    this.#current = this.released(this.#current);
    this.#presses.clear();
  }
}

const take = (group: InputGroup) => group.take();

/** Every declared input. */
export class Controls {
  readonly groups: InputGroup[] = [];
  #field: Field<FrameInput> | undefined;

  /** The field of a whole frame's input. Read it only once set-up is over. */
  get field(): Field<FrameInput> {
    return this.#field ??= object(this.#each((group) => group.field));
  }

  peek(): FrameInput {
    return this.#each((group) => group.peek());
  }

  take(): FrameInput {
    return this.#each(take);
  }

  released(input: FrameInput): FrameInput {
    return this.#each((group) => group.released(input[group.name]));
  }

  /** Takes this player's hands off the controls, until the game sets them again. */
  release(): void {
    for (const group of this.groups) group.release();
  }

  #each<T>(pick: (group: InputGroup) => T): Record<string, T> {
    const all: Record<string, T> = {};
    for (let index = 0; index < this.groups.length; index++) {
      all[this.groups[index].name] = pick(this.groups[index]);
    }
    return all;
  }
}
