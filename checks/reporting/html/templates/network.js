"use strict";
// Parameters are held in whole hundredths, so that joints coincide and slopes cancel exactly.
const form = document.querySelector("#network form");
const all = (selector) => form.querySelectorAll(selector);
const hundredths = (name) => Math.round(100 * form.elements[name].value);
const written = (number) => String(Number(number.toFixed(4))).replace("-", "−").replace("Infinity", "∞");
const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);
const EDGE = 3;
const LEAST_HEIGHT = 4;

function shape(tag, attributes) {
  const element = document.createElementNS(form.querySelector("svg").namespaceURI, tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  return element;
}

function intervalsOf(units) {
  const switches = units.filter((unit) => unit.slope).map((unit) => -unit.bias / unit.slope);
  const ends = [-Infinity, ...[...new Set(switches)].sort((a, b) => a - b), Infinity];
  return ends.slice(1).map((to, index) => {
    const from = ends[index];
    const isActive = ({ bias, slope }) => (slope > 0 ? -bias / slope <= from : slope < 0 ? -bias / slope >= to : bias > 0);
    const active = units.filter(isActive);
    return { from, to, active, slope: total(active.map((unit) => unit.weight * unit.slope)) };
  });
}

function tableRow({ from, to, active, slope }) {
  const row = document.createElement("tr");
  row.insertCell().textContent = `${written(from)} to ${written(to)}`;
  row.insertCell().textContent = active.map((unit) => unit.index).join(", ") || "none";
  Object.assign(row.insertCell(), { textContent: written(slope / 1e4), className: "number" });
  return row;
}

function redraw() {
  const units = [1, 2, 3].map((index) => ({
    index,
    bias: hundredths(`theta${index}0`),
    slope: hundredths(`theta${index}1`),
    weight: hundredths(`phi${index}`),
  }));
  const share = (unit, x) => (unit.weight * Math.max(unit.bias + unit.slope * x, 0)) / 1e4;
  const output = (x) => hundredths("phi0") / 100 + total(units.map((unit) => share(unit, x)));
  const intervals = intervalsOf(units);
  const joints = intervals.slice(1).filter((next, index) => next.slope !== intervals[index].slope).map((next) => next.from);

  const inView = (xs) => xs.filter((x) => Math.abs(x) <= EDGE);
  const corners = [-EDGE, ...inView(intervals.map((interval) => interval.to)), EDGE];
  const curve = (f, name) => shape("polyline", { class: `curve ${name}`, points: corners.map((x) => [x, f(x)]).join(" ") });
  const borders = [-EDGE, ...inView(joints), EDGE];
  const tallest = Math.max(...corners.flatMap((x) => [output(x), ...units.map((unit) => share(unit, x))]).map(Math.abs));
  // Doubling keeps the axis still under most moves.
  const height = LEAST_HEIGHT * 2 ** Math.max(0, Math.ceil(Math.log2(tallest / LEAST_HEIGHT)));
  const band = (from, to) => shape("path", { class: "band", d: `M${from} ${-height}H${to}V${height}H${from}z` });
  const bands = () => borders.slice(1).map((to, index) => band(borders[index], to));
  const dots = inView(joints).map((x) => shape("path", { class: "joint", d: `M${x} ${output(x)}h.001` }));
  const shares = units.map((unit) => curve((x) => share(unit, x), `unit-${unit.index}`));
  form.querySelector("#network-units").replaceChildren(...bands(), ...shares);
  form.querySelector("#network-output").replaceChildren(...bands(), curve(output, ""), ...dots);
  all("g").forEach((panel) => panel.setAttribute("transform", `scale(1 ${-LEAST_HEIGHT / height})`));
  all("[data-share]").forEach((tick) => (tick.textContent = written(height * tick.dataset.share)));

  const [left, right] = [joints.filter((x) => x < -EDGE), joints.filter((x) => x > EDGE)];
  const named = (xs) => (xs.length > 1 ? `${xs.length} joints` : `joint at ${written(xs[0])}`);
  all(".to-the-left").forEach((note) => (note.textContent = left.length ? `← ${named(left)}` : ""));
  all(".to-the-right").forEach((note) => (note.textContent = right.length ? `${named(right)} →` : ""));
  const outside = [...left, ...right].map(written).join(", ");

  all("input").forEach((input) => (input.nextElementSibling.value = written(Number(input.value))));
  form.querySelector("tbody").replaceChildren(...intervals.map(tableRow));
  form.querySelector("#network-summary").textContent = joints.length
    ? `${joints.length + 1} linear regions, with ${joints.length > 1 ? "joints" : "a joint"} at x = ${joints.map(written).join(", ")}.` +
      (outside && ` Outside the picture: ${outside}.`)
    : "1 linear region, with no joint.";
}

form.addEventListener("input", redraw);
// The event comes before the values are put back.
form.addEventListener("reset", () => setTimeout(redraw));
form.hidden = false;
redraw();
