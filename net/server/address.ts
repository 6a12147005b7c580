/** What `Deno.serve` says of a request's connection. */
export interface ConnectionInfo {
  /** The other end. Without a `hostname`, as on a Unix socket, all callers count as one address. */
  readonly remoteAddr: { readonly transport: string; readonly hostname?: string };
}

/** The address that a request is counted against. An IPv6 address counts as its whole /64. */
export function callerAddress(request: Request, info: ConnectionInfo, proxies: number): string {
  // Each proxy appends whom it heard from. Entries further left are the caller's own invention.
  const forwarded = proxies > 0
    ? request.headers.get("x-forwarded-for")?.split(",").at(-proxies)?.trim()
    : undefined;
  const address = (forwarded || info.remoteAddr.hostname || "local").slice(0, 64);

  const ipv4 = /^(?:::ffff:)?(\d+\.\d+\.\d+\.\d+)(?::\d+)?$/i.exec(address);
  if (ipv4) return ipv4[1];

  const bracketed = address.startsWith("[") ? address : `[${address}]`;
  const ipv6 = URL.parse(`http://${bracketed}`)?.hostname.slice(1, -1);
  if (!ipv6) return address;

  const [head, tail = []] = ipv6.split("::").map((part) => part ? part.split(":") : []);
  const zeros = Array<string>(8 - head.length - tail.length).fill("0");
  return `${[...head, ...zeros, ...tail].slice(0, 4).join(":")}::/64`;
}
