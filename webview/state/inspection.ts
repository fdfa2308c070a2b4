import { type Signal, signal } from '@preact/signals';
import { isCancellation } from '../../extension/protocol/errors';
import type { Inspection } from '../../extension/protocol/operations/inspect';
import type { Model } from '../model/model';
import { useJob } from './use-job';
import type { Work } from './work';

/** The model whose inspection failed last. */
export const uninspectable = signal<Model | null>(null);

const known = new WeakMap<Model, Signal<Inspection | undefined>>();

/** The model's findings, once anybody has asked for them. */
export function inspectionOf(model: Model): Signal<Inspection | undefined> {
  if (!known.has(model)) known.set(model, signal());
  return known.get(model)!;
}

export async function inspect(work: Work, model: Model): Promise<Inspection> {
  const state = inspectionOf(model);
  try {
    return state.peek() ?? (state.value = (await work.run('inspect', { mesh: model.id })).inspection);
  } catch (error) {
    if (!isCancellation(error)) uninspectable.value = model;
    throw error;
  }
}

/** In the background, it shows no progress and gives way to all other work. */
export function useInspection(model: Model, background = false): Inspection | undefined {
  const inspection = inspectionOf(model).value;
  const wanted = !inspection && !model.isSketch;
  useJob('Inspecting', model, wanted ? (work) => inspect(work, model) : null, [], { background });
  return inspection;
}
