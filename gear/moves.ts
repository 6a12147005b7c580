// Applying a moveset, and walking its graph. The host and the owner share these rules.

import type { PawnReading, PawnStep } from "../bridge/mod.ts";
import { readOptions, rule } from "../common/mod.ts";
import type { Application, ApplyReason, InputReason, Problem } from "./api.ts";
import type { Catalogue } from "./catalogue.ts";
import { type Graph, type Move, placeIn, planMove, tickOf } from "./graph.ts";
import { isProblem, problem, type ProblemOf, shapeOf } from "./problem.ts";
import { MAX_ID_LENGTH } from "./settings.ts";
import type { GearState, Viewpoint } from "./state.ts";
import type { Sweeper } from "./sweep.ts";

export const INPUT_REASONS: readonly InputReason[] = ["no-moveset", "not-an-edge", "too-early"];

/** A copy of data from outside if it names a moveset, a mode and an input that exist; else what is wrong. */
export function readApplication(
  catalogue: Catalogue,
  data: unknown,
): Required<Application> | Problem {
  const id = rule.text({ max: MAX_ID_LENGTH });
  const rules = { moveset: id, mode: rule.nullable(id), input: rule.nullable(id) };
  const read = shapeOf("application", () => readOptions("application", rules, data));
  return isProblem(read) ? read : checkNames(catalogue, read) ?? read;
}

export function checkNames(
  catalogue: Catalogue,
  { moveset, mode, input }: Required<Application>,
): ProblemOf<ApplyReason> | undefined {
  if (!catalogue.graph(moveset)) {
    return problem("unknown-moveset", "application.moveset", moveset, "which is not a moveset");
  }
  const graph = catalogue.graph(moveset, mode);
  if (!graph) return problem("unknown-mode", "application.mode", mode, `which "${moveset}" lacks`);

  const isKnown = input === null || graph.openers.has(input) ||
    catalogue.moves.some((move) => move.graph === graph && move.next.has(input));
  if (isKnown) return undefined;
  return problem("not-an-edge", "application.input", input, "which leads to no move of that mode");
}

/** Why an application whose names exist would fail now. */
export function checkApply(
  state: GearState,
  step: PawnStep,
  { moveset, mode, input }: Required<Application>,
): InputReason | undefined {
  const graph = state.catalogue.graph(moveset, mode)!;
  if (input === null || repeatsOffer(state, step, graph, input)) return undefined;
  return checkInput(state, step, input, graph);
}

export function apply(
  state: GearState,
  step: PawnStep,
  { moveset, mode, input }: Required<Application>,
): void {
  const graph = state.catalogue.graph(moveset, mode)!;
  if (input !== null && repeatsOffer(state, step, graph, input)) return step.set(state.offer, null);

  swapMoveset(state, step, graph);
  if (input === null) return;
  giveInput(state, step, input);
  if (step.frame === null) step.set(state.offer, { input, tick: state.net.tick });
}

/** Whether the owner asks for what the host has just done, before it could have seen that. */
function repeatsOffer(state: GearState, step: PawnStep, graph: Graph, input: string): boolean {
  const offer = step.get(state.offer);
  // A call between ticks shows on the next one.
  return step.frame !== null && offer?.input === input && step.viewTick <= offer.tick + 1 &&
    step.get(state.loadout).graph === graph.index;
}

/** A move in progress plays on. What was buffered is dropped, unless the new graph keeps the combo. */
export function swapMoveset(state: GearState, step: PawnStep, graph: Graph): void {
  const loadout = step.get(state.loadout);
  if (loadout.graph === graph.index) return;

  state.loadout.change(step, { ...loadout, graph: graph.index });
  step.set(state.offer, null);

  const progress = step.get(state.progress);
  step.set(state.progress, { ...progress, queued: null });
  if (progress.queued && keepsCombo(state, step, graph)) {
    giveInput(state, step, progress.queued.input);
  }
}

/** Whether a change to this graph would keep the pawn's place in a combo. */
export function keepsCombo(state: GearState, pawn: PawnReading, graph: Graph): boolean {
  const running = state.running(pawn);
  return graph.keepsCombo && running !== undefined && placeIn(graph, running) !== undefined;
}

export function removeMoveset(state: GearState, step: PawnStep): void {
  state.moving.end(step, "interrupted");
  state.loadout.change(step, { ...step.get(state.loadout), graph: null });
}

export function checkInput(
  state: GearState,
  pawn: PawnReading,
  input: string,
  graph = state.graph(pawn.get(state.loadout)),
): InputReason | undefined {
  if (!graph) return "no-moveset";
  const running = state.running(pawn), { elapsed } = pawn.get(state.progress);
  const plan = planMove(graph, input, running, elapsed);
  if (!plan) return "not-an-edge";
  if (running && plan.at - elapsed > graph.buffer) return "too-early";
}

/** Starts the input's move, or buffers it in place of any other. One that leads nowhere is dropped. */
export function giveInput(state: GearState, step: PawnStep, input: string): void {
  const progress = step.get(state.progress), running = state.running(step);
  const plan = planMove(state.graph(step.get(state.loadout))!, input, running, progress.elapsed);
  if (!plan) return;

  if (!running || plan.at <= progress.elapsed) begin(state, step, plan.move);
  else {step.set(state.progress, {
      ...progress,
      queued: { input, move: plan.move.index, at: plan.at },
    });}
}

/** One tick of the move in progress, after the pawn has moved. */
export function playMove(state: GearState, step: PawnStep, sweeper: Sweeper): void {
  const move = state.running(step);
  if (!move) return;
  const { elapsed: tick, queued, last } = step.get(state.progress);
  const now = viewpointOf(step), elapsed = tick + 1;

  move.definition.effects.forEach(({ at, scope }, effect) => {
    if (tickOf(at, move.length) !== tick) return;
    state.effect.fire(step, { move: move.index, effect }, scope);
  });

  for (const hitbox of move.hitboxes) {
    const isActive = tick >= hitbox.active.first && tick <= hitbox.active.last;
    if (isActive) sweeper.sweep(step, move, hitbox, last, now);
  }
  step.set(state.progress, { ...step.get(state.progress), elapsed, last: now });

  if (queued && elapsed >= queued.at) begin(state, step, state.catalogue.moves[queued.move]);
  else if (elapsed >= move.length) state.moving.end(step, "finished");
}

function begin(state: GearState, step: PawnStep, move: Move): void {
  const running = state.running(step);
  const isOver = running && step.get(state.progress).elapsed >= running.length;
  state.moving.end(step, isOver ? "finished" : "chained");

  state.moving.begin(step, { move: move.index });
  step.set(state.progress, { elapsed: 0, queued: null, struck: [], last: viewpointOf(step) });
  if (step.role === "host") state.starts.set(step.pawn, { tick: state.net.tick });
}

function viewpointOf({ eye, motion: { yaw, pitch } }: PawnReading): Viewpoint {
  return { eye, yaw, pitch };
}
