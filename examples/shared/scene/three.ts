// The one file of the examples that names three.js.

// @ts-types="npm:@types/three@0.187.0"
export * from "npm:three@0.187.0";
