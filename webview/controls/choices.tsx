import type { ComponentChildren } from 'preact';
import { useId } from 'preact/hooks';

export interface Choice<T> {
  value: T;
  label: string;
  tip?: string;
  disabled?: boolean;
}

interface ChoiceProps<T> {
  label: string;
  value: T;
  choices: readonly Choice<T>[];
  onChange(value: T): void;
}

/** A few short choices side by side. With `wide`, they take the whole row and the label is only spoken. */
export function Segmented<const T>({
  label,
  value,
  choices,
  onChange,
  wide,
}: ChoiceProps<T> & { wide?: boolean }) {
  const name = useId();
  return (
    <div class={wide ? 'field wide' : 'field'} role="radiogroup" aria-label={label}>
      {!wide && <span class="field-label">{label}</span>}
      <div class="segmented">
        {choices.map((choice) => (
          <label key={choice.label} data-tip={choice.tip}>
            <input
              type="radio"
              name={name}
              checked={choice.value === value}
              disabled={choice.disabled}
              onChange={() => onChange(choice.value)}
            />
            <span>{choice.label}</span>
          </label>
        ))}
      </div>
    </div>
  );
}

export function Select<const T>({ label, value, choices, onChange }: ChoiceProps<T>) {
  const id = useId();
  return (
    <div class="field">
      <label class="field-label" for={id}>
        {label}
      </label>
      <select id={id} onChange={(event) => onChange(choices[event.currentTarget.selectedIndex].value)}>
        {choices.map((choice, index) => (
          <option key={index} selected={choice.value === value} disabled={choice.disabled}>
            {choice.label}
          </option>
        ))}
      </select>
    </div>
  );
}

interface CheckboxProps {
  checked: boolean;
  onChange(checked: boolean): void;
  children: ComponentChildren;
  tip?: string;
  disabled?: boolean;
}

export function Checkbox({ checked, onChange, children, tip, disabled }: CheckboxProps) {
  return (
    <label class="checkbox" data-tip={tip}>
      <input
        type="checkbox"
        checked={checked}
        disabled={disabled}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {children}
    </label>
  );
}
