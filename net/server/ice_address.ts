// One address that a browser refuses makes `new RTCPeerConnection` throw, which costs that player
// every direct link. So only what all browsers take is handed out.

import { invalid, type Rule } from "../../common/mod.ts";

/** RFC 7064 and RFC 7065. */
const FORM = /^(stun|turn)(s?):(\[[^\]]+\]|[^\s:/\\?#@[\]]+)(?::(\d+))?(\?transport=(?:udp|tcp))?$/;

const MAX_LENGTH = 256;

/** The Fetch standard's "bad ports", which Firefox refuses here too. It lets 53 through. */
// deno-fmt-ignore
const BLOCKED_PORTS = new Set([
  0, 1, 7, 9, 11, 13, 15, 17, 19, 20, 21, 22, 23, 25, 37, 42, 43, 69, 77, 79, 87, 95, 101, 102, 103,
  104, 109, 110, 111, 113, 115, 117, 119, 123, 135, 137, 139, 143, 161, 179, 389, 427, 465, 512,
  513, 514, 515, 526, 530, 531, 532, 540, 548, 554, 556, 563, 587, 601, 636, 989, 990, 993, 995,
  1719, 1720, 1723, 2049, 3659, 4045, 4190, 5060, 5061, 6000, 6566, 6665, 6666, 6667, 6668, 6669,
  6679, 6697, 10080,
]);

/** The rule for the address of a server of one of these kinds. */
export function iceAddress(...kinds: ("stun" | "turn")[]): Rule<string> {
  return (value, key) => {
    const refuse = (detail = "") =>
      invalid(key, `an address such as "${kinds[0]}:example.com:3478"${detail}`, value);

    const parts = typeof value === "string" && value.length <= MAX_LENGTH && FORM.exec(value);
    if (!parts) throw refuse();

    const [address, kind, secure, host, port = "3478", transport] = parts;
    if (!kinds.some((one) => one === kind) || !URL.canParse(`http://${host}:${port}`)) {
      throw refuse();
    }
    if (kind === "stun" && transport) throw refuse(", since browsers refuse ?transport on STUN");
    if (kind === "stun" && secure) throw refuse(", since Firefox refuses stuns:");
    if (BLOCKED_PORTS.has(Number(port))) throw refuse(", on a port that browsers do not block");
    return address;
  };
}
