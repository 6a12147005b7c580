// One end of a transport test. It runs the same in Deno and in a page, and speaks plain values.

import type { Channel, Link, Session, Transport } from "../../../net/transport/transport.ts";
import { webrtc, type WebrtcOptions } from "../../../net/webrtc/mod.ts";

export interface PlayerState {
  code?: string;
  route?: Link["route"];
  closed: boolean;
  /** Why there is no link. */
  failure?: string;
  /** Each message so far, as `"<channel> <size> × <its one repeated byte>"`. */
  heard: string[];
}

export class Player {
  readonly #state: PlayerState = { closed: false, heard: [] };
  #session: Session | undefined;
  #link: Link | undefined;
  #stopClock = () => {};

  /** Hosts, or with a code joins and dials. */
  enter(options: WebrtcOptions, code?: string): void {
    const transport: Transport = webrtc(options);
    const session = this.#session = code ? transport.join(code) : transport.host();
    this.#stopClock = transport.clock.start({ pulse: () => this.#poll(session), suspend() {} });
  }

  state(): PlayerState {
    return { ...this.#state, route: this.#link?.route, closed: this.#link?.closed ?? false };
  }

  reachesServer(): boolean {
    return this.#session!.reachesServer();
  }

  send(channel: Channel, size: number, byte: number): void {
    this.#link?.send(channel, new Uint8Array(size).fill(byte));
  }

  leave(): void {
    this.#stopClock();
    this.#session?.close();
  }

  #poll(session: Session): void {
    for (let event; (event = session.poll());) {
      if (event.kind === "link") this.#link = event.link;
      if (event.kind === "no-route") this.#state.failure = event.kind;
      if (event.kind === "failed") this.#state.failure = event.cause;
      if (event.kind !== "entered") continue;

      this.#state.code = event.code;
      session.dial();
    }

    for (const channel of ["unreliable", "reliable"] as const) {
      for (let bytes; (bytes = this.#link?.receive(channel));) {
        this.#state.heard.push(`${channel} ${bytes.length} × ${[...new Set(bytes)]}`);
      }
    }
  }
}
