// Dragging a threshold along its precision/recall curve, by pointer or with the slider.

import { number } from "./translation.js";

const pointsOf = (form) => JSON.parse(form.dataset.points);
const nearest = (points, distance) => points.reduce((best, point) => (distance(point) < distance(best) ? point : best));

function show(form, [x, y, threshold, precision, recall, f]) {
  const handle = form.closest(".figure").querySelector(".handle");
  handle.setAttribute("cx", x);
  handle.setAttribute("cy", y);
  form.elements.threshold.value = threshold;
  const [p, r, score] = [precision, recall, f].map((value) => number(value, 2));
  form.querySelector("output").value = `${number(threshold, 2)}: P ${p}, R ${r}, F ${score}`;
}

document.addEventListener("input", ({ target }) => {
  const form = target.closest(".threshold");
  if (form) show(form, nearest(pointsOf(form), (point) => Math.abs(point[2] - target.value)));
});

function drag(event) {
  const chart = event.target.closest(".chart:has(.handle)");
  if (!chart || event.buttons !== 1) return;
  event.preventDefault();
  const form = chart.closest(".figure").querySelector(".threshold");
  const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(chart.getScreenCTM().inverse());
  show(form, nearest(pointsOf(form), ([x, y]) => Math.hypot(x - at.x, y - at.y)));
  // While the slider has the focus, the live page leaves this choice alone.
  form.elements.threshold.focus({ preventScroll: true });
}

document.addEventListener("pointerdown", drag);
document.addEventListener("pointermove", drag);
