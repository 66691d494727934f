/** Handlers by chord, such as `Enter`, `Shift+ArrowUp` or `Mod+c`. `Mod` is Ctrl, or ⌘. */
export type Keymap = Record<string, (() => void) | undefined>;

/** Runs the event's handler, if it has one, and then keeps the key from the editor. */
export function handleKey(event: KeyboardEvent, keymap: Keymap): void {
  const chord = [
    (event.ctrlKey || event.metaKey) && 'Mod',
    event.altKey && 'Alt',
    event.shiftKey && 'Shift',
    event.key.length === 1 ? event.key.toLowerCase() : event.key,
  ];
  const handler = keymap[chord.filter(Boolean).join('+')];
  if (handler && !event.isComposing) {
    event.preventDefault();
    event.stopPropagation();
    handler();
  }
}
