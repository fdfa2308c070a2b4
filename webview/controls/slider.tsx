import { useState } from 'preact/hooks';
import { MathUtils } from 'three';
import { formatNumber } from '../format';
import { dragging } from '../state/activity';
import { parseNumber } from './parse-number';

interface NumberBoxProps {
  label: string;
  value: number;
  /** `typed` is the text that the value was read from, if it was. */
  onChange(value: number, typed?: string): void;
  format?(value: number): string;
  /** What 100% means, if a percentage may be typed. */
  whole?: number;
  suffix?: string;
}

interface TypedBoxProps<T> {
  label: string;
  text: string;
  /** Null for what cannot be taken. */
  parse(typed: string): T | null;
  onChange(value: T, typed: string): void;
  placeholder?: string;
  suffix?: string;
}

/** Takes effect on Enter or on leaving. What cannot be taken is marked, and changes nothing. */
export function TypedBox<T>({ label, text, parse, onChange, placeholder, suffix }: TypedBoxProps<T>) {
  const [typed, setTyped] = useState<string | null>(null);
  const parsed = typed === null ? null : parse(typed);
  const commit = () => {
    if (typed !== null && parsed !== null) onChange(parsed, typed);
    setTyped(null);
  };
  return (
    <span class="number-box">
      <input
        type="text"
        inputMode="decimal"
        spellcheck={false}
        aria-label={label}
        aria-invalid={typed !== null && parsed === null}
        placeholder={placeholder}
        value={typed ?? text}
        onFocus={(event) => event.currentTarget.select()}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onBlur={commit}
        onKeyDown={({ key }) => {
          if (key === 'Enter' && parsed !== null) commit();
          if (key === 'Escape') setTyped(null);
        }}
      />
      {suffix && <span>{suffix}</span>}
    </span>
  );
}

export function NumberBox({ value, format = formatNumber, whole, ...box }: NumberBoxProps) {
  return <TypedBox {...box} text={format(value)} parse={(typed) => parseNumber(typed, whole)} />;
}

interface SliderProps extends NumberBoxProps {
  min: number;
  max: number;
  /** Values are rounded to multiples of this. */
  step?: number;
  logarithmic?: boolean;
  /** What may be typed, where that is more than the slider reaches. */
  limits?: [number, number];
  tip?: string;
}

const NOTCHES = 1000;
const NOTCHES_A_KEY = 10;
const KEY_DIRECTIONS: Record<string, number | undefined> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
};

/** Tells jobs to stay coarse until the pointer is let go. */
export function holdUntilRelease(): void {
  dragging.value = true;
  const done = new AbortController();
  const release = () => {
    dragging.value = false;
    done.abort();
  };
  for (const type of ['pointerup', 'pointercancel', 'blur']) {
    window.addEventListener(type, release, { signal: done.signal });
  }
}

/** A slider with a number box. */
export function Slider({ min, max, step, logarithmic, limits = [min, max], tip, ...box }: SliderProps) {
  const { label, value, format = formatNumber, suffix = '' } = box;
  const [warp, unwarp] = logarithmic ? [Math.log, Math.exp] : [Number, Number];
  const fraction = MathUtils.clamp(MathUtils.inverseLerp(warp(min), warp(max), warp(value)), 0, 1);
  const valueAt = (notch: number) => unwarp(MathUtils.lerp(warp(min), warp(max), notch / NOTCHES));
  const set = (next: number, typed?: string) =>
    box.onChange(MathUtils.clamp(step ? Math.round(next / step) * step : next, ...limits), typed);

  // The browser's own step is one notch, which rounding can swallow.
  const stepByKey = (event: KeyboardEvent) => {
    const direction = KEY_DIRECTIONS[event.key];
    if (!direction) return;
    event.preventDefault();
    const change = Math.abs(
      valueAt(fraction * NOTCHES + direction * NOTCHES_A_KEY) - valueAt(fraction * NOTCHES),
    );
    set(value + direction * Math.max(change, step ?? 0));
  };

  return (
    <div class="slider">
      <span class="field-label" data-tip={tip}>
        {label}
      </span>
      <NumberBox {...box} onChange={set} />
      <input
        type="range"
        aria-label={label}
        aria-valuetext={`${format(value)} ${suffix}`.trim()}
        max={NOTCHES}
        value={fraction * NOTCHES}
        style={{ '--filled': `${fraction * 100}%` }}
        onPointerDown={holdUntilRelease}
        onKeyDown={stepByKey}
        onInput={(event) => set(valueAt(event.currentTarget.valueAsNumber))}
      />
    </div>
  );
}
