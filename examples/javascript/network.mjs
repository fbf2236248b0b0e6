// A dense network in JavaScript. Each function takes the contract's arguments by name.

const VALUES = {
  relu: (z) => Math.max(z, 0),
  tanh: Math.tanh,
  softplus: (z) => Math.max(z, 0) + Math.log1p(Math.exp(-Math.abs(z))),
};
const SLOPES = {
  relu: (z) => (z > 0 ? 1 : 0),
  tanh: (z) => 1 - Math.tanh(z) ** 2,
  softplus: (z) => 1 / (1 + Math.exp(-z)),
};

const dot = (left, right) => left.reduce((sum, entry, j) => sum + entry * right[j], 0);

function pass(weights, biases, activation, sample) {
  const signals = [sample];
  const sums = [];
  weights.forEach((weight, s) => {
    sums.push(weight.map((row, i) => dot(row, signals[s]) + biases[s][i]));
    signals.push(sums[s].map(VALUES[activation]));
  });
  return { signals, sums };
}

function lossGradient({ weights, biases, activation, x, y }) {
  let loss = 0;
  const weightGradients = weights.map((weight) => weight.map((row) => row.map(() => 0)));
  const biasGradients = biases.map((bias) => bias.map(() => 0));
  for (let n = 0; n < x.length; n++) {
    const { signals, sums } = pass(weights, biases, activation, x[n]);
    let delta = sums.at(-1).map((output, i) => output - y[n][i]);
    loss += dot(delta, delta) / 2;
    for (let s = weights.length - 1; s >= 0; s--) {
      delta.forEach((share, i) => {
        biasGradients[s][i] += share;
        signals[s].forEach((signal, j) => (weightGradients[s][i][j] += share * signal));
      });
      const back = (j) => dot(delta, weights[s].map((row) => row[j]));
      if (s > 0) delta = sums[s - 1].map((z, j) => back(j) * SLOPES[activation](z));
    }
  }
  return [loss, weightGradients, biasGradients];
}

export const activations = Object.keys(VALUES);

export const functions = {
  activation: ({ name, z }) => z.map(VALUES[name]),
  activation_derivative: ({ name, z }) => z.map(SLOPES[name]),
  forward: ({ weights, biases, activation, x }) => x.map((row) => pass(weights, biases, activation, row).sums.at(-1)),
  loss_gradient: lossGradient,
};
