// A page with real React, whose frames are the test network's. It renders through React Three
// Fiber, which needs no DOM, to a renderer that draws nothing.

import { setImmediate } from "node:timers";
import { createRoot, extend } from "@react-three/fiber";
import { act, Component } from "react";
import * as THREE from "three";
import { carry, defineFeature, field, hostRoom, joinRoom, RopekitError, ropes } from "../../mod.ts";
import { createTestGame } from "../../net/testing/mod.ts";
import { ammoPhysics } from "../../physics/ammo/mod.ts";
import { createRoomContext } from "../../react/mod.ts";

const frames = new Map();
let lastRequest = 0;

Object.assign(globalThis, {
  IS_REACT_ACT_ENVIRONMENT: true,
  requestAnimationFrame: (frame) => (frames.set(++lastRequest, frame), lastRequest),
  cancelAnimationFrame: (request) => frames.delete(request),
});
extend(THREE);

// React Three Fiber reports even what a boundary has caught. `act` throws what none has.
addEventListener("error", (event) => event.error instanceof RopekitError && event.preventDefault());

function display(now) {
  for (const [request, frame] of [...frames]) if (frames.delete(request)) frame(now);
}

export const at = (x, y, z) => ({ x, y, z });
export const CRATE = { kind: "box", size: at(0.6, 0.6, 0.6) };

const tally = defineFeature({
  name: "tally",
  version: 1,
  setup: (net) => ({ rows: net.table("rows", { row: { points: field.integer({ min: 0 }) } }) }),
});

async function load() {
  const physics = await ammoPhysics();
  physics.addStatic({ shape: { kind: "box", size: at(60, 1, 60) }, position: at(0, -0.5, 0) });
  return physics;
}

function enter({ code, ...options }) {
  const setup = { game: "react@1", features: [ropes(), carry(), tally], ...options };
  return code ? joinRoom({ ...setup, code }) : hostRoom(setup);
}

/** Keeps what its children throw. */
export class Boundary extends Component {
  state = { hasFailed: false };
  static getDerivedStateFromError = () => ({ hasFailed: true });
  componentDidCatch = (error) => this.props.caught.push(error);
  render = () => this.state.hasFailed ? null : this.props.children;
}

/** A host without React, and a page that has one physics world and one tab for all its rooms. */
export async function openPage({ seed = 1, link = { roundTrip: 0.15, loss: 0.02 } } = {}) {
  const game = await createTestGame({
    clients: 0,
    seed,
    link,
    load,
    unload: (physics) => physics.dispose(),
    open: (options, physics) => enter({ ...options, physics }),
  });
  const worlds = [await load()], root = createRoot({});
  const gl = { render() {}, setSize() {}, setPixelRatio() {} };
  await root.configure({ gl, size: { width: 100, height: 100, top: 0, left: 0 }, dpr: 1 });

  let peer = game.network.peer();

  const page = {
    game,
    /** Keeps the tab's storage, and nothing else. */
    async reload() {
      peer = peer.reload();
      worlds.push(await load());
    },
    /** One for each call of `open`, with its `room` or `error` once it has one. */
    attempts: [],
    get room() {
      return page.attempts.at(-1).room;
    },
    async open(options, signal) {
      const attempt = {};
      page.attempts.push(attempt);
      try {
        return attempt.room = await enter({
          physics: worlds.at(-1),
          transport: peer,
          signal,
          ...options,
        });
      } catch (error) {
        throw attempt.error = error;
      }
    },
    render: (element) => act(() => Promise.resolve(page.three = root.render(element))),
    async run(seconds, beforeFrame = () => {}) {
      for (let left = Math.round(seconds * 60); left > 0; left--) {
        await act(async () => {
          game.run(1 / 60, (now) => (beforeFrame(), display(now)));
          await new Promise((resolve) => setImmediate(resolve));
        });
      }
    },
    async [Symbol.asyncDispose]() {
      await page.render(null);
      await page.run(0.1);
      await act(() => Promise.resolve(root.unmount()));
      await page.run(0.1);
      game.close();
      for (const physics of worlds) physics.dispose();
    },
  };
  return Object.assign(page, createRoomContext(page.open));
}

/** A component that keeps what a hook gave on each render. */
export function probe(useValue) {
  const Probe = () => (Probe.values.push(Probe.last = useValue()), null);
  return Object.assign(Probe, { values: [], last: undefined });
}
