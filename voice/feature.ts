import { invalid, type PlayerId, readOptions, rule } from "../common/mod.ts";
import { defineFeature, type Feature, type Net } from "../net/mod.ts";
import { Announcer } from "./announcer.ts";
import type { Voice, VoiceOptions } from "./api.ts";
import { serveVoice } from "./host.ts";
import { Mesh } from "./mesh.ts";
import { Participant } from "./participant.ts";
import { declareShared, type Shared } from "./seats.ts";

/**
 * Voice chat, as `room.voice`. Every peer lists it, a bot or a dedicated host too. It opens nothing
 * until a player calls `room.voice.join()`.
 */
export function voice(options?: VoiceOptions): Feature<"voice", Voice> {
  const settings = readOptions("voice()", {
    maxPlayers: rule.number({ min: 2, max: 16, integer: true, default: 8 }),
  }, options);

  return defineFeature({
    name: "voice",
    version: 1,
    settings,
    setup(net) {
      const shared = declareShared(net, settings.maxPlayers);
      serveVoice(net, shared);
      return takePart(net, shared);
    },
  });
}

function takePart(net: Net, shared: Shared): Voice {
  const self = new Participant(net, shared), { controls } = self, { seats } = shared;
  const mesh = new Mesh(net, shared), announcer = new Announcer(net);
  const ignored = new Set<PlayerId>(), closed = new AbortController();
  const seated = () => closed.signal.aborted ? [] : [...seats.ids()];

  /** It runs on each tick, and after each call, so that a mute or a leave waits for none. */
  function update(): void {
    self.update();
    mesh.update(self.seat, self.track);
    for (const [player, { stream }] of mesh.calls) {
      for (const track of stream?.getAudioTracks() ?? []) track.enabled = !ignored.has(player);
    }
    announcer.review(self.state, api, seated());
  }

  function setControl(name: keyof typeof controls, value: boolean, key: string): void {
    controls[name] = rule.boolean()(value, key);
    update();
  }

  // The release of a key goes to whichever window has the focus by then.
  const letGo = () => api.talk(false);

  const api: Voice = {
    on: announcer.on,
    get state() {
      return announcer.state;
    },
    get muted() {
      return controls.muted;
    },
    get pushToTalk() {
      return controls.pushToTalk;
    },

    join(options) {
      const { microphone } = readOptions("voice.join()", { microphone: soundSource }, options);
      const outcome = announcer.outcome();
      if (!closed.signal.aborted) self.join(microphone);
      update();
      return outcome;
    },
    leave() {
      self.leave();
      update();
    },
    mute: (muted = true) => setControl("muted", muted, "voice.mute(muted)"),
    setPushToTalk: (enabled) => setControl("pushToTalk", enabled, "voice.setPushToTalk(enabled)"),
    talk(pressed) {
      setControl("pressed", pressed, "voice.talk(pressed)");
      if (pressed) globalThis.addEventListener?.("blur", letGo, { signal: closed.signal });
    },
    ignore(player, isIgnored = true) {
      rule.id()(player, "voice.ignore(player)");
      if (rule.boolean()(isIgnored, "voice.ignore(ignored)")) ignored.add(player);
      else ignored.delete(player);
      update();
    },

    list: () => seated().flatMap((player) => api.get(player) ?? []),
    get(id) {
      const seat = seats.get(id), isOwn = id === net.player;
      if (!seat || closed.signal.aborted || (isOwn && self.seat === undefined)) return undefined;
      return {
        id,
        link: mesh.calls.get(id)?.link ?? null,
        // A player's own light does not wait for the host.
        muted: isOwn ? self.isMuted : seat.muted,
        speaking: isOwn ? self.speaking : seat.speaking,
        ignored: ignored.has(id),
      };
    },
    stream: (player) => mesh.calls.get(player)?.stream,
  };

  net.step("finish", { host: update, client: update });
  net.hook("close", () => {
    closed.abort();
    api.leave();
  });
  return api;
}

function soundSource(value: unknown = true, key: string): boolean | MediaStream {
  if (typeof value === "boolean") return value;
  const what = "true, false or a MediaStream with an audio track";
  const stream = rule.instance<MediaStream>(what, ["getAudioTracks"])(value, key);
  if (stream.getAudioTracks().length === 0) throw invalid(key, what, value);
  return stream;
}
