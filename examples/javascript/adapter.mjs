// Speaks shallowcheck's protocol for network.mjs:  shallowcheck conform --command "node adapter.mjs"

import { createInterface } from "node:readline";
import { activations, functions } from "./network.mjs";

const hello = () => ({ protocol: 1, functions: Object.keys(functions), declarations: { activations } });

// JSON.stringify would write NaN and the infinities as null.
const spellOut = (key, value) => (typeof value === "number" && !Number.isFinite(value) ? String(value) : value);

function answer(request) {
  try {
    return { result: { hello, ...functions }[request.function](request.arguments) };
  } catch (error) {
    return { error: String(error) };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  console.log(JSON.stringify({ id: request.id, ...answer(request) }, spellOut));
}
