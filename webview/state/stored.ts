import { type Signal, signal } from '@preact/signals';
import { vscode } from '../host/vscode';
import { fromVersion1 } from './migrate';

/**
 * Raise it when a stored value changes its meaning, and bring the old one along in migrate.ts. Adding or removing
 * a field needs no new version.
 */
const VERSION = 2;
const SAVE_DELAY_MILLISECONDS = 150;

const saved = vscode.getState() as { version?: number; values?: Record<string, unknown> } | undefined;
const { version = VERSION, values: savedValues = {} } = saved ?? {};

/** Such state is neither read nor written over, so that it is all there when that version is back. */
export const storedByNewerVersion = version > VERSION;

const values = storedByNewerVersion ? {} : version === 1 ? fromVersion1(savedValues) : savedValues;
let saveTimer: number | undefined;

/** A signal whose value, plain JSON, survives a reload of the window. */
export function stored<T>(key: string, initial: T): Signal<T> {
  const state = signal(key in values ? (values[key] as T) : initial);
  state.subscribe((value) => {
    values[key] = value;
    if (storedByNewerVersion) return;
    clearTimeout(saveTimer);
    saveTimer = window.setTimeout(
      () => vscode.setState({ version: VERSION, values }),
      SAVE_DELAY_MILLISECONDS,
    );
  });
  return state;
}

export interface Options<T> {
  readonly value: T;
  set(changes: Partial<T>): void;
}

/** Stored options. One that was added since they were saved takes its default. */
export function storedOptions<T extends object>(key: string, defaults: T): Options<T> {
  const state = stored(key, defaults);
  state.value = { ...defaults, ...state.peek() };
  return {
    get value() {
      return state.value;
    },
    set: (changes) => void (state.value = { ...state.peek(), ...changes }),
  };
}
