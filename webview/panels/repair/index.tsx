import { defectsOf } from '../../../extension/protocol/findings';
import type { PanelOutcome } from '../../../extension/protocol/messages';
import { Segmented } from '../../controls/choices';
import { Figure, Figures, Note, Section, Warnings } from '../../controls/layout';
import { Slider } from '../../controls/slider';
import { Marks } from '../../drawables/marks';
import { useDrawable } from '../../drawables/use-drawable';
import { formatCount, formatLength, formatTiming } from '../../format';
import { beforeAndAfter, ResultActions, usePreviewed } from '../../frame/before-after';
import type { View, ViewProps } from '../../frame/view';
import { ViewFrame } from '../../frame/view-frame';
import type { Legend } from '../../layers/color-scale';
import { BACK_FACE, CLAY, rgba } from '../../layers/palette';
import { diagonalOf } from '../../model/vectors';
import { unit } from '../../state/appearance';
import { inspect, inspectionOf, useInspection } from '../../state/inspection';
import { useJob } from '../../state/use-job';
import type { Derived, Recipe } from '../../state/work';
import { legendOf, markDefects, showsBacks } from '../findings/overview';
import { options, repairOptions } from './options';
import { Outcome } from './outcome';
import { Steps } from './steps';

type Preview = PanelOutcome<'repair'>['preview'];

const CHANGES = {
  added: { color: rgba('#1fb879'), label: 'added' },
  flipped: { color: rgba('#1f6fe8'), label: 'turned over' },
  removed: { color: rgba('#ffc61a'), label: 'dropped' },
};

const changeMarks = (preview: Preview | undefined, changes: (keyof Preview)[]) =>
  preview
    ? changes.map((change) => ({ highlight: preview[change], ...CHANGES[change], outlined: true }))
    : [];

function changeLegend(preview: Preview | undefined, backs: boolean): Legend | false {
  const made = changeMarks(preview, ['added', 'flipped', 'removed']).filter(
    ({ highlight }) => highlight.triangles.length > 0,
  );
  const swatches = backs ? [{ color: BACK_FACE, label: 'back of a face', striped: true }, ...made] : made;
  return swatches.length > 0 && { swatches };
}

function Rebuilding({ outcome, stale }: { outcome: PanelOutcome<'rebuild'> | undefined; stale: boolean }) {
  return (
    <>
      <Note>
        Wraps everything that is inside in a new closed surface. Colours, textures and detail finer than a
        cell are lost.
      </Note>
      <Slider
        label="Resolution"
        tip="Cells along the longest side"
        min={32}
        max={1024}
        limits={[8, 2048]}
        step={1}
        logarithmic
        format={formatCount}
        value={options.value.resolution}
        onChange={(resolution) => options.set({ resolution })}
      />
      <Figures stale={stale}>
        <Figure label="Cell size">{outcome && formatLength(outcome.cellSize, unit.value, 3)}</Figure>
        <Figure label="Time">{outcome && formatTiming(outcome)}</Figure>
      </Figures>
    </>
  );
}

function Repair({ model }: ViewProps) {
  const { method, show, resolution } = options.value;
  const recipe: Recipe<'repair' | 'rebuild'> =
    method === 'mend'
      ? { label: 'Repaired', operation: 'repair', params: repairOptions() }
      : { label: 'Rebuilt', operation: 'rebuild', params: { resolution } };
  const job = useJob(
    method === 'mend' ? 'Repairing' : 'Rebuilding',
    model,
    async function* (work) {
      await work.rest();
      const result = await work.derive(model, recipe);
      yield result;
      await inspect(work, result.model);
    },
    [JSON.stringify(recipe)],
    { patienceMilliseconds: 0 },
  );
  const result = job.value?.recipe.operation === recipe.operation ? job.value : undefined;
  usePreviewed(result);
  const stale = JSON.stringify(result?.recipe) !== JSON.stringify(recipe);
  const mended = method === 'mend' ? (result as Derived<'repair'> | undefined)?.outcome : undefined;
  const before = useInspection(model, true);
  const after = result && inspectionOf(result.model).value;

  const { value: defects } = useJob(
    'Marking the defects',
    result?.model ?? model,
    show === 'findings' && result
      ? (work) => Promise.all([markDefects(work, model), markDefects(work, result.model)])
      : null,
    [],
  );
  const preview = show === 'changes' ? mended?.preview : undefined;
  const marks = [changeMarks(preview, ['removed']), changeMarks(preview, ['added', 'flipped'])].map(
    (changes, pane) => useDrawable(() => new Marks(defects?.[pane] ?? changes), [defects, preview]),
  );
  const look = { color: show === 'nothing' ? undefined : CLAY, backFaces: show === 'changes' };
  const panes = beforeAndAfter({ model, ...look }, { model: result?.model, ...look });

  return (
    <ViewFrame
      panes={panes.map((pane, index) => ({ ...pane, objects: [marks[index]] }))}
      legends={[
        show === 'changes' ? changeLegend(preview, showsBacks(before)) : legendOf(defects?.flat() ?? []),
      ]}
    >
      <Section title="Repair">
        <Segmented
          wide
          label="Method"
          value={method}
          onChange={(method) => options.set({ method })}
          choices={[
            { value: 'mend', label: 'Mend', tip: 'Changes only what is broken' },
            { value: 'rebuild', label: 'Rebuild as solid', tip: 'For what mending cannot put right' },
          ]}
        />
        {method === 'mend' ? (
          <Steps outcome={mended} stale={stale} diagonal={diagonalOf(model.info.bounds)} />
        ) : (
          <Rebuilding outcome={(result as Derived<'rebuild'> | undefined)?.outcome} stale={stale} />
        )}
      </Section>
      <Section title="Result">
        <Segmented
          wide
          label="Mark"
          value={show}
          onChange={(show) => options.set({ show })}
          choices={[
            { value: 'changes', label: 'Changes', tip: 'What was added, turned over and dropped' },
            { value: 'findings', label: 'Findings', tip: 'The defects before and after' },
            { value: 'nothing', label: 'Unmarked', tip: 'Both as they are, in their own colours' },
          ]}
        />
        <Outcome before={before} after={after} />
        {mended?.changed === false && <Note>These steps found nothing to change.</Note>}
        {mended && after && defectsOf(after).length > 0 && (
          <Note>
            For what is left, try{' '}
            <button type="button" class="link" onClick={() => options.set({ method: 'rebuild' })}>
              Rebuild as solid
            </button>
            .
          </Note>
        )}
        <Warnings texts={result?.outcome.warnings} />
        <ResultActions result={result} ready={!stale} />
      </Section>
    </ViewFrame>
  );
}

export const repair: View = {
  title: 'Repair',
  icon: 'tools',
  description: 'mend the defects, or rebuild as a solid',
  Component: Repair,
};
