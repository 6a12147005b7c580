import type { LinkAttempt } from "../transport/linker.ts";
import type { Link } from "../transport/transport.ts";
import type { Ether, Machine } from "./machine.ts";
import { VirtualLink } from "./virtual_link.ts";

/** Signalling, ICE, DTLS, SCTP and opening the channels, as WebRTC takes. */
const ROUND_TRIPS_TO_OPEN = 9;

/** What the two sides of one attempt share. */
interface Handshake {
  readonly caller: Machine;
  readonly startedAt: number;
  isBlocked: boolean;
  isAnswered: boolean;
  isOpen: boolean;
  ends?: Record<"caller" | "answerer", VirtualLink>;
}

/** Makes the test network's direct links. An offer and an answer really cross the server. */
export class VirtualLinkers {
  readonly #ether: Ether;
  readonly #offers = new Map<string, Handshake>();
  #offered = 0;

  constructor(ether: Ether) {
    this.#ether = ether;
  }

  /** Starts a machine's side of a link. Without `direct` it hangs, as behind a strict firewall. */
  begin(side: "caller" | "answerer", machine: Machine, direct: boolean): LinkAttempt {
    return side === "caller" ? this.#call(machine, direct) : this.#answer(machine, direct);
  }

  #call(caller: Machine, direct: boolean): LinkAttempt {
    const offer = `offer ${this.#offered++}`;
    const startedAt = this.#ether.now;
    const handshake = { caller, startedAt, isBlocked: !direct, isAnswered: false, isOpen: false };
    this.#offers.set(offer, handshake);

    const outcome = () => this.#outcome(handshake, "caller");
    const signals = [offer];
    return {
      get outcome() {
        return outcome();
      },
      takeSignal: () => signals.shift(),
      giveSignal: (signal) => void (handshake.isAnswered ||= signal === "answer"),
      cancel: () => {
        this.#offers.delete(offer);
        cancel(handshake, "caller");
      },
    };
  }

  #answer(machine: Machine, direct: boolean): LinkAttempt {
    let handshake: Handshake | "failed" | undefined;
    const outcome = () =>
      typeof handshake === "object" ? this.#outcome(handshake, "answerer") : handshake;

    const signals: string[] = [];
    return {
      get outcome() {
        return outcome();
      },
      takeSignal: () => signals.shift(),
      giveSignal: (offer) => {
        if (handshake) return;
        handshake = this.#offers.get(offer) ?? "failed";
        if (handshake === "failed") return;

        const [caller, answerer] = VirtualLink.between(this.#ether, handshake.caller, machine);
        this.#offers.delete(offer);
        handshake.ends = { caller, answerer };
        handshake.isBlocked ||= !direct;
        signals.push("answer");
      },
      cancel: () => {
        if (typeof handshake === "object") cancel(handshake, "answerer");
      },
    };
  }

  #outcome(handshake: Handshake, side: "caller" | "answerer"): Link | undefined {
    const end = handshake.ends?.[side];
    if (!end) return undefined;

    const isDue = this.#ether.now >= handshake.startedAt + ROUND_TRIPS_TO_OPEN * end.roundTrip;
    handshake.isOpen ||= isDue && handshake.isAnswered && !handshake.isBlocked && end.passable;
    return handshake.isOpen ? end : undefined;
  }
}

function cancel(handshake: Handshake, side: "caller" | "answerer"): void {
  handshake.isBlocked = true;
  handshake.ends?.[side].close();
}
