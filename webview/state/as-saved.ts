// A result is judged as its file will hold it. STL and glTF hold floats, and rounding to those can join what was
// apart or make faces cross.
import { capacityOf, usualOutput, type WritableFormat } from '../../extension/protocol/formats';
import type { Inspection } from '../../extension/protocol/operations/inspect';
import { endsSolid, unitForSaving } from '../../extension/protocol/steps';
import type { Model } from '../model/model';
import { file, results, stepIndex } from './document';
import { assumedUnit } from './kept-steps';
import { preview } from './preview';
import { useJob } from './use-job';
import type { Work } from './work';

/** What `meshlens run` would save the model with, given the steps that led to it. */
export function savingOptionsOf(model: Model): { unit: string | null; keepSound: boolean } {
  const kept = results.value.findIndex((result) => result.model === model);
  const path =
    kept >= 0
      ? results.value.slice(0, kept + 1)
      : [...results.value.slice(0, stepIndex.value + 1), preview.value?.result];
  const steps = path.flatMap((result) => result?.step ?? []);
  return { unit: unitForSaving(steps, assumedUnit.value), keepSound: endsSolid(steps) };
}

/** For a job's inputs. */
export const savingKeyOf = (model: Model) => JSON.stringify(savingOptionsOf(model));

/** The format that Save offers first. */
export const usualFormat = (): WritableFormat => usualOutput(file.value?.format);

/** By format and options. Undefined where the file would hold the mesh exactly. */
const known = new WeakMap<Model, Map<string, Inspection | undefined>>();

/** `own` is the model's own inspection, whose unit and volume are kept: the file's may be in metres. */
export async function inspectAs(
  work: Work,
  model: Model,
  own: Inspection,
  wanted: WritableFormat[],
): Promise<Inspection[]> {
  const options = savingOptionsOf(model);
  const found = known.get(model) ?? known.set(model, new Map()).get(model)!;
  const keyOf = (format: WritableFormat) => JSON.stringify([format, options]);
  const formats = wanted.filter((format) => !found.has(keyOf(format)) && rounds(format, own));
  if (formats.length > 0) {
    const { inspections } = await work.run('inspectAs', { mesh: model.id, formats, ...options });
    for (const format of formats) found.set(keyOf(format), inspections[format]);
  }
  return wanted.map((format) => {
    const saved = found.get(keyOf(format));
    return saved ? { ...saved, unit: own.unit, volume: own.volume ?? saved.volume } : own;
  });
}

const rounds = (format: WritableFormat, own: Inspection) =>
  own.triangles > 0 && capacityOf(format).positions === 'float';

/** The model's findings in the usual format, once they are known. The file's own mesh is taken as it is. */
export function useAsSaved(
  model: Model,
  own: Inspection | undefined,
  background = false,
): Inspection | undefined {
  const format = usualFormat();
  const wanted = own && model.id !== file.value?.mesh.id && rounds(format, own);
  const { value } = useJob(
    'Checking the result',
    model,
    wanted ? (work) => inspectAs(work, model, own, [format]) : null,
    [format, savingKeyOf(model)],
    { background },
  );
  return wanted ? value?.[0] : own;
}
