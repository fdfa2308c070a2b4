import { signal } from '@preact/signals';
import { useLayoutEffect, useRef } from 'preact/hooks';

export interface Shortcut {
  /** As in KeyboardEvent.key, in lower case. Shift is left to `run`. */
  keys: string[];
  /** Held with Ctrl, or on a Mac with Cmd. */
  withControl?: boolean;
  /** For the help overlay. */
  label: string;
  run(key: string, shift: boolean): void;
}

const groups = signal<{ current: Shortcut[] }[]>([]);

export const allShortcuts = () => groups.value.flatMap((group) => group.current);

/** The shortcuts work, and are listed in the help, for as long as the component is mounted. */
export function useShortcuts(shortcuts: Shortcut[]): void {
  const group = useRef(shortcuts);
  group.current = shortcuts;
  useLayoutEffect(() => {
    groups.value = [...groups.peek(), group];
    return () => void (groups.value = groups.peek().filter((other) => other !== group));
  }, []);
}

/** In these, every key but Esc is the box's own. */
const TAKES_TYPING = 'input[type=text], input[type=search], select';

export function handleShortcut(event: KeyboardEvent): void {
  // Many keyboards need AltGr or Option for a bracket.
  const composed = event.getModifierState('AltGraph') || (event.altKey && '[]{}'.includes(event.key));
  if (event.defaultPrevented || (event.altKey && !composed)) return;
  const control = event.metaKey || (event.ctrlKey && !composed);
  const key = event.key.toLowerCase();
  if (key !== 'escape' && (event.target as Element).matches(TAKES_TYPING)) return;
  const shortcut = allShortcuts().findLast(
    ({ keys, withControl = false }) => withControl === control && keys.includes(key),
  );
  if (!shortcut) return;
  event.preventDefault();
  if (control) event.stopPropagation(); // Or VS Code would act on it too.
  shortcut.run(key, event.shiftKey);
}
