// Epochs a second of ConvNetJS, for benchmarks/engine.py, which sends the work as JSON on standard input.
const { readFileSync } = require("node:fs");
const { Net, Trainer, Vol } = require("convnetjs");

const { x, y, hidden, batch, rate, seconds } = JSON.parse(readFileSync(0, "utf8"));
const net = new Net();
net.makeLayers([
  { type: "input", out_sx: 1, out_sy: 1, out_depth: 2 },
  ...hidden.map((units) => ({ type: "fc", num_neurons: units, activation: "tanh" })),
  { type: "softmax", num_classes: 2 },
]);
const trainer = new Trainer(net, { learning_rate: rate, momentum: 0, batch_size: batch });
const points = x.map((row) => new Vol(row));

function epochsPerSecond() {
  const start = process.cpuUsage();
  for (let epochs = 1; ; epochs++) {
    for (let i = 0; i < points.length; i++) trainer.train(points[i], y[i]);
    const { user, system } = process.cpuUsage(start);
    const spent = (user + system) / 1e6;
    if (spent >= seconds) return epochs / spent;
  }
}

// The first round also pays for compiling, so the best is taken.
console.log(Math.max(epochsPerSecond(), epochsPerSecond(), epochsPerSecond()));
