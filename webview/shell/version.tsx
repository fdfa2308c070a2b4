// Which version of the file the picture is of, where that is not simply the one on disk.
import { Icon } from '../controls/buttons';
import { file, isVariable, readFile } from '../state/document';
import { freshness } from '../state/freshness';
import { partner } from './partner';

export function VersionLabel() {
  const { name = partner.value?.ownLabel, commit } = file.value?.version ?? {};
  if (!name) return null;
  return (
    <span class="version ellipsis" data-tip={commit}>
      <strong>{name}</strong> {commit}
    </span>
  );
}

/** Stands in for the verdict's icon, so that an old verdict never has its tick. */
export function StaleMark() {
  if (freshness.value === 'outdated') {
    const tip = `The ${isVariable.value ? 'variable' : 'file'} has changed or is gone, and this is an earlier version. Click to read it again.`;
    return (
      <button type="button" class="stale-mark outdated" data-tip={tip} onClick={() => readFile()}>
        <Icon name="history" /> Outdated
      </button>
    );
  }
  return freshness.value === 'reloading' ? (
    <span class="stale-mark" data-tip="Reading the file's new version">
      <Icon name="sync" />
    </span>
  ) : (
    <span class="stale-mark outdated" data-tip="A program has the file open for writing">
      <Icon name="edit" /> Still being written
    </span>
  );
}
