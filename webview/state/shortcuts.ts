import { signal } from '@preact/signals';
import { useLayoutEffect, useRef } from 'preact/hooks';

export interface Shortcut {
  /** As in KeyboardEvent.key, in lower case. Shift is left to `run`. */
  keys: string[];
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

export function handleShortcut(event: KeyboardEvent): void {
  // Many keyboards need AltGr or Option for a bracket.
  const composed = event.getModifierState('AltGraph') || (event.altKey && '[]{}'.includes(event.key));
  if (event.defaultPrevented || event.metaKey || (!composed && (event.ctrlKey || event.altKey))) return;
  const target = event.target as Element;
  if (target.matches('input[type=text], input[type=search], select')) return;
  const key = event.key.toLowerCase();
  const shortcut = allShortcuts().findLast(({ keys }) => keys.includes(key));
  if (!shortcut) return;
  event.preventDefault();
  shortcut.run(key, event.shiftKey);
}
