import { FORMATS } from '../../extension/protocol/formats';
import type { Inspection } from '../../extension/protocol/operations/inspect';
import { type Verdict, verdictOf } from '../../extension/protocol/verdict';
import { VerdictIcon } from '../controls/verdict-icon';
import { MakeSolidLink } from '../frame/make-solid-link';
import type { ViewProps } from '../frame/view';
import { activeViewId } from '../state/active-view';
import { unit } from '../state/appearance';
import { useAsSaved, usualFormat } from '../state/as-saved';
import { file } from '../state/document';
import { freshness } from '../state/freshness';
import { uninspectable, useInspection } from '../state/inspection';
import { StaleMark, VersionLabel } from './version';

/** It names the format where that makes the difference, since Findings shows the mesh as it is. */
function verdictAsSaved(own: Inspection, saved: Inspection): Verdict {
  const { level, text } = verdictOf(saved, unit.value);
  const differs = text !== verdictOf(own, unit.value).text;
  return { level, text: differs ? `As ${FORMATS[usualFormat()].name}: ${text}` : text };
}

/** Whether the mesh is sound, in every view. The picture never waits for it. */
export function VerdictBar({ model }: ViewProps) {
  const own = useInspection(model, true);
  const saved = useAsSaved(model, own, true);
  const verdict = own && saved && verdictAsSaved(own, saved);
  const failed = !verdict && uninspectable.value === model;
  const flawed = verdict?.level === 'minor' || verdict?.level === 'unsound';
  const stale = !model.isSketch && (freshness.value !== 'current' || file.value?.beingWritten);
  return (
    <div
      class="verdict-bar"
      data-level={stale ? 'stale' : (verdict?.level ?? 'pending')}
      data-freshness={freshness.value}
    >
      <VersionLabel />
      {stale ? <StaleMark /> : <VerdictIcon level={failed ? 'empty' : verdict?.level} />}
      <span class="verdict ellipsis" role="status" data-tip={flawed ? verdict.text : undefined}>
        {verdict?.text ?? (failed ? 'Could not be checked for defects' : 'Checking for defects…')}
      </span>
      {flawed && verdictOf(own!).level !== 'sound' && activeViewId.value !== 'findings' && (
        <button type="button" class="link" onClick={() => (activeViewId.value = 'findings')}>
          Show Findings
        </button>
      )}
      {verdict?.level === 'unsound' && activeViewId.value !== 'solidify' && <MakeSolidLink />}
    </div>
  );
}
