// Lumino's menus choose their item only when the pointer moves, and a still tap never moves it.

export function answerStillTaps() {
  addEventListener("pointerdown", (event) => {
    if (event.pointerType === "mouse" || !event.target.closest(".lm-Menu")) return;
    event.target.dispatchEvent(new PointerEvent("pointermove", event));
  }, { capture: true });
}
