import { verdictOf } from '../../extension/protocol/verdict';
import { VerdictIcon } from '../controls/verdict-icon';
import type { ViewProps } from '../frame/view';
import { activeViewId } from '../state/active-view';
import { unit } from '../state/appearance';
import { uninspectable, useInspection } from '../state/inspection';

/** Whether the mesh is sound, in every view. The picture never waits for it. */
export function VerdictBar({ model }: ViewProps) {
  const inspection = useInspection(model, true);
  const verdict = inspection && verdictOf(inspection, unit.value);
  const failed = !verdict && uninspectable.value === model;
  const flawed = verdict?.level === 'minor' || verdict?.level === 'unsound';
  return (
    <div class="verdict-bar" data-level={verdict?.level ?? 'pending'}>
      <VerdictIcon level={failed ? 'empty' : verdict?.level} />
      <span class="verdict ellipsis" role="status" data-tip={flawed ? verdict.text : undefined}>
        {verdict?.text ?? (failed ? 'Could not be checked for defects' : 'Checking for defects…')}
      </span>
      {flawed && activeViewId.value !== 'findings' && (
        <button type="button" class="link" onClick={() => (activeViewId.value = 'findings')}>
          Show Findings
        </button>
      )}
    </div>
  );
}
