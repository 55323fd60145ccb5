// Ink follows the pointer here, in the page. Each finished stroke goes to Python through a hidden text box.
const pad = this.closest(".tl-pad");
const wet = pad.querySelector(".tl-wet");
let stroke = null;

const box = () => pad.querySelector("input");
const send = (text) => {
  box().value = text;
  box().dispatchEvent(new Event("input", { bubbles: true }));
};

const extend = (event) => {
  if (stroke?.pointer !== event.pointerId) return;
  const { left, top, width, height } = wet.getBoundingClientRect();
  const point = [(event.clientX - left) / width, (event.clientY - top) / height]
    .map((share) => Math.min(100, Math.max(0, Math.round(100 * share))))
    .join(",");
  if (point !== stroke.points.at(-1)) stroke.points.push(point);
  stroke.line.setAttribute("points", [stroke.points[0], ...stroke.points].join(" "));
};

wet.onpointerdown = (event) => {
  if (stroke || event.button) return; // a second finger, or the right button
  wet.setPointerCapture(event.pointerId);
  const line = wet.appendChild(document.createElementNS(wet.namespaceURI, "polyline"));
  const example = pad.querySelector(".tl-example");
  example?.remove();
  stroke = { pointer: event.pointerId, points: [], line, before: example ? "" : box().value };
  extend(event);
};
wet.onpointermove = extend;
wet.onpointerup = wet.onpointercancel = (event) => {
  if (stroke?.pointer !== event.pointerId) return;
  send([stroke.before, stroke.points.join(" ")].filter(Boolean).join(";"));
  stroke = null;
};

// When Python has drawn the strokes that it knows of, ours are no longer needed.
new MutationObserver((changes) => {
  if (changes.some((change) => !wet.contains(change.target) && change.addedNodes.length))
    wet.replaceChildren(...(stroke ? [stroke.line] : []));
}).observe(pad, { childList: true, subtree: true });
