import type { ComponentChildren } from 'preact';

/** `name` is a codicon's. */
export function Icon({ name }: { name: string }) {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

interface ButtonProps {
  onClick(): void;
  children: ComponentChildren;
  icon?: string;
  tip?: string;
  primary?: boolean;
  disabled?: boolean;
}

export function Button({ onClick, children, icon, tip, primary, disabled }: ButtonProps) {
  return (
    <button
      type="button"
      class={primary ? 'button primary' : 'button'}
      data-tip={tip}
      disabled={disabled}
      onClick={() => onClick()}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

interface IconButtonProps {
  /** A codicon's name, or a drawing. */
  icon: ComponentChildren;
  label: string;
  onClick(): void;
  shortcut?: string;
  /** Makes it a toggle. */
  pressed?: boolean;
  disabled?: boolean;
}

export function IconButton({ icon, label, onClick, shortcut, pressed, disabled }: IconButtonProps) {
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={label}
      aria-pressed={pressed}
      data-tip={label}
      data-key={shortcut}
      disabled={disabled}
      onClick={() => onClick()}
    >
      {typeof icon === 'string' ? <Icon name={icon} /> : icon}
    </button>
  );
}

/** A row of buttons that share its width. */
export function Actions({ children }: { children: ComponentChildren }) {
  return <div class="actions">{children}</div>;
}
