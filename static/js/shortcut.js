// Which key presses may act as shortcuts.

/** AltGr types Polish letters. Some systems report it as Ctrl with Alt, and others by its name. */
export const hasAlt = (event) => event.altKey || event.getModifierState("AltGraph");

export const isPlain = (event) => !(event.ctrlKey || event.metaKey || hasAlt(event));
