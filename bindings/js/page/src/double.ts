// The first half of a double click can close a dialog or end a game. The second half must not press
// whatever has come to be in that place.

const DOUBLE_MS = 500;
const MOUSE_PIXELS = 4;
const FINGER_PIXELS = 16;

export function ignoreStrayPresses(): void {
  let first: { event: PointerEvent; pressed: Element | null } | undefined;
  let isStray = false;

  const judge = (event: PointerEvent) => {
    const { target } = event;
    const pressed = target instanceof Element ? target.closest("button, dialog, #stage") : null;
    isStray = first !== undefined && isDouble(first.event, event) && first.pressed !== pressed;
    if (!isStray) first = { event, pressed };
  };
  const swallow = (event: MouseEvent) => {
    // A click that counts no presses came from a key.
    if (!isStray || (event.type === "click" && event.detail === 0)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("pointerdown", judge, true);
  for (const type of ["pointerdown", "mousedown", "click"] as const)
    addEventListener(type, swallow, true);
  // The player has moved on.
  addEventListener("keydown", () => (first = undefined), true);
}

function isDouble(first: PointerEvent, second: PointerEvent): boolean {
  const pixels = Math.hypot(second.clientX - first.clientX, second.clientY - first.clientY);
  return (
    first.pointerType === second.pointerType &&
    second.timeStamp - first.timeStamp < DOUBLE_MS &&
    pixels <= (second.pointerType === "mouse" ? MOUSE_PIXELS : FINGER_PIXELS)
  );
}
