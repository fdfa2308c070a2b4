// The steps that a user has kept on a file. The panel changes them, and the extension host stores them.
import type { Step } from './steps';

export interface StepList {
  steps: Step[];
  /** The unit that the steps were made under, where the file's format has none. */
  assumeUnit?: string;
  /** How many of the steps the picture has had: 0 shows the file itself. */
  shown: number;
}

export interface KeptSteps extends StepList {
  /** The lists that Undo and Redo bring back, nearest last. */
  undo: StepList[];
  redo: StepList[];
}

export const NO_STEPS: KeptSteps = { steps: [], shown: 0, undo: [], redo: [] };

/** More than anybody steps back through, and still only some kilobytes to store at each change. */
const MOST_UNDOS = 100;

const listOf = ({ steps, assumeUnit, shown }: KeptSteps): StepList => ({ steps, assumeUnit, shown });

export function changedTo(kept: KeptSteps, list: StepList): KeptSteps {
  return { ...list, undo: [...kept.undo, listOf(kept)].slice(-MOST_UNDOS), redo: [] };
}

export function undone(kept: KeptSteps): KeptSteps {
  const list = kept.undo.at(-1);
  return list ? { ...list, undo: kept.undo.slice(0, -1), redo: [...kept.redo, listOf(kept)] } : kept;
}

export function redone(kept: KeptSteps): KeptSteps {
  const list = kept.redo.at(-1);
  return list ? { ...list, undo: [...kept.undo, listOf(kept)], redo: kept.redo.slice(0, -1) } : kept;
}
