import type { ComponentChildren } from 'preact';
import type { PanelOutcome } from '../../../extension/protocol/messages';
import { describeStep, REPAIR_STEPS, type RepairStep, STEPS } from '../../../extension/protocol/repair-words';
import { IconButton } from '../../controls/buttons';
import { Checkbox } from '../../controls/choices';
import { NumberBox } from '../../controls/slider';
import { formatCount, formatNumber, unitSymbol } from '../../format';
import { unit } from '../../state/appearance';
import { mendOptions } from './options';

const DEFAULT_DEBRIS_SIZE = 0.01;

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
      {mendOptions.value[option] !== undefined && (
        <IconButton
          icon="discard"
          label="Back to the default"
          onClick={() => mendOptions.set({ [option]: undefined })}
        />
      )}
      {children}
    </div>
  );
}

interface StepsProps {
  outcome: PanelOutcome<'repair'> | undefined;
  stale: boolean;
  diagonal: number;
}

/** Each step with its switch, how much it did, and its limit. */
export function Steps({ outcome, stale, diagonal }: StepsProps) {
  const { weldTolerance, maxHoleEdges, debrisSize } = mendOptions.value;
  const limits: Partial<Record<RepairStep, ComponentChildren>> = {
    weld: (
      <Limit label="Within" option="weldTolerance">
        <NumberBox
          label="Weld tolerance"
          value={weldTolerance ?? outcome?.weldTolerance ?? 0}
          whole={diagonal}
          suffix={unitSymbol(unit.value)}
          format={(value) => formatNumber(value, 3)}
          onChange={(value) => mendOptions.set({ weldTolerance: Math.max(0, value) })}
        />
      </Limit>
    ),
    fillHoles: (
      <Limit label="Most edges" option="maxHoleEdges">
        <NumberBox
          label="Most edges of a hole to fill"
          value={maxHoleEdges ?? Infinity}
          format={(value) => (value === Infinity ? 'any' : formatCount(value))}
          onChange={(value) => mendOptions.set({ maxHoleEdges: Math.max(3, Math.round(value)) })}
        />
      </Limit>
    ),
    dropDebris: (
      <Limit label="Smaller than" option="debrisSize">
        <NumberBox
          label="Size of debris, in percent of the whole mesh"
          value={100 * (debrisSize ?? DEFAULT_DEBRIS_SIZE)}
          whole={100}
          suffix="%"
          onChange={(value) => mendOptions.set({ debrisSize: Math.max(0, Math.min(1, value / 100)) })}
        />
      </Limit>
    ),
  };
  return (
    <ul class="repair-steps" aria-label="Steps" aria-busy={stale}>
      {REPAIR_STEPS.map((step) => {
        const on = mendOptions.value[step] ?? true;
        const count = on ? outcome?.steps[step] : undefined;
        return (
          <li key={step}>
            <Checkbox checked={on} tip={TIPS[step]} onChange={(next) => mendOptions.set({ [step]: next })}>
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
