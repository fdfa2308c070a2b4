import { useMemo } from 'preact/hooks';
import { signedDistanceScale } from '../../../extension/protocol/color-scale';
import { type Patch, type PlaneImage, WHOLE } from '../../drawables/plane';
import { paintOf } from '../../layers/paint';
import type { Model } from '../../model/model';
import { restingProjection } from '../../scene/camera';
import { sceneBounds } from '../../scene/subject';
import { unit } from '../../state/appearance';
import { useJob } from '../../state/use-job';
import type { Work } from '../../state/work';
import type { SectionPlane } from './section-plane';

/**
 * A coarse image, at two bytes a sample, stays under 100 KB for a slow link, and a fine one has about a sample
 * for each pixel. Distances take longer to compute, but are smooth, so fewer samples do.
 */
const SAMPLES = {
  winding: { coarse: 200 ** 2, fine: 900 ** 2 },
  distance: { coarse: 100 ** 2, fine: 400 ** 2 },
};

function patchInView(plane: SectionPlane): Patch | null {
  const view = restingProjection.value;
  const { width, height } = view.lens;
  const rays = [0, width].flatMap((x) => [0, height].map((y) => view.rayAt(x, y, sceneBounds.value)));
  return plane.patchBetween(rays);
}

/** The whole plane, coarse while it is dragged and then fine, and finer still for the part zoomed into. */
export function useSectionImages(
  model: Model,
  plane: SectionPlane,
  signedDistance: boolean,
  toSolid: boolean,
) {
  const label = signedDistance ? 'Computing distances' : 'Computing winding numbers';
  const { coarse, fine } = SAMPLES[signedDistance ? 'distance' : 'winding'];
  const sample = async (work: Work, patch: Patch, samples: number) => {
    const lattice = plane.lattice(patch, samples);
    const field = await work.run('windingOnPlane', { mesh: model.id, signedDistance, toSolid, ...lattice });
    return { width: lattice.width, height: lattice.height, patch, field };
  };

  const whole = useJob(
    label,
    model,
    async function* (work) {
      yield sample(work, WHOLE, coarse);
      await work.rest();
      yield sample(work, WHOLE, fine);
    },
    [plane, signedDistance, toSolid],
    { patienceMilliseconds: 2000 },
  );
  const patch = whole.current ? patchInView(plane) : null;
  const part = useJob(label, model, patch && ((work) => sample(work, patch, fine)), [patch?.join()], {
    patienceMilliseconds: 0,
  });

  const [image, closeUp] = useMemo(
    () =>
      [whole.value, part.value].map((sampled) => {
        if (!sampled || !whole.value) return undefined;
        const { range, meaning } = whole.value.field.layer;
        const style =
          meaning === 'winding'
            ? { title: 'Winding number' }
            : { title: 'Signed distance', unit: unit.value, range, scale: signedDistanceScale(range) };
        return { ...sampled, paint: paintOf(sampled.field.layer, style) } satisfies PlaneImage;
      }),
    [whole.value, part.value, unit.value],
  );
  return { image, closeUp, current: whole.current };
}
