// Voice as a game sees it.

import type { Listenable, PlayerId } from "../common/mod.ts";

/** The settings of `voice()`. All peers must agree on them. */
export interface VoiceOptions {
  /** How many players may be in the voice chat at once, listeners included. 2 to 16; default 8. */
  maxPlayers?: number;
}

/** What `room.voice.join()` takes. */
export interface JoinVoiceOptions {
  /**
   * True asks for the microphone, and false only listens. A stream of the game's own, such as one
   * from a chosen device, is sent in its place and is never stopped. Default true.
   */
  microphone?: boolean | MediaStream;
}

/** This player's part in the voice chat. */
export type VoiceState =
  /** Hears the others, and has a microphone, which may be muted. */
  | { readonly status: "on"; readonly reason: null }
  /** Hears the others, and has no microphone. `asking` lasts until the player answers the prompt. */
  | {
    readonly status: "listening";
    readonly reason: "asking" | "denied" | "no-microphone" | "listen-only";
  }
  /** Not in yet. The player gets in, with no further call, once the reason has passed. */
  | { readonly status: "waiting"; readonly reason: "joining" | "full" | "relay" }
  /** Not in. `relay` is a transport with `relay: "always"`. */
  | { readonly status: "off"; readonly reason: "not-joined" | "unsupported" | "relay" | "solo" };

/** One player in the voice chat, as they were when this was read. */
export interface VoicePlayer {
  /** Who it is. */
  readonly id: PlayerId;
  /** The connection to them. It is `null` for this player, and while this player is not in. */
  readonly link: "connecting" | "connected" | "no-route" | null;
  /** Whether they are muted, or have no microphone. A push-to-talk key that is up does not count. */
  readonly muted: boolean;
  /** Whether they are sending sound that is loud enough to be speech. */
  readonly speaking: boolean;
  /** Whether this player has chosen not to hear them. */
  readonly ignored: boolean;
}

/** What `room.voice` announces. */
export interface VoiceEvents {
  /** This player's `state` changed. */
  state: VoiceState;
  /** A player came in, went out, or changed in any way. `info` is what `get` gives. */
  changed: { readonly player: PlayerId; readonly info: VoicePlayer | undefined };
  /** A player began or ceased to speak. */
  speaking: { readonly player: PlayerId; readonly speaking: boolean };
  /** A player's stream came, was replaced, or went. */
  stream: { readonly player: PlayerId; readonly stream: MediaStream | undefined };
}

/** `room.voice`. */
export interface Voice extends Listenable<VoiceEvents> {
  /** This player's part in it. It is the same object until it changes. */
  readonly state: VoiceState;
  /** Whether this player has muted the microphone. */
  readonly muted: boolean;
  /** Whether the microphone sends only during `talk(true)`. */
  readonly pushToTalk: boolean;

  /**
   * Joins the voice chat, whose other players then learn this one's address. It resolves with the
   * first state that is neither `joining` nor `asking`, and never rejects. Call it again to change
   * the microphone, or to ask for it again.
   */
  join(options?: JoinVoiceOptions): Promise<VoiceState>;
  /** Leaves the voice chat, and frees the microphone. The game goes on. */
  leave(): void;
  /** Stops sending at once, or starts again. It may be called before `join`. */
  mute(muted?: boolean): void;
  /** Turns push to talk on or off. */
  setPushToTalk(enabled: boolean): void;
  /** Says whether the push-to-talk key is down. It is let go when the window loses the focus. */
  talk(pressed: boolean): void;
  /** Silences a player's stream for this player alone, or restores it. It outlasts their reloads. */
  ignore(player: PlayerId, ignored?: boolean): void;

  /** Everyone in the voice chat. Every peer knows, also one that is not in it. */
  list(): VoicePlayer[];
  /** A player, or `undefined` if they are not in the voice chat. */
  get(player: PlayerId): VoicePlayer | undefined;
  /** Another player's sound, while there is a connection. Nothing plays it until the game does. */
  stream(player: PlayerId): MediaStream | undefined;
}
