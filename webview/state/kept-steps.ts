// The file's list of steps, and the changes that a user can make to it. What the steps yield is in document.ts.
import { batch, computed, signal } from '@preact/signals';
import {
  changedTo,
  type KeptSteps,
  NO_STEPS,
  redone,
  type StepList,
  undone,
} from '../../extension/protocol/kept-steps';
import type { Step } from '../../extension/protocol/steps';
import { stepOfView, viewOfStep } from '../../extension/protocol/views';
import { vscode } from '../host/vscode';
import { activeViewId } from './active-view';
import { settings } from './settings';
import { stored } from './stored';

export const kept = signal(NO_STEPS);
/** False until the extension host has said what the file's steps are. */
export const stepsArrived = signal(false);

/** The kept step whose view is open, with the user's changes so far. */
export const editing = signal<{ index: number; step: Step } | null>(null);
activeViewId.subscribe((view) => {
  if (stepOfView(view) !== editing.peek()?.step.operation) editing.value = null;
});

/** A unit's name, or 'none'. Null follows the setting. */
const chosenUnit = stored<string | null>('unit', null);

/** The unit to read the file in, should its format have none. */
export const assumedUnit = computed(() => {
  const unit = kept.value.assumeUnit ?? chosenUnit.value ?? settings.value.assumedUnit;
  return unit === 'none' ? null : unit;
});

function show(next: KeptSteps): void {
  batch(() => {
    // Or the next Keep would replace whichever step is now in that place.
    if (editing.peek()) activeViewId.value = 'shaded';
    kept.value = next;
  });
}

function commit(next: KeptSteps): void {
  show(next);
  vscode.postMessage({ type: 'steps', kept: next });
}

/** Left behind by version 1 of the stored view state, which held the steps itself. */
const inherited = stored<StepList | null>('inheritedSteps', null);

let inDiff = false;

/** A diff is of the files, so its side shows the file itself until the user picks a step. */
export function noteDiff(isSide: boolean): void {
  if (isSide && !inDiff) kept.value = { ...kept.peek(), shown: 0 };
  inDiff = isSide;
}

export function receiveSteps(next: KeptSteps): void {
  // Two panels on one file may look at different steps.
  const listOf = ({ steps, assumeUnit }: StepList) => JSON.stringify([steps, assumeUnit]);
  if (stepsArrived.peek() && listOf(next) === listOf(kept.peek())) return;
  batch(() => {
    show(inDiff ? { ...next, shown: 0 } : next);
    const list = inherited.peek();
    if (list) commit(next.steps.length > 0 ? changedTo(next, list) : { ...NO_STEPS, ...list });
    inherited.value = null;
    stepsArrived.value = true;
  });
}

/** After any change, the picture shows where the whole list leads. */
export function setSteps(steps: Step[], assumeUnit = assumedUnit.peek() ?? undefined): void {
  const list = { steps, shown: steps.length, assumeUnit: steps.length > 0 ? assumeUnit : undefined };
  commit(changedTo(kept.peek(), list));
}

export const removeStep = (index: number) => setSteps(kept.peek().steps.toSpliced(index, 1));
export const undo = () => kept.peek().undo.length > 0 && commit(undone(kept.peek()));
export const redo = () => kept.peek().redo.length > 0 && commit(redone(kept.peek()));

/** 0 is the file itself. */
export function goToStep(shown: number): void {
  if (shown >= 0 && shown <= kept.peek().steps.length) commit({ ...kept.peek(), shown });
}

export function editStep(index: number): void {
  const step = kept.peek().steps[index];
  batch(() => {
    editing.value = { index, step };
    activeViewId.value = viewOfStep(step.operation);
  });
}

export function chooseUnit(unit: string): void {
  const now = kept.peek();
  batch(() => {
    chosenUnit.value = unit;
    if (now.steps.length === 0) return;
    kept.value = changedTo(now, { ...now, assumeUnit: unit === 'none' ? undefined : unit });
    vscode.postMessage({ type: 'steps', kept: kept.peek() });
  });
}
