import { signal } from '@preact/signals';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { IconButton } from '../controls/buttons';
import { capitalized } from '../format';
import { allShortcuts, type Shortcut } from '../state/shortcuts';

export const helpOpen = signal(false);

const POINTER: [string[], string][] = [
  [['Drag', 'Arrows'], 'Orbit'],
  [['Right-drag', 'Shift+drag'], 'Pan'],
  [['Wheel'], 'Zoom to the cursor'],
  [['Double-click'], 'Orbit about that point'],
];

const CONTROL = navigator.userAgent.includes('Mac') ? 'Cmd' : 'Ctrl';

export const withControlKey = (key: string) => `${CONTROL}+${key}`;

function keyNames({ keys, withControl }: Shortcut): string[] {
  if (withControl) return keys.map((key) => withControlKey(capitalized(key)));
  if (keys.length > 3) return [`${keys[0]}–${keys.at(-1)}`];
  return keys.filter((key) => key !== '=').map((key) => (key === 'escape' ? 'Esc' : capitalized(key)));
}

export function Help() {
  const dialog = useRef<HTMLDialogElement>(null);
  const close = () => dialog.current!.close();
  useLayoutEffect(() => dialog.current!.showModal(), []);
  const rows = [
    ...POINTER,
    ...allShortcuts().map((shortcut) => [keyNames(shortcut), shortcut.label] as const),
  ];
  return (
    <dialog
      ref={dialog}
      class="help floating"
      aria-label="Mouse and keys"
      onClose={() => (helpOpen.value = false)}
      onClick={(event) => event.target === dialog.current && close()}
      onKeyDown={(event) => event.key === 'Escape' && event.stopPropagation()}
    >
      <header>
        <h1>Mouse and keys</h1>
        <IconButton icon="close" label="Close" onClick={close} />
      </header>
      <dl tabIndex={0}>
        {rows.map(([keys, label]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </dialog>
  );
}
