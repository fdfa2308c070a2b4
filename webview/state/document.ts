// The file, and the chain of results that were made from it.
import { batch, computed, signal } from '@preact/signals';
import { type Failure, isCancellation, toFailure } from '../../extension/protocol/errors';
import type { OpenedFile, SequencePlace } from '../../extension/protocol/messages';
import { sentence } from '../format';
import { vscode } from '../host/vscode';
import type { Model } from '../model/model';
import { type Notice, showNotice, until } from './activity';
import { DOUBT_MILLISECONDS, freshness, halfWritten } from './freshness';
import { editing, kept, setSteps, stepsArrived } from './kept-steps';
import { Latest, type Turn } from './latest';
import { type Derived, type Halt, originalOf, repeat, type Result, toKeep } from './results';
import { stored } from './stored';
import { Work } from './work';

/** While a script rewrites the file faster than it can be read, some version must still get through. */
const RELOAD_PATIENCE_MILLISECONDS = 30_000;

/** The name of the file that was last asked for, which may not have been readable. */
export const requestedName = stored('file', '');
/** The panel shows a variable of a running program, in place of a file. */
export const isVariable = signal(false);
export const file = signal<OpenedFile | null>(null);
/** Why there is nothing to show. Once there is a picture, failures are notices beside it. */
export const openFailure = signal<Failure | null>(null);
export const sequence = signal<SequencePlace | null>(null);

/** The file's mesh, then the result of each kept step that has run. replay.ts runs the others. */
export const results = signal<Result[]>([]);
/** The last kept step that was cancelled or failed. */
export const halt = signal<Halt | null>(null);

/** The place in `results` that the views should work on. Editing a step, they work on its source. */
export const wantedIndex = computed(() => editing.value?.index ?? kept.value.shown);
export const stepIndex = computed(() => Math.min(wantedIndex.value, results.value.length - 1));
export const currentStep = computed<Result | undefined>(() => results.value[stepIndex.value]);

export function setResults(next: Result[]): void {
  for (const { model } of next) model.retain();
  for (const { model } of results.peek()) model.dispose();
  results.value = next;
}

/** Its step takes the place of the one being edited, or goes in after the one shown. Later ones run again. */
export function keepResult(result: Derived): void {
  const index = stepIndex.peek();
  const { steps } = kept.peek();
  const edited = editing.peek()?.index;
  batch(() => {
    setResults([...results.peek().slice(0, index + 1), toKeep(result)]);
    setSteps(edited === undefined ? steps.toSpliced(index, 0, result.step) : steps.with(edited, result.step));
  });
}

/** Stops at the first step that gives no result. */
async function repeatSteps(work: Work, original: Result): Promise<{ made: Result[]; stop: Halt | null }> {
  const made = [original];
  for (const step of kept.peek().steps) {
    const next = await repeat(work, made.at(-1)!, step);
    if (!('model' in next)) return { made, stop: next };
    made.push(next);
  }
  return { made, stop: null };
}

const loads = new Latest(RELOAD_PATIENCE_MILLISECONDS);
const removeNotices: (() => void)[] = [];

function replaceNotices(texts: string[], action?: Notice['action']): void {
  for (const remove of removeNotices.splice(0)) remove();
  removeNotices.push(
    ...texts.map((text) => showNotice({ severity: 'warning', text: sentence(text), action })),
  );
}

/** Why a file that looks half written is shown: it has not changed for a while, or the user said so. */
type Trust = 'rested' | 'told' | null;
let doubtTimer: number | undefined;
let requests = 0;

/** A first picture comes as soon as it can. One that is there changes only when the steps have run again. */
async function load({ signal: abortSignal }: Turn, trust: Trust): Promise<void> {
  const request = requests;
  const name = requestedName.peek();
  const first = results.peek().every(({ model }) => model.isSketch);
  const giveUp = (failure: Failure) =>
    batch(() => {
      openFailure.value = failure;
      file.value = null;
      setResults([]);
    });
  const keepPicture = (cause: string, action?: Notice['action']) => {
    freshness.value = 'outdated';
    replaceNotices([`Showing the last version that could be read. ${cause}`], action);
  };
  const onCancel = () => {
    loads.cancel();
    freshness.value = 'outdated';
    if (first) giveUp({ kind: 'cancelled', message: 'opening was cancelled.' });
  };
  const work = new Work(`Reading ${name}`, { signal: abortSignal, onCancel });
  try {
    const opened = await work.call('open', null);
    const unfinished = halfWritten(opened, file.peek());
    if (!first && !trust && unfinished) {
      vscode.postMessage({ type: 'release', mesh: opened.mesh.id });
      if (unfinished.doubtful && request === requests)
        doubtTimer = window.setTimeout(() => requestLoad('rested'), DOUBT_MILLISECONDS);
      return keepPicture(`${name} ${unfinished.cause}`, {
        label: 'Show Anyway',
        run: () => requestLoad('told'),
      });
    }
    const showSketch = (model: Model) =>
      batch(() => {
        file.value = opened;
        setResults([originalOf(model)]);
      });
    // Whoever steps through a program waits for each picture, and would rather have a rough one soon.
    const isAwaited = first || (isVariable.peek() && kept.peek().steps.length === 0);
    const original = originalOf(await work.load(opened.mesh, isAwaited ? showSketch : undefined));
    const warnings = [...opened.warnings, ...original.model.warnings];
    if (trust === 'rested' && unfinished) warnings.push(`This file ${unfinished.cause}`);
    await until(() => stepsArrived.value);
    const { made, stop } = first ? { made: [original], stop: null } : await repeatSteps(work, original);
    // After Cancel the new version is still shown, as far as its steps have come.
    if (abortSignal.aborted && !work.wasCancelled) return;
    batch(() => {
      openFailure.value = null;
      file.value = opened;
      setResults(made);
      halt.value = stop;
      freshness.value = request === requests ? 'current' : 'reloading';
      replaceNotices(warnings);
    });
  } catch (error) {
    if (isCancellation(error)) return;
    const failure = toFailure(error);
    if (first) giveUp(failure);
    else keepPicture(`${name}: ${failure.message}`);
  } finally {
    work.finish();
    work.dispose();
  }
}

function requestLoad(trust: Trust): void {
  requests++;
  clearTimeout(doubtTimer);
  if (freshness.peek() === 'current') freshness.value = 'reloading';
  loads.request((turn) => load(turn, trust));
}

export function readFile(name = requestedName.peek()): void {
  requestedName.value = name;
  openFailure.value = null;
  requestLoad(null);
}
