import {
  type Candidate,
  CANDIDATES_AT_ONCE,
  type Description,
  readCandidate,
  readSdp,
  writeCandidate,
  writeSdp,
} from "./description.ts";

/** The most candidates taken from the other side. */
const MAX_CANDIDATES = 32;

/** Whether this runtime has WebRTC with audio. Deno and Node have data channels at most. */
export function hasWebrtcAudio(): boolean {
  return typeof RTCPeerConnection === "function" && typeof MediaStream === "function";
}

/**
 * One try at a connection with one audio track each way. It is negotiated once, whether or not
 * either side has a microphone, so one can come and go with no more signals.
 */
export class AudioConnection {
  /** The other side's sound, from the moment that it is first connected. */
  stream: MediaStream | undefined;
  /** Why the browser gave up on it, if it did. */
  failure: string | undefined;

  readonly #peer: RTCPeerConnection;
  readonly #side: "caller" | "answerer";
  readonly #candidates: Candidate[] = [];
  readonly #candidatesTaken = new Set<string>();
  /** How many of its own candidates have been described, counting repeats. */
  #described = 0;
  #own: Omit<Description, "candidates"> | undefined;
  #hasHeard = false;
  #transceiver: RTCRtpTransceiver | undefined;
  #track: MediaStreamTrack | null = null;
  #element: HTMLAudioElement | undefined;
  #work: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  constructor(side: "caller" | "answerer", config: RTCConfiguration) {
    this.#side = side;
    this.#peer = new RTCPeerConnection(config);
    this.#peer.onicecandidate = (event) => {
      const candidate = readCandidate(event.candidate?.candidate ?? "");
      if (!candidate) return;
      this.#described = Math.min(this.#described, this.#candidates.length);
      this.#candidates.push(candidate);
    };
    this.#peer.onconnectionstatechange = () => this.isConnected && this.#receive();

    if (side === "caller") this.#then(() => this.#describeWith(this.#peer.addTransceiver("audio")));
  }

  get isConnected(): boolean {
    return this.#peer.connectionState === "connected";
  }

  /** Whether it has a candidate that `describe` has not given yet. */
  get hasNews(): boolean {
    return this.#own !== undefined && this.#described < this.#candidates.length;
  }

  /** This side, once it has an address. Each call gives the next few candidates, round and round. */
  describe(): Description | undefined {
    const all = this.#candidates;
    if (!this.#own || all.length === 0) return undefined;

    const length = Math.min(all.length, CANDIDATES_AT_ONCE), first = this.#described;
    this.#described += length;
    return {
      ...this.#own,
      candidates: Array.from({ length }, (_, i) => all[(first + i) % all.length]),
    };
  }

  /** Takes the other side's description. Of a later one, only new candidates count. */
  hear(description: Description): void {
    if (!this.#hasHeard) this.#then(() => this.#negotiate(description));
    this.#hasHeard = true;

    const taken = this.#candidatesTaken;
    for (const each of description.candidates) {
      const key = `${each.address} ${each.port}`;
      if (taken.has(key) || taken.size === MAX_CANDIDATES) continue;

      const candidate = writeCandidate(each, taken.add(key).size);
      // An address that this browser cannot use leaves the others.
      this.#then(() => this.#peer.addIceCandidate({ candidate, sdpMLineIndex: 0 }).catch(() => {}));
    }
  }

  /** Sets what is sent. */
  send(track: MediaStreamTrack | null): void {
    if (track === this.#track) return;
    this.#track = track;
    this.#then(() => this.#transceiver?.sender.replaceTrack(track));
  }

  close(): void {
    this.#isClosed = true;
    this.#peer.close();
    if (this.#element) this.#element.srcObject = null;
  }

  async #negotiate(description: Description): Promise<void> {
    const type = this.#side === "caller" ? "answer" : "offer";
    const sdp = writeSdp(type, description, this.#transceiver?.mid ?? "0");
    await this.#peer.setRemoteDescription({ type, sdp });
    if (type === "offer") await this.#describeWith(this.#peer.getTransceivers()[0]);
  }

  async #describeWith(transceiver: RTCRtpTransceiver): Promise<void> {
    this.#transceiver = transceiver;
    transceiver.direction = "sendrecv";
    await transceiver.sender.replaceTrack(this.#track);
    await this.#peer.setLocalDescription();
    this.#own = readSdp(this.#peer.localDescription!.sdp);
  }

  #receive(): void {
    if (this.stream) return;
    this.stream = new MediaStream([this.#transceiver!.receiver.track]);

    // Chromium gives Web Audio only silence from a remote stream that no media element plays. A
    // muted element may play without a gesture, and `play` rejects only if it is emptied first.
    this.#element = Object.assign(new Audio(), { muted: true, srcObject: this.stream });
    this.#element.play().catch(() => {});
  }

  /** Runs the steps of the negotiation one after another, until one fails. */
  #then(step: () => unknown): void {
    this.#work = this.#work
      .then(() => this.#isClosed || this.failure !== undefined || step())
      .catch((error) => this.failure = String(error));
  }
}
