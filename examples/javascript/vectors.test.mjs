// Tests network.mjs against the vectors alone, with no Python:
//
//     shallowcheck test-vectors vectors        (once)
//     node vectors.test.mjs vectors

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { activations, functions } from "./network.mjs";

const read = (name) => JSON.parse(readFileSync(join(process.argv[2] ?? "vectors", name), "utf8"));

function compare(got, expected, allowance, where) {
  if (Array.isArray(expected)) {
    assert.equal(got?.length, expected.length, `${where} has the wrong length`);
    expected.forEach((entry, i) => compare(got[i], entry, allowance[i], `${where}[${i}]`));
  } else if (expected !== null) {
    const isRight = got === Number(expected) || Math.abs(got - expected) <= allowance;
    assert.ok(typeof got === "number" && isRight, `${where} is ${got}; it should be ${expected} ± ${allowance}`);
  }
}

const files = read("index.json").files.filter(
  (entry) => entry.function in functions && activations.includes(entry.activation) && entry.dtype === "float64",
);
assert.ok(files.length > 0, "no vectors apply");

for (const entry of files) {
  test(entry.file, () => {
    for (const vector of read(entry.file).cases) {
      const got = functions[entry.function](vector.arguments);
      compare(got, vector.expected, vector.allowance, `${vector.id} (${vector.trap}) result`);
    }
  });
}
