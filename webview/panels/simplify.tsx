import { resolveLength } from '../../extension/protocol/length';
import { bulkOf } from '../../extension/protocol/mesh';
import type { Step } from '../../extension/protocol/steps';
import { Checkbox, Segmented } from '../controls/choices';
import { Figure, Figures, Note, Section, Warnings } from '../controls/layout';
import { parseNumber } from '../controls/parse-number';
import { Slider } from '../controls/slider';
import { formatCount, formatLength, formatNumber, formatPercent, formatTiming, unitSymbol } from '../format';
import { beforeAndAfter } from '../frame/before-after';
import { ResultActions } from '../frame/result-actions';
import type { ViewProps } from '../frame/view';
import { ViewFrame } from '../frame/view-frame';
import { diagonalOf } from '../model/vectors';
import { unit } from '../state/appearance';
import { draftOf } from '../state/drafts';
import { usePreview } from '../state/preview';
import { storedOptions } from '../state/stored';
import { useErrorMap } from './error-map';
import { NewDefects } from './new-defects';

type Target = Pick<Step<'simplify'>, 'triangles' | 'ratio' | 'maxError'>;

const draft = draftOf('simplify');
const options = storedOptions('simplify', {
  /** Which kind of target to offer, until the draft has one. */
  toError: false,
  /** The target of the other kind, for when the user switches back. */
  setAside: {} as Target,
  heatMap: false,
});

/** A tetrahedron's. */
const FEWEST_TRIANGLES = 4;
/** Where to start: a clear saving that still looks like the mesh. The error is a share of the diagonal. */
const FIRST_TRY = { ratio: 0.25, error: 0.001 };

const setTarget = (target: Target) =>
  draft.set({ triangles: undefined, ratio: undefined, maxError: undefined, ...target });

/** A share is kept as one, so that it suits the file's next version, and other files in a recipe. */
const isShare = (typed: string | undefined) => !!typed?.trim().endsWith('%');

export function Simplify({ model }: ViewProps) {
  const { heatMap, setAside } = options.value;
  const { triangles: count, ratio, maxError: distance, method = 'quadric' } = draft.value;
  const total = model.info.triangles;
  const diagonal = diagonalOf(bulkOf(model.info));
  const fewest = Math.min(FEWEST_TRIANGLES, total);

  const chosen = (count ?? ratio ?? distance) !== undefined;
  const limit = (chosen ? distance !== undefined : options.value.toError) ? 'error' : 'triangles';
  const firstTry: Target =
    limit === 'error'
      ? { maxError: Number((diagonal * FIRST_TRY.error).toPrecision(1)) }
      : total * FIRST_TRY.ratio < fewest
        ? { triangles: fewest }
        : { ratio: FIRST_TRY.ratio };
  const step = { ...draft.value, ...(!chosen && firstTry) };
  const triangles = Math.min(total, step.triangles ?? Math.round(total * (step.ratio ?? 1)));
  // Without a unit, a recipe's "0.1mm" fails with its reason, and the box shows the bare number meanwhile.
  const maxError = resolveLength(step.maxError ?? 0, { ...model.info, unit: unit.value ?? 'millimeter' });
  const switchLimit = (next: typeof limit) => {
    options.set({ toError: next === 'error', setAside: { triangles: count, ratio, maxError: distance } });
    setTarget((setAside.maxError !== undefined) === (next === 'error') ? setAside : {});
  };

  const preview = usePreview<'simplify'>('Simplifying', model, step, { live: true });
  const { result } = preview;

  const errorMap = useErrorMap(model, heatMap ? result?.model : undefined, result?.outcome.error.max);
  const outcome = result?.outcome;
  const length = (value: number) => formatLength(value, unit.value, 3);

  return (
    <ViewFrame
      panes={beforeAndAfter(
        { model, paint: errorMap.before },
        { model: result?.model, paint: errorMap.after },
      )}
      legends={[errorMap.before?.legend]}
    >
      <Section title="Simplify">
        <Segmented
          wide
          label="Simplify to"
          value={limit}
          onChange={switchLimit}
          choices={[
            { value: 'triangles', label: 'To a count', tip: 'As close as possible with this many triangles' },
            {
              value: 'error',
              label: 'To an error',
              tip: 'As few triangles as possible within this distance',
            },
          ]}
        />
        {limit === 'triangles' ? (
          <Slider
            key="triangles"
            label="Triangles"
            tip="Type a count, such as 5000 or 5k, or a share, such as 10%"
            min={Math.max(fewest, Math.round(total / 1000))}
            max={total}
            limits={[1, total]}
            step={1}
            logarithmic
            whole={total}
            format={formatCount}
            value={triangles}
            onChange={(triangles, typed) =>
              setTarget(
                isShare(typed) ? { ratio: Math.min(1, parseNumber(typed!, 1)!) || 1 / total } : { triangles },
              )
            }
          />
        ) : (
          <Slider
            key="error"
            label="Largest error"
            tip="Type a distance, or a share of the diagonal, such as 0.1%"
            min={diagonal / 1e5}
            max={diagonal / 20}
            limits={[diagonal / 1e9, diagonal]}
            logarithmic
            whole={diagonal}
            suffix={unitSymbol(unit.value)}
            format={(value) => formatNumber(value, 3)}
            value={maxError}
            onChange={(value, typed) =>
              setTarget({
                maxError: isShare(typed)
                  ? `${Number(((100 * value) / diagonal).toPrecision(3))}%`
                  : Number(value.toPrecision(3)),
              })
            }
          />
        )}
        <Segmented
          wide
          label="Method"
          value={method}
          onChange={(method) => draft.set({ method })}
          choices={[
            {
              value: 'quadric',
              label: 'Quadric',
              tip: 'Keeps the shape best: spends triangles where it curves',
            },
            { value: 'shortest-edge', label: 'Shortest edge', tip: 'Keeps triangles even in size' },
          ]}
        />
        <Checkbox
          checked={heatMap}
          onChange={(heatMap) => options.set({ heatMap })}
          tip="Colours each mesh by its distance from the other"
        >
          Error heat map
        </Checkbox>
        <Figures stale={!preview.current && !preview.halted}>
          <Figure label="Before">{formatCount(total)}</Figure>
          <Figure label="After">
            {outcome &&
              `${formatCount(outcome.mesh.triangles)} (${formatPercent(outcome.mesh.triangles / total)})`}
          </Figure>
          <Figure label="RMS error" tip="Of the distance between the two surfaces, measured both ways">
            {outcome && length(outcome.error.rms)}
          </Figure>
          <Figure
            label="Largest error"
            tip={outcome && `${formatPercent(outcome.error.max / diagonal, 2)} of the diagonal`}
          >
            {outcome && length(outcome.error.max)}
          </Figure>
          {outcome && outcome.error.colour > 0 && (
            <Figure label="Colour error" tip="The largest change in a channel of a vertex or face colour">
              {formatPercent(outcome.error.colour)}
            </Figure>
          )}
          <Figure label="Time">{outcome && formatTiming(outcome)}</Figure>
        </Figures>
        {preview.current &&
          limit === 'triangles' &&
          !outcome?.reachedTarget &&
          outcome?.warnings.length === 0 && (
            <Note warning>No more edges can be collapsed without damaging the mesh.</Note>
          )}
        <Warnings texts={outcome?.warnings} />
        {result && <NewDefects source={model} result={result.model} />}
      </Section>
      <ResultActions {...preview} />
    </ViewFrame>
  );
}
