// The heat map of a step's error. The error is measured both ways, and its largest may lie on either mesh.
import { usePaint } from '../layers/use-paint';
import type { Model } from '../model/model';
import { useJob } from '../state/use-job';

/** Paints for `model` and for `result`, on one scale that ends at the `largest` error. None without a result. */
export function useErrorMap(model: Model, result: Model | undefined, largest = 0) {
  const { value: maps } = useJob(
    'Measuring the error',
    model,
    result
      ? async (work) => {
          const [mesh, other] = [model.id, work.own(result.retain()).id];
          const before = (await work.run('distanceMap', { mesh, other })).layer;
          const after = (await work.run('distanceMap', { mesh: other, other: mesh })).layer;
          return { result, largest, before, after };
        }
      : null,
    [result],
  );
  // Where nothing changed, the distances are only rounding, which should stay uncoloured.
  const reach = maps?.largest || model.display.size / 1000;
  const options = { title: 'Distance from the result, and back', range: [0, reach] as [number, number] };
  return {
    before: usePaint(maps?.before, options),
    // The last result's map may stay on the original meanwhile, but does not fit the new result.
    after: usePaint(maps?.result === result ? maps?.after : undefined, options),
  };
}
