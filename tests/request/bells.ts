// A game's own feature, written on the public seam: ring a point or a body, and hush again.

import { defineFeature, field, targets } from "../../mod.ts";

export function bells(onRing = () => {}) {
  return defineFeature({
    name: "bells",
    version: 1,
    needs: [targets()],
    setup(_, { bodies, pawns, targets: { seam } }) {
      /** What the host has carried out, in order. */
      const rung = [];
      const ringing = pawns.seam.part("ringing", field.boolean());

      const ring = seam.verb("ring", {
        args: {
          note: field.integer(),
          point: field.nullable(field.vector({ step: 0.001 })),
          body: field.nullable(field.id()),
        },
        reasons: ["invalid-target", "out-of-reach", "no-line-of-sight"],
        check(step, { point, body }) {
          if (body === null) return point ? seam.reaches(step, point, 2.5) : undefined;
          const seen = bodies.seam.poseAt(body, seam.seenTick(step));
          return seen ? seam.reaches(step, seen.position, 2.5, [body]) : "invalid-target";
        },
        effect(step, { note }) {
          step.set(ringing, true);
          if (step.role !== "host") return;
          onRing(note);
          rung.push(note);
        },
      });
      const hush = seam.verb("hush", {
        args: {},
        reasons: ["not-holding"],
        lettingGo: true,
        check: (step) => step.get(ringing) ? undefined : "not-holding",
        effect: (step) => step.set(ringing, false),
      });

      return {
        rung,
        ring: (args) => ring.send({ note: 0, ...args }),
        check: (args) => ring.check({ note: 0, ...args }),
        hush: () => hush.send({}),
        isRinging: () => pawns.seam.read(pawns.own).get(ringing),
      };
    },
  });
}

/** Each request's reason, or "accepted". */
export async function outcomes(game, ...tickets) {
  const results = await game.settle(Promise.all(tickets.map(({ result }) => result)));
  return results.map(({ reason }) => reason ?? "accepted");
}

/** Collects a room's request events as lines such as `"ended 1: timeout"`. */
export function follow({ requests }) {
  const heard = [];
  requests.on("started", ({ serial }) => heard.push(`started ${serial}`));
  requests.on("ended", ({ serial, why }) => heard.push(`ended ${serial}: ${why}`));
  requests.on(
    "result",
    ({ serial, reason }) => heard.push(`result ${serial}: ${reason ?? "accepted"}`),
  );
  requests.on("accepted-late", ({ serial }) => heard.push(`accepted-late ${serial}`));
  return heard;
}
