// Keep keys inside a widget: to JupyterLab, `m` means "make this cell Markdown", and `d d` "delete it".
const widget = this.closest(".tl-live");
widget.tabIndex = -1; // so that a click on the picture brings the focus in too
widget.style.outline = "none";

widget.onkeydown = (event) => {
  const saves = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "s";
  const movesOn = event.shiftKey && event.key === "Enter";
  if (!saves && !movesOn) event.stopPropagation();
};

// A slider that is dragged does not take the focus by itself, so the arrows would go to the notebook.
widget.onpointerup = widget.onpointerdown = (event) => {
  event.target.closest(".noUi-target")?.querySelector(".noUi-handle").focus({ preventScroll: true });
};

// A box reports Enter before its new text. Sending the text first lets the kernel act on Enter at once.
widget.addEventListener("keydown", ({ key, target, isComposing }) => {
  if (key === "Enter" && !isComposing && target.matches("input[type=text]"))
    target.dispatchEvent(new Event("change", { bubbles: true }));
}, true);
