import type { Bodies, Hauling, Levels, Pawns, Ropes, Triggers } from "ropekit";
import type { Course } from "./course.ts";

/** The parts of the kit that the rules are written against. */
export interface Kit {
  readonly bodies: Bodies;
  readonly hauling: Hauling;
  readonly levels: Levels<Course>;
  readonly pawns: Pawns;
  readonly ropes: Ropes;
  readonly triggers: Triggers;
}
