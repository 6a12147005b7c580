// What voice uses of a browser, for the test network. Two connections link up once each has the
// other's credentials and one of its candidates. tests/e2e/voice.test.ts has the real thing.

class Track {
  enabled = true;
  readyState = "live";

  constructor(readonly name) {}

  clone() {
    return new Track(this.name);
  }

  stop() {
    this.readyState = "ended";
  }
}

class MediaStream {
  constructor(readonly tracks) {}

  getAudioTracks() {
    return this.tracks;
  }
}

/** A microphone whose sound is known by `name`. */
export const microphone = (name) => new MediaStream([new Track(name)]);

/** The name of the sound that comes out of a player's stream, if any does. */
export function soundOf(stream) {
  const track = stream?.getAudioTracks()[0], sent = track?.farEnd()?.sender.track;
  return track?.enabled && sent?.enabled && sent.readyState === "live" ? sent.name : undefined;
}

/** Puts the stand-ins in place until it is disposed. A test may change the fields that it returns. */
export function fakeBrowser() {
  const browser = {
    connections: [],
    microphones: [],
    /** What every microphone picks up, as a share of full scale. */
    level: 0,
    hasRoute: true,
    /** The answer to the prompt for the microphone. */
    prompt: () => Promise.resolve(),
    [Symbol.dispose]: () => restores.forEach((restore) => restore()),
  };

  class RTCPeerConnection {
    connectionState = "new";
    candidates = [];
    id = browser.connections.push(this) - 1;
    sender = { track: null, replaceTrack: (track) => Promise.resolve(this.sender.track = track) };
    transceiver = {
      mid: "0",
      sender: this.sender,
      receiver: { track: { enabled: true, farEnd: () => this.farEnd } },
    };

    addTransceiver = () => this.transceiver;
    getTransceivers = () => [this.transceiver];

    /** The connection that this one is linked with, while both are open. */
    get farEnd() {
      const named = ({ remote }) => browser.connections[remote?.match(/ufrag:user(\d+)\r/)?.[1]];
      const other = named(this);
      const isReady = (end) => end.connectionState !== "closed" && end.candidates.length > 0;
      return other && named(other) === this && isReady(this) && isReady(other) ? other : undefined;
    }

    setLocalDescription() {
      this.localDescription = {
        sdp: `a=ice-ufrag:user${this.id} a=ice-pwd:${"p".repeat(24)} a=rtpmap:111 opus/48000/2
          a=fingerprint:sha-256 ${Array(32).fill("AB").join(":")}`,
      };
      const candidate = `candidate:1 1 udp 1000 127.0.0.1 ${1024 + this.id} typ host`;
      this.onicecandidate({ candidate: { candidate } });
      return Promise.resolve();
    }

    setRemoteDescription({ sdp }) {
      this.remote = sdp;
      return sdp.includes("ufrag:refused") ? Promise.reject(new Error("No.")) : Promise.resolve();
    }

    addIceCandidate({ candidate }) {
      this.candidates.push(candidate);
      for (const end of browser.hasRoute && this.farEnd ? [this, this.farEnd] : []) {
        end.connectionState = "connected";
        end.onconnectionstatechange();
      }
      return Promise.resolve();
    }

    close() {
      this.connectionState = "closed";
    }
  }

  class AudioContext {
    state = "running";
    createAnalyser = () => ({
      fftSize: 8,
      getFloatTimeDomainData: (samples) => samples.fill(browser.level),
    });
    createMediaStreamSource = () => ({ connect() {}, disconnect() {} });
    close() {}
  }

  class Audio {
    play = () => Promise.resolve();
  }

  async function getUserMedia() {
    await browser.prompt();
    const stream = microphone("device");
    browser.microphones.push(stream.tracks[0]);
    return stream;
  }

  const restores = [
    ...Object.entries({ RTCPeerConnection, MediaStream, AudioContext, Audio })
      .map(([name, value]) => put(globalThis, name, value)),
    put(navigator, "mediaDevices", { getUserMedia }),
  ];
  return browser;
}

function put(object, name, value) {
  object[name] = value;
  return () => delete object[name];
}

/** Runs a game, and lets promises settle between its frames. */
export async function run(game, seconds) {
  for (let frame = 0; frame < 60 * seconds; frame += 3) {
    game.run(3 / 60);
    for (let turn = 0; turn < 40; turn++) await undefined;
  }
}
