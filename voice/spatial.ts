// Plays each player's voice from where their pawn is.

import type { Pawns } from "../bridge/mod.ts";
import {
  clamp,
  invalid,
  type PlayerId,
  type Quat,
  quat,
  readOptions,
  rule,
  vec,
  type Vec3,
} from "../common/mod.ts";
import type { BareRoom } from "../net/mod.ts";
import type { Voice } from "./api.ts";
import { keepRunning } from "./autoplay.ts";

/** Milliseconds between placings. A timer, unlike a frame, also comes in a hidden tab. */
const INTERVAL = 33;

/** The time constant with which a voice follows its pawn, in seconds. A jump would click. */
const SMOOTHING = 0.03;

const FORWARD: Vec3 = { x: 0, y: 0, z: -1 };

/** What `spatialVoice` needs of a room. */
export interface VoiceRoom extends Pick<BareRoom, "player" | "status"> {
  /** From `voice()`. */
  readonly voice: Voice;
  /** From `pawns()`, if the game has them. */
  readonly pawns?: Pick<Pawns, "of" | "view">;
}

/** The settings of {@link spatialVoice}. */
export interface SpatialVoiceOptions {
  /** Metres within which a voice is at full volume. 0.1 to 1,000; default 2. */
  near?: number;
  /** Metres at which it has faded to nothing. Above `near`, and up to 100,000; default 30. */
  far?: number;
  /** Where this player hears from, facing -Z as a camera does. Default: the eye of its pawn. */
  listener?(): { position: Vec3; rotation: Quat } | undefined;
  /** Where a player speaks from. `undefined` is full volume. Default: the eye of their pawn. */
  position?(player: PlayerId): Vec3 | undefined;
  /** The game's own context, whose listener this then moves. Default: one is made. */
  context?: AudioContext;
}

/** Voices that are being played. */
export interface SpatialVoice {
  /** Its `state` is `suspended` while the browser waits for a click or a key. */
  readonly context: AudioContext;
  /** All the voices, mixed, and connected to the loudspeakers. Its `gain` is their volume. */
  readonly output: GainNode;
  /** Stops playing. Closing the room does it too. It is safe to call twice. */
  close(): void;
}

/** The nodes that one stream passes through. */
interface Speaker {
  readonly source: MediaStreamAudioSourceNode;
  readonly fader: GainNode;
  readonly panner: PannerNode;
}

/**
 * Plays every other player's voice from their pawn, through Web Audio, until it or the room is
 * closed. It keeps up by itself with who is in and where they are. It needs a browser.
 */
export function spatialVoice(room: VoiceRoom, options?: SpatialVoiceOptions): SpatialVoice {
  rule.instance<Voice>("there: list voice() in the features", ["stream"])(
    room?.voice,
    "room.voice",
  );
  const settings = readSettings(room, options);

  const context = settings.context ?? new AudioContext(), output = new GainNode(context);
  const speakers = new Map<MediaStream, Speaker>(), closed = new AbortController();
  output.connect(context.destination);
  keepRunning(context, closed.signal);

  function connect(stream: MediaStream): Speaker {
    const source = context.createMediaStreamSource(stream);
    const fader = new GainNode(context, { gain: 0 });
    // The panner gives the direction alone: its inverse law never reaches silence.
    const panner = new PannerNode(context, { panningModel: "HRTF", rolloffFactor: 0 });
    source.connect(fader).connect(panner).connect(output);
    speakers.set(stream, { source, fader, panner });
    return speakers.get(stream)!;
  }

  function keepOnly(streams: ReadonlyMap<MediaStream, unknown>): void {
    for (const [stream, { source, panner }] of speakers) {
      if (streams.has(stream)) continue;
      source.disconnect();
      panner.disconnect();
      speakers.delete(stream);
    }
  }

  function place(): void {
    if (room.status === "closed") return close();

    const streams = new Map<MediaStream, PlayerId>();
    for (const { id } of room.voice.list()) {
      const stream = room.voice.stream(id);
      if (stream) streams.set(stream, id);
    }
    keepOnly(streams);

    const listener = settings.listener();
    const ear = listener?.position ?? vec.ZERO, rotation = listener?.rotation ?? quat.IDENTITY;
    const ahead = quat.rotate(rotation, FORWARD), up = quat.rotate(rotation, vec.UP);
    // Firefox's listener has no parameters to glide.
    context.listener.setPosition(ear.x, ear.y, ear.z);
    context.listener.setOrientation(ahead.x, ahead.y, ahead.z, up.x, up.y, up.z);

    for (const [stream, player] of streams) {
      const { fader, panner } = speakers.get(stream) ?? connect(stream);
      const mouth = listener && settings.position(player);
      const { x, y, z } = mouth ?? vec.add(ear, ahead);

      // The listener jumps, so the panner must too, or the direction between them would swing.
      panner.setPosition(x, y, z);
      const gain = mouth ? loudness(vec.distance(ear, mouth), settings) : 1;
      // A suspended context's time stands still, and what is scheduled would pile up.
      if (context.state === "running") {
        fader.gain.setTargetAtTime(gain, context.currentTime, SMOOTHING);
      }
    }
  }

  function close(): void {
    if (closed.signal.aborted) return;
    closed.abort();
    clearInterval(timer);
    keepOnly(new Map());
    output.disconnect();
    if (!settings.context) void context.close();
  }

  const timer = setInterval(place, INTERVAL);
  return { context, output, close };
}

/** The inverse-distance law, lowered and stretched to run from 1 at `near` to 0 at `far`. */
function loudness(distance: number, { near, far }: { near: number; far: number }): number {
  return clamp((near / distance - near / far) / (1 - near / far), 0, 1);
}

function readSettings({ pawns, player: self }: VoiceRoom, options: unknown) {
  function viewOf(player: PlayerId | null) {
    const pawn = player === null ? null : pawns?.of(player) ?? null;
    return pawn === null ? undefined : pawns?.view(pawn);
  }

  const settings = readOptions("spatialVoice()", {
    near: rule.number({ min: 0.1, max: 1000, unit: "m", default: 2 }),
    far: rule.number({ min: 0.1, max: 100_000, unit: "m", default: 30 }),
    listener: rule.callback<Required<SpatialVoiceOptions>["listener"]>(() => {
      const view = viewOf(self);
      return view && { position: view.eye, rotation: quat.fromLook(view.yaw, view.pitch) };
    }),
    position: rule.callback<Required<SpatialVoiceOptions>["position"]>((id) => viewOf(id)?.eye),
    context: rule.optional(
      rule.instance<AudioContext>("an AudioContext", ["createMediaStreamSource"]),
    ),
  }, options);

  const { near, far } = settings;
  if (far <= near) throw invalid("spatialVoice().far", `above near, which is ${near} m`, far);
  return settings;
}
