import type { PlayerId } from "../../common/mod.ts";
import { readChange, writeChange } from "../schema/composites.ts";
import type { Field, Fields } from "../schema/field.ts";
import type { Input, Turn } from "./turn.ts";
import { type BitReader, type BitWriter, widthOf } from "../wire/bits.ts";
import { Malformed } from "../wire/malformed.ts";
import { type FrameInput, InputGroup } from "./controls.ts";
import type { RequestDefinition } from "./request.ts";

export type Args = Readonly<Record<string, unknown>>;

/** A declared request. */
export interface Verb {
  readonly name: string;
  readonly field: Field<Args>;
  /** Its own reasons and the common ones. A result travels as a place in this list. */
  readonly reasons: readonly string[];
  readonly definition: RequestDefinition<Fields, string>;
}

/** A request inside the frame in which it was made. */
export interface Asking {
  readonly verb: Verb;
  readonly serial: number;
  readonly args: Args;
}

/** All that a player did in one tick. */
export interface Frame {
  readonly number: number;
  readonly viewTick: number;
  readonly input: FrameInput;
  requests: readonly Asking[];
}

/** What it takes to write and read frames. */
export interface FrameSchema {
  readonly input: Field<FrameInput>;
  readonly verbs: readonly Verb[];
}

/** The most requests in one frame, and the most bytes of arguments in them. */
export const MAX_REQUESTS_PER_FRAME = 16;
export const MAX_ARGUMENT_BYTES = 512;

export const MAX_SERIAL = 2 ** 31 - 1;

export function turnOf(player: PlayerId, frame: Frame, role: Turn["role"], vetted: boolean): Turn {
  return {
    player,
    role,
    vetted,
    frame: frame.number,
    viewTick: frame.viewTick,
    // A group's values were all accepted or read by its own field.
    read: <T>(input: Input<T>) =>
      input instanceof InputGroup ? frame.input[input.name] as T : input.neutral,
  };
}

/** Writes a frame as its change from the one before. */
export function writeFrame(
  writer: BitWriter,
  schema: FrameSchema,
  frame: Frame,
  previous: Frame,
): void {
  // Most frames see the next tick and ask for nothing, which one bit says.
  const skew = frame.viewTick - previous.viewTick - 1;
  if (writer.flag(skew !== 0 || frame.requests.length > 0)) {
    writer.signed(skew);
    writer.count(frame.requests.length);
    for (const { verb, serial, args } of frame.requests) {
      writer.bits(schema.verbs.indexOf(verb), widthOf(schema.verbs.length));
      writer.count(serial);
      verb.field.write(writer, args, verb.field.initial);
    }
  }
  writeChange(writer, schema.input, frame.input, previous.input);
}

export function readFrame(reader: BitReader, schema: FrameSchema, previous: Frame): Frame {
  let viewTick = previous.viewTick + 1;
  const requests: Asking[] = [];

  if (reader.flag()) {
    viewTick += reader.signed();
    for (let left = reader.count(MAX_REQUESTS_PER_FRAME); left > 0; left--) {
      const verb = schema.verbs[reader.bits(widthOf(schema.verbs.length))];
      if (!verb) throw new Malformed("a request has no known verb");
      requests.push({
        verb,
        serial: reader.count(MAX_SERIAL),
        args: verb.field.read(reader, verb.field.initial),
      });
    }
  }
  const input = readChange(reader, schema.input, previous.input);
  return { number: previous.number + 1, viewTick, input, requests };
}
