import type { Link, Session } from "../transport/transport.ts";

/** The same session, with each link that it reports passed through `wrap`. */
export function wrapLinks(session: Session, wrap: (link: Link) => Link): Session {
  return {
    poll() {
      const event = session.poll();
      return event?.kind === "link" ? { ...event, link: wrap(event.link) } : event;
    },
    reachesServer: () => session.reachesServer(),
    iceSettings: () => session.iceSettings(),
    dial: () => session.dial(),
    setMembers: (peers) => session.setMembers(peers),
    advertise: (advert) => session.advertise(advert),
    isMember: () => session.isMember(),
    reportHost: (lost, abstains) => session.reportHost(lost, abstains),
    resign: () => session.resign(),
    credentials: () => session.credentials(),
    close: () => session.close(),
  };
}
