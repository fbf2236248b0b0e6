"use strict";
// Parameters are held in whole hundredths, so that joints coincide and slopes cancel exactly.
const form = document.querySelector("#network form");
const hundredths = (name) => Math.round(100 * form.elements[name].value);
const written = (number) => String(Number(number.toFixed(4))).replace("-", "−").replace("Infinity", "∞");
const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);
const EDGE = 3;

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

  const inView = (xs) => xs.filter((x) => Math.abs(x) < EDGE);
  const corners = [-EDGE, ...inView(intervals.map((interval) => interval.to)), EDGE];
  const curve = (f, name) => shape("polyline", { class: `curve ${name}`, points: corners.map((x) => [x, f(x)]).join(" ") });
  const borders = [-EDGE, ...inView(joints), EDGE];
  const bands = () =>
    borders.slice(1).map((to, index) => shape("path", { class: "band", d: `M${borders[index]} -4H${to}V4H${borders[index]}z` }));
  const dots = inView(joints).map((x) => shape("path", { class: "joint", d: `M${x} ${output(x)}h.001` }));
  const shares = units.map((unit) => curve((x) => share(unit, x), `unit-${unit.index}`));
  form.querySelector("#network-units").replaceChildren(...bands(), ...shares);
  form.querySelector("#network-output").replaceChildren(...bands(), curve(output, ""), ...dots);

  form.querySelectorAll("input").forEach((input) => (input.nextElementSibling.value = written(Number(input.value))));
  form.querySelector("tbody").replaceChildren(...intervals.map(tableRow));
  form.querySelector("#network-summary").textContent = joints.length
    ? `${joints.length + 1} linear regions, with ${joints.length > 1 ? "joints" : "a joint"} at x = ${joints.map(written).join(", ")}.`
    : "1 linear region, with no joint.";
}

form.addEventListener("input", redraw);
// The event comes before the values are put back.
form.addEventListener("reset", () => setTimeout(redraw));
form.hidden = false;
redraw();
