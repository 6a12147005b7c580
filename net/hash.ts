// Hashing without `crypto.subtle`, which is asynchronous, and missing from pages served over plain
// HTTP on a LAN.

export { hmac } from "npm:@noble/hashes@2.5.1/hmac.js";
export { sha256 } from "npm:@noble/hashes@2.5.1/sha2.js";
