import type { ComponentChildren } from 'preact';
import { type Rgba, toCss } from '../../extension/protocol/palette';
import { capitalized, sentence } from '../format';
import { storedOptions } from '../state/stored';
import { Icon } from './buttons';

const collapsed = storedOptions<Record<string, boolean>>('collapsed', {});

interface SectionProps {
  title: string;
  /** Shown at the right of the title, such as a count. */
  badge?: string;
  children: ComponentChildren;
}

/** A part of the side panel that can be folded away. */
export function Section({ title, badge, children }: SectionProps) {
  const open = !collapsed.value[title];
  return (
    <section class="section" aria-label={title}>
      <h2>
        <button type="button" aria-expanded={open} onClick={() => collapsed.set({ [title]: open })}>
          <Icon name={open ? 'chevron-down' : 'chevron-right'} />
          {title}
          {badge && <span class="badge">{badge}</span>}
        </button>
      </h2>
      {open && <div class="section-body">{children}</div>}
    </section>
  );
}

/** Labelled values. `stale` dims them while newer ones are on their way. */
export function Figures({ children, stale }: { children: ComponentChildren; stale?: boolean }) {
  return (
    <dl class="figures" aria-busy={stale}>
      {children}
    </dl>
  );
}

export function Figure({
  label,
  tip,
  children,
}: {
  label: string;
  tip?: string;
  children: ComponentChildren;
}) {
  return (
    <div data-figure={label} data-tip={tip}>
      <dt>{label}</dt>
      <dd>{children ?? '–'}</dd>
    </div>
  );
}

export function Note({ children, warning }: { children: ComponentChildren; warning?: boolean }) {
  return (
    <p class={warning ? 'note warning' : 'note'}>
      {warning && <Icon name="warning" />}
      <span>{children}</span>
    </p>
  );
}

/** An engine's warnings. */
export function Warnings({ texts = [] }: { texts: string[] | undefined }) {
  return texts.map((text) => (
    <Note key={text} warning>
      {sentence(capitalized(text))}
    </Note>
  ));
}

export function ColorChip({ color, striped }: { color: Rgba; striped?: boolean }) {
  return <span class={striped ? 'chip striped' : 'chip'} style={{ backgroundColor: toCss(color) }} />;
}
