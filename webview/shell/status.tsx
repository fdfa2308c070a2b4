import { useState } from 'preact/hooks';
import type { Failure, Setting } from '../../extension/protocol/errors';
import { Actions, Button, Icon, IconButton } from '../controls/buttons';
import { capitalized, formatCount, sentence } from '../format';
import { vscode } from '../host/vscode';
import { viewport } from '../scene/viewport';
import { activities, type Activity, type Notice, notices } from '../state/activity';
import { isVariable, openFailure, readFile, requestedName } from '../state/document';
import { useShortcuts } from '../state/shortcuts';

const MOST_NOTICES = 3;

function cancelAll(): void {
  for (const activity of activities.peek()) activity.cancel();
}

function ProgressCard({ activity }: { activity: Activity }) {
  const { stage, fraction } = activity.progress.value;
  const percent = Math.round(fraction * 100);
  return (
    <div class="progress floating">
      <span class="ellipsis">{stage}…</span>
      <button type="button" class="link" data-tip="Cancel" data-key="Esc" onClick={cancelAll}>
        Cancel
      </button>
      <div
        class="progress-track"
        role="progressbar"
        aria-label={stage}
        aria-valuenow={fraction > 0 ? percent : undefined}
      >
        <div style={fraction > 0 ? { width: `${percent}%` } : undefined} />
      </div>
    </div>
  );
}

function NoticeCard({ notice }: { notice: Notice }) {
  const dismiss = () => (notices.value = notices.value.filter((other) => other !== notice));
  return (
    <div class={`notice floating ${notice.severity}`} role={notice.severity === 'error' ? 'alert' : 'status'}>
      <Icon name={notice.severity} />
      <span>{capitalized(notice.text)}</span>
      {notice.action && (
        <button type="button" class="link" onClick={notice.action.run}>
          {notice.action.label}
        </button>
      )}
      <IconButton icon="close" label="Dismiss" onClick={dismiss} />
    </div>
  );
}

/** Progress and notices, over the picture. */
export function Status() {
  const [expanded, setExpanded] = useState(false);
  useShortcuts([{ keys: ['escape'], label: 'Cancel what is being computed', run: cancelAll }]);
  const activity = activities.value.at(0);
  const listed = expanded ? notices.value : notices.value.slice(-MOST_NOTICES);
  const unlisted = notices.value.length - listed.length;
  return (
    <div class="status">
      {listed.map((notice, index) => (
        <NoticeCard key={index} notice={notice} />
      ))}
      {unlisted > 0 && <Button onClick={() => setExpanded(true)}>Show {formatCount(unlisted)} More</Button>}
      {activity && <ProgressCard key="progress" activity={activity} />}
    </div>
  );
}

function StoppedBySetting({ message, setting }: { message: string; setting: Setting }) {
  return (
    <div class="failure" role="alert">
      <Icon name="settings-gear" />
      <h1>A setting keeps Mesh Lens from running</h1>
      <p>{sentence(capitalized(message))}</p>
      <Actions>
        <Button primary onClick={() => vscode.postMessage({ type: 'openSetting', setting })}>
          Open the Setting
        </Button>
        <Button onClick={readFile}>Try Again</Button>
      </Actions>
    </div>
  );
}

function OpenFailure({ kind, message, setting }: Failure) {
  if (setting) return <StoppedBySetting message={message} setting={setting} />;
  const cancelled = kind === 'cancelled';
  return (
    <div class="failure" role="alert">
      <Icon name={cancelled ? 'debug-pause' : 'error'} />
      <h1>{cancelled ? 'Not opened' : `This ${isVariable.value ? 'variable' : 'file'} could not be read`}</h1>
      <p>{sentence(`${requestedName.value}: ${message}`)}</p>
      <Actions>
        <Button primary onClick={readFile}>
          Try Again
        </Button>
        {!isVariable.value && (
          <Button onClick={() => vscode.postMessage({ type: 'reopenAsText' })}>Open as Text</Button>
        )}
      </Actions>
    </div>
  );
}

/** Takes the picture's place when there can be none. */
export function FailurePage() {
  if (openFailure.value) return <OpenFailure {...openFailure.value} />;
  if (!viewport.problem.value) return null;
  return (
    <div class="failure" role="alert">
      <Icon name="error" />
      <h1>The mesh cannot be drawn</h1>
      <p>{viewport.problem.value}</p>
      <Button primary onClick={() => viewport.wake()}>
        Try Again
      </Button>
    </div>
  );
}
