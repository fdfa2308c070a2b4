import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Icon } from './buttons';

export interface MenuItem {
  title: string;
  /** A codicon's name, or a drawing. */
  icon: ComponentChildren;
  description?: string;
  /** More words that a search finds it by. */
  keywords?: string;
  shortcut?: string;
  disabled?: boolean;
  /** Draws a line above it. */
  startsGroup?: boolean;
  run(): void;
}

interface MenuProps {
  label: string;
  /** It opens below this. */
  anchor: HTMLElement;
  items: MenuItem[];
  /** Gives it a search box, with this as its hint. */
  search?: string;
  onClose(): void;
}

const MARGIN_PIXELS = 6;

/** The items that have every word, those with all of them in their titles first. */
function matching(items: MenuItem[], query: string): MenuItem[] {
  const words = query.toLowerCase().split(/\s+/);
  const hasAll = (...texts: (string | undefined)[]) =>
    words.every((word) => texts.join(' ').toLowerCase().includes(word));
  const rank = ({ title, description }: MenuItem) => (hasAll(title) ? 0 : hasAll(title, description) ? 1 : 2);
  return items
    .filter(({ title, description, keywords }) => hasAll(title, description, keywords))
    .sort((a, b) => rank(a) - rank(b));
}

/** A list of things to do, which takes the keyboard until one is chosen. */
export function Menu({ label, anchor, items, search, onClose }: MenuProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  const [query, setQuery] = useState('');
  const [pointed, setPointed] = useState<string>();
  const listed = matching(items, query);
  const usable = listed.filter((item) => !item.disabled);
  const active = usable.find((item) => item.title === pointed) ?? usable.at(0);
  const activeId = active && `${id}-${listed.indexOf(active)}`;

  useLayoutEffect(() => {
    const element = dialog.current!;
    element.showModal();
    const { left, bottom } = anchor.getBoundingClientRect();
    const furthest = innerWidth - element.offsetWidth - MARGIN_PIXELS;
    element.style.left = `${Math.max(MARGIN_PIXELS, Math.min(left, furthest))}px`;
    element.style.top = `${bottom + 2}px`;
    element.style.maxHeight = `${innerHeight - bottom - 2 * MARGIN_PIXELS}px`;
  }, []);
  useLayoutEffect(
    () => document.getElementById(activeId ?? '')?.scrollIntoView({ block: 'nearest' }),
    [activeId],
  );

  const choose = (item: MenuItem | undefined) => {
    if (!item || item.disabled) return;
    dialog.current!.close();
    item.run();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || /^F\d/.test(event.key)) return;
    event.stopPropagation(); // The panel's own keys rest meanwhile.
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (by && active) setPointed(usable.at((usable.indexOf(active) + by) % usable.length)!.title);
    else if (event.key === 'Enter') choose(active);
    else return;
    event.preventDefault();
  };

  return (
    <dialog
      ref={dialog}
      class="menu floating"
      aria-label={label}
      onClose={onClose}
      onClick={(event) => event.target === dialog.current && dialog.current!.close()}
      onKeyDown={onKeyDown}
    >
      {search && (
        <div class="menu-search">
          <input
            type="search"
            aria-label={search}
            aria-controls={id}
            aria-activedescendant={activeId}
            placeholder={search}
            spellcheck={false}
            onInput={(event) => {
              setQuery(event.currentTarget.value);
              setPointed(undefined);
            }}
          />
        </div>
      )}
      <ul id={id} role="listbox" aria-label={label} aria-activedescendant={activeId} tabIndex={0}>
        {listed.map((item, index) => (
          <li
            key={item.title}
            id={`${id}-${index}`}
            role="option"
            class={item.startsGroup && !query ? 'starts-group' : undefined}
            aria-selected={item === active}
            aria-disabled={item.disabled}
            onPointerMove={() => item.disabled || setPointed(item.title)}
            onClick={() => choose(item)}
          >
            {typeof item.icon === 'string' ? <Icon name={item.icon} /> : item.icon}
            <span class="menu-title">{item.title}</span>
            {item.shortcut && <kbd>{item.shortcut}</kbd>}
            {item.description && <span class="menu-description">{item.description}</span>}
          </li>
        ))}
      </ul>
      {listed.length === 0 && (
        <p class="menu-empty" role="status">
          Nothing matches.
        </p>
      )}
    </dialog>
  );
}
