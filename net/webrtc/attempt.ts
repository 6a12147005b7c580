import type { LinkAttempt } from "../transport/linker.ts";
import type { Channel, Link } from "../transport/transport.ts";
import type { PeerConfig, PeerFactory } from "./peer_factory.ts";
import type { Peer, Signal } from "./simple_peer.ts";
import { DataChannelLink } from "./link.ts";
import { SignalReader, writeSignal } from "./signals.ts";

/** Both sides make this channel themselves. The reliable one is announced, and gets id 0 or 1. */
const UNRELIABLE: RTCDataChannelInit = {
  negotiated: true,
  id: 2,
  ordered: false,
  maxRetransmits: 0,
};

/**
 * One side of a WebRTC link, from its first signal until both channels are open.
 *
 * No listener here may throw: under node-datachannel that would abort the process.
 */
export class WebrtcAttempt implements LinkAttempt {
  readonly #link = new DataChannelLink(() => this.#peer?.destroy());
  readonly #reader: SignalReader;
  readonly #outgoing: string[] = [];
  /** Signals that came while the factory was loading. The reader bounds their number. */
  readonly #early: Signal[] = [];
  #peer: Peer | undefined;
  #ready = false;

  constructor(factory: Promise<PeerFactory>, side: "caller" | "answerer", config: PeerConfig) {
    this.#reader = new SignalReader(side);

    factory
      .then((makePeer) => this.#link.closed || this.#start(makePeer(side, config)))
      .catch((error) => this.#fail(error));
  }

  get outcome(): Link | "failed" | undefined {
    if (this.#ready) return this.#link;
    return this.#link.closed ? "failed" : undefined;
  }

  get failure(): string | undefined {
    return this.#link.failure;
  }

  takeSignal(): string | undefined {
    return this.#outgoing.shift();
  }

  giveSignal(text: string): void {
    if (this.#link.closed) return;

    const signal = this.#reader.read(text);
    if (signal === undefined) this.#link.drop("the other side sent a signal that is not allowed.");
    else if (this.#peer === undefined) this.#early.push(signal);
    else this.#guard(() => this.#peer?.signal(signal));
  }

  cancel(): void {
    this.#link.close();
  }

  #start(peer: Peer): void {
    this.#peer = peer;
    peer.on("error", (error) => this.#fail(error));
    peer.on(
      "close",
      () => this.#link.drop(),
    );

    // Without a connection simple-peer is about to report why.
    const connection = peer._pc;
    if (!connection) return;

    peer.on("signal", (signal) => this.#guard(() => this.#signalOut(connection, signal)));
    this.#awaitReliable(connection, peer._channel);
    for (const signal of this.#early.splice(0)) peer.signal(signal);
  }

  #signalOut(connection: RTCPeerConnection, signal: Signal): void {
    // Any sooner, node-datachannel would make an offer of its own on the answering side. Any later,
    // the other side's first packets could find no channel.
    if (signal.type === "offer" || signal.type === "answer") {
      this.#attach(
        connection,
        "unreliable",
        connection.createDataChannel("unreliable", UNRELIABLE),
      );
    }

    const text = writeSignal(signal);
    if (text !== undefined) this.#outgoing.push(text);
  }

  /** The caller has the reliable channel already, and the answerer is told of it. No more follow. */
  #awaitReliable(connection: RTCPeerConnection, own: RTCDataChannel | null): void {
    const tellPeer = connection.ondatachannel;
    let awaited = own === null;
    if (own) this.#attach(connection, "reliable", own);

    connection.ondatachannel = (event) =>
      this.#guard(() => {
        if (!awaited || this.#link.closed) {
          event.channel.close();
          return this.#link.drop("the other side opened a channel too many.");
        }

        awaited = false;
        tellPeer?.call(connection, event);
        this.#attach(connection, "reliable", event.channel);
      });
  }

  #attach(connection: RTCPeerConnection, channel: Channel, carrier: RTCDataChannel): void {
    const check = () => {
      if (!this.#link.open) return;
      void this.#link.findRoute(connection, this.#reader.turnAddresses).then(() =>
        this.#ready = true
      );
    };

    this.#link.attach(channel, carrier);
    carrier.addEventListener("open", check);
    check();
  }

  #guard(step: () => void): void {
    try {
      step();
    } catch (error) {
      this.#fail(error);
    }
  }

  /** The text may quote the other side's signal, so it is cut short and escaped. */
  #fail(error: unknown): void {
    const text = error instanceof Error ? error.message : String(error);
    this.#link.drop(`WebRTC reports ${JSON.stringify(text.slice(0, 200))}.`);
  }
}
