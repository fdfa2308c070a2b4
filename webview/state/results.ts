// What a step yields, and running one that was kept.
import { signal } from '@preact/signals';
import { isCancellation, toFailure } from '../../extension/protocol/errors';
import type { PanelOutcome } from '../../extension/protocol/messages';
import { labelOf } from '../../extension/protocol/step-words';
import { pathsOf, type Step, type StepName } from '../../extension/protocol/steps';
import type { Model } from '../model/model';
import { assumedUnit } from './kept-steps';
import type { Work } from './work';

/** The file's own mesh, or what a step made of the result before it. */
export interface Result {
  label: string;
  model: Model;
  step?: Step;
  /** See `keyOf`. */
  key?: string;
  warnings: string[];
  /** The step put the mesh in another place, size or unit, so it cannot share a camera with its source. */
  moved: boolean;
}

export interface Derived<Name extends StepName = StepName> extends Result {
  step: Step<Name>;
  outcome: PanelOutcome<Name>;
}

/** A step that gave no result. `cause` is null where the user cancelled it. */
export interface Halt {
  source: Result;
  key: string;
  cause: string | null;
}

/** Counts the changes on disk to each file that a step reads. */
const fileVersions = signal(new Map<string, number>());

export const versionOf = (path: string) => fileVersions.value.get(path) ?? 0;

export function noteChangeTo(path: string): void {
  fileVersions.value = new Map(fileVersions.peek()).set(path, versionOf(path) + 1);
}

/** All that a step's result depends on, apart from its source. */
export const keyOf = (step: Step): string =>
  JSON.stringify([step, assumedUnit.value, pathsOf(step).map(versionOf)]);

export const originalOf = (model: Model): Result => ({
  label: 'Original',
  model,
  warnings: [],
  moved: false,
});

export async function derive<Name extends StepName>(
  work: Work,
  source: Model,
  step: Step<Name>,
): Promise<Derived<Name>> {
  const key = keyOf(step);
  const outcome = await work.call('runStep', { mesh: source.id, step, assumeUnit: assumedUnit.peek() });
  return {
    label: labelOf(step),
    model: await work.load(outcome.mesh),
    step,
    key,
    warnings: outcome.warnings,
    moved: 'matrix' in outcome,
    outcome: outcome as PanelOutcome<Name>,
  };
}

/** Without the outcome, whose maps and marks only a preview draws. */
export const toKeep = ({ outcome: _, ...result }: Derived): Result => result;

export async function repeat(work: Work, source: Result, step: Step): Promise<Result | Halt> {
  const key = keyOf(step);
  try {
    return toKeep(await derive(work, source.model, step));
  } catch (error) {
    return { source, key, cause: isCancellation(error) ? null : toFailure(error).message };
  }
}
