import type { ComponentChildren } from 'preact';
import { resolveLength } from '../../extension/protocol/length';
import { bulkOf } from '../../extension/protocol/mesh';
import { OPERATIONS } from '../../extension/protocol/operations';
import type { Inspection } from '../../extension/protocol/operations/inspect';
import { describeStep, REPAIR_STEPS, type RepairStep, STEPS } from '../../extension/protocol/repair-words';
import { verdictOf } from '../../extension/protocol/verdict';
import { IconButton } from '../controls/buttons';
import { Checkbox } from '../controls/choices';
import { Note } from '../controls/layout';
import { NumberBox } from '../controls/slider';
import { formatCount, formatNumber, unitSymbol } from '../format';
import { MakeSolidLink } from '../frame/make-solid-link';
import type { ViewProps } from '../frame/view';
import { diagonalOf } from '../model/vectors';
import { unit } from '../state/appearance';
import { draftOf } from '../state/drafts';
import type { Preview } from '../state/preview';
import { StepView } from './step';
import { Form } from './step/form';

const draft = draftOf('repair');
const USUAL = OPERATIONS.repair.options.parse({});
/** Any other option of a repair gets a plain control. */
const LAID_OUT = ['skip', 'weldTolerance', 'fill', 'maxHoleEdges', 'debrisSize'];

const TIPS: Record<RepairStep, string> = {
  weld: 'Joins vertices on open edges that lie within the tolerance',
  dropDegenerate: 'Removes triangles that have no area',
  dropDuplicates: 'Keeps one of the triangles that lie on each other',
  orient: 'Makes neighbours agree, and shells face outward. Real cavities stay.',
  splitNonManifold: 'Gives each sheet that meets at an edge or a vertex its own copy of it',
  fillHoles: 'Closes each loop of open edges with a patch',
  dropBuried: 'Removes parts that lie wholly inside another. Real cavities stay.',
  dropDebris: 'Removes parts that are tiny beside the whole mesh',
};

interface LimitProps {
  label: string;
  option: 'weldTolerance' | 'maxHoleEdges' | 'debrisSize';
  children: ComponentChildren;
}

function Limit({ label, option, children }: LimitProps) {
  return (
    <div class="limit">
      <span class="field-label">{label}</span>
      {draft.value[option] !== undefined && (
        <IconButton
          icon="discard"
          label="Back to the default"
          onClick={() => draft.set({ [option]: undefined })}
        />
      )}
      {children}
    </div>
  );
}

/** Each part of the repair with its switch, how much it did, and its limit. */
function Parts({ model, result, current, halted }: ViewProps & Preview<'repair'>) {
  const { skip = [], weldTolerance, maxHoleEdges, debrisSize } = draft.value;
  const outcome = result?.outcome;
  const measured = { ...model.info, unit: unit.value ?? 'millimeter' };
  const toggle = (part: RepairStep, on: boolean) => {
    const next = REPAIR_STEPS.filter((other) => (other === part ? !on : skip.includes(other)));
    draft.set({ skip: next.length > 0 ? next : undefined });
  };
  const limits: Partial<Record<RepairStep, ComponentChildren>> = {
    weld: (
      <Limit label="Within" option="weldTolerance">
        <NumberBox
          label="Weld tolerance"
          value={resolveLength(weldTolerance ?? outcome?.weldTolerance ?? 0, measured)}
          whole={diagonalOf(bulkOf(model.info))}
          suffix={unitSymbol(unit.value)}
          format={(value) => formatNumber(value, 3)}
          onChange={(value) => draft.set({ weldTolerance: Math.max(0, value) })}
        />
      </Limit>
    ),
    fillHoles: (
      <>
        <div class="limit">
          <Form operation="repair" only={(name) => name === 'fill'} />
        </div>
        <Limit label="Most edges" option="maxHoleEdges">
          <NumberBox
            label="Most edges of a hole to fill"
            value={maxHoleEdges ?? Infinity}
            format={(value) => (value === Infinity ? 'any' : formatCount(value))}
            onChange={(value) => draft.set({ maxHoleEdges: Math.max(3, Math.round(value)) })}
          />
        </Limit>
      </>
    ),
    dropDebris: (
      <Limit label="Smaller than" option="debrisSize">
        <NumberBox
          label="Size of debris, in percent of the whole mesh"
          value={100 * (debrisSize ?? USUAL.debrisSize)}
          whole={100}
          suffix="%"
          onChange={(value) => draft.set({ debrisSize: Math.max(0, Math.min(1, value / 100)) })}
        />
      </Limit>
    ),
  };
  return (
    <ul class="repair-steps" aria-label="Parts of the repair" aria-busy={!current && !halted}>
      {REPAIR_STEPS.map((step) => {
        const on = !skip.includes(step);
        const count = on ? outcome?.steps[step] : undefined;
        return (
          <li key={step}>
            <Checkbox checked={on} tip={TIPS[step]} onChange={(next) => toggle(step, next)}>
              <span>{STEPS[step].title}</span>
            </Checkbox>
            {!!count && (
              <span class="tally" data-tip={describeStep(step, count)}>
                {formatCount(count)}
              </span>
            )}
            {on && limits[step]}
          </li>
        );
      })}
    </ul>
  );
}

function remarks({ result }: Preview<'repair'>, after: Inspection | undefined) {
  return (
    <>
      {result?.outcome.changed === false && <Note>There was nothing to change.</Note>}
      {after && verdictOf(after).level === 'unsound' && (
        <Note>
          For what is left, use <MakeSolidLink />.
        </Note>
      )}
    </>
  );
}

export function Repair({ model }: ViewProps) {
  const controls = (preview: Preview<'repair'>) => (
    <>
      <Parts model={model} {...preview} />
      <Form operation="repair" only={(name) => !LAID_OUT.includes(name)} />
    </>
  );
  return <StepView model={model} operation="repair" controls={controls} remarks={remarks} />;
}
