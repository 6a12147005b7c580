/**
 * The debug overlay: panels on the pawn and the link, refusals as they happen, controls that make
 * the network worse, and lines over the world. It needs no framework and no renderer, and works
 * under a strict content security policy. Without a DOM it still gives its panels as text.
 *
 * @module
 */

export type { CameraMatrices, Overlay, OverlayOptions, Projection } from "./api.ts";
export { createOverlay } from "./overlay.ts";
export { type ConditionedTransport, type LinkConditions, withConditions } from "../net/mod.ts";
