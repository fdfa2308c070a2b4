// Stand-ins: saying that one is shown, and drawing more of the mesh where the user zooms in.
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Focus } from '../../extension/protocol/operations/display';
import { formatCount, formatCountOf } from '../format';
import type { Model } from '../model/model';
import { restingProjection } from '../scene/camera';
import { nextFocus } from '../scene/focus';
import type { Look } from '../scene/surface';
import { viewport } from '../scene/viewport';
import { useJob } from '../state/use-job';

/** Detail is fetched after each move, so it has fewer triangles than the largest stand-ins. */
const DETAIL_BUDGET = 1_000_000;
/** The stand-in reaches a little into its detail, which hides the crack between them. */
const OVERLAP = 0.98;
const HURRIED = { patienceMilliseconds: 0 };

function useFocus(standIn: Model | undefined): Focus | null {
  const last = useRef<Focus | null>(null);
  const view = restingProjection.value;
  last.current = useMemo(() => (standIn ? nextFocus(last.current, view, standIn) : null), [standIn, view]);
  return last.current;
}

/** Has the viewport draw each of these looks with its detail, and returns the details of their models. */
function useDetails(model: Model, looks: Look[]): Map<Model, Model> | undefined {
  const focus = useFocus(looks.at(0)?.model);
  const standIns = [...new Set(looks.map((look) => look.model))];
  const { value: fetched } = useJob(
    'Adding detail',
    model,
    focus &&
      (async (work) => {
        const details = new Map<Model, Model>();
        for (const standIn of standIns.map((standIn) => work.own(standIn.retain())))
          details.set(standIn, await work.loadDetail(standIn, focus, DETAIL_BUDGET));
        return { focus, details };
      }),
    [focus, standIns.map(({ id }) => id).join()],
    HURRIED,
  );

  const painted = looks.flatMap(({ model, paint }) =>
    paint?.layer.key && fetched?.details.has(model) ? { mesh: model.id, key: paint.layer.key } : [],
  );
  const { value: repacked } = useJob(
    'Adding detail',
    model,
    fetched && painted.length > 0
      ? async (work) => {
          const request = { focus: fetched.focus, budget: DETAIL_BUDGET };
          const outcomes = await Promise.all(
            painted.map((layer) => work.run('repackLayer', { ...layer, ...request })),
          );
          return { fetched, layers: outcomes.flatMap(({ packed }) => packed ?? []) };
        }
      : null,
    [fetched, JSON.stringify(painted)],
    HURRIED,
  );

  const layers = repacked?.fetched === fetched ? repacked?.layers : undefined;
  const detailOf = (look: Look): Look | undefined => {
    const model = fetched?.details.get(look.model);
    if (!model?.drawnCount) return undefined;
    if (!look.paint) return { ...look, model };
    const layer = layers?.find(({ key }) => key === look.paint?.layer.key);
    return layer && { ...look, model, paint: { ...look.paint, layer } };
  };
  useLayoutEffect(() => {
    viewport.refine.value = (look) => {
      const detail = detailOf(look);
      if (!fetched || !detail) return [look];
      const { centre, radius } = fetched.focus;
      return [
        { ...look, focus: { centre, radius: radius * OVERLAP, inside: false } },
        { ...detail, focus: { centre, radius, inside: true } },
      ];
    };
  }, [fetched, layers]);
  return looks.some(detailOf) ? fetched?.details : undefined;
}

export function Detail({ model }: { model: Model }) {
  const looks = viewport.panes.value
    .flatMap(({ surfaces }) => surfaces)
    .filter((look) => look.model.display.standIn);
  const details = useDetails(
    model,
    looks.filter((look) => !look.model.isSketch),
  );
  if (looks.length === 0) return null;

  const { info, drawnCount, isPointCloud, isSketch } = looks[0].model;
  const total = isPointCloud
    ? formatCountOf(info.vertices, 'point')
    : formatCountOf(info.triangles, 'triangle');
  const full = details && [...details.values()].every(({ display }) => !display.standIn);
  const state = isSketch
    ? 'First sketch'
    : full
      ? 'Full detail here'
      : details
        ? 'Finer stand-in here'
        : 'Stand-in';
  return (
    <p
      class="stand-in floating"
      role="status"
      data-tip="The picture leaves detail out until you zoom in. Findings, sections, figures and saving use the full mesh."
    >
      <strong>{state}</strong> <span>{details ? total : `${formatCount(drawnCount)} of ${total}`}</span>
    </p>
  );
}
