const CONTROLS = "a[href], button, summary";

/**
 * Replace what is in an element. If a control in it had the focus, its successor gets it.
 * @param {Element} holder
 * @param {() => Node[]} makeChildren
 */
export function replaceKeepingFocus(holder, makeChildren) {
  const focused = document.activeElement;
  const place = [...holder.querySelectorAll(CONTROLS)].findIndex((control) => control === focused);
  holder.replaceChildren(...makeChildren());
  const successor = holder.querySelectorAll(CONTROLS)[place];
  // A key that was meant for Cancel must not press Retry.
  if (successor instanceof HTMLElement && successor.textContent === focused?.textContent) {
    successor.focus({ preventScroll: true });
  }
}
