export type * from "./shape.ts";
export type * from "./world.ts";
