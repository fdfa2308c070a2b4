import { useErrorBoundary, useLayoutEffect, useRef } from 'preact/hooks';
import { toFailure } from '../../extension/protocol/errors';
import { stepOfView, type ViewId } from '../../extension/protocol/views';
import { Button } from '../controls/buttons';
import { Note, Section } from '../controls/layout';
import type { ViewProps } from '../frame/view';
import { ViewFrame } from '../frame/view-frame';
import { vscode } from '../host/vscode';
import { VIEWS } from '../panels';
import { projection, restingProjection } from '../scene/camera';
import { navigateWith } from '../scene/navigation';
import { viewport } from '../scene/viewport';
import { busy } from '../state/activity';
import { currentStep, requestedName } from '../state/document';
import { described } from '../state/preview';
import { catchingUp } from '../state/replay';
import { shownViewId } from './choose-view';
import { Detail } from './detail';
import { EmptyPicture } from './empty-picture';
import { Gizmo } from './gizmo';
import { Help, helpOpen } from './help';
import { History } from './history';
import { FailurePage, Status } from './status';
import { Toolbar } from './toolbar';
import { Tools } from './tools';
import { VerdictBar } from './verdict-bar';

function Picture() {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    viewport.attach(element.current!);
    navigateWith(element.current!);
    // The arrow keys then work as soon as the panel has the keyboard.
    const takeFocus = () =>
      document.activeElement === document.body &&
      element.current!.focus({ focusVisible: false } as FocusOptions);
    if (document.hasFocus()) takeFocus();
    window.addEventListener('focus', takeFocus);
  }, []);
  return (
    <div
      ref={element}
      class="picture"
      role="application"
      tabIndex={0}
      aria-label={`3D view of ${requestedName.value}. Arrow keys orbit, and pan with Shift.`}
      aria-busy={busy.value || viewport.stale.value || restingProjection.value !== projection.value}
    />
  );
}

/** A fault in one view leaves the picture and the other views working. */
function GuardedView({ id, model }: ViewProps & { id: ViewId }) {
  const { title, Component } = VIEWS[id];
  const [error, retry] = useErrorBoundary((cause) =>
    vscode.postMessage({ type: 'log', text: `${cause?.stack}` }),
  );
  const plain = [{ surfaces: [{ model }] }];
  // A step that was set up on a passing result would be kept in the middle of the list.
  if (model.isSketch || (catchingUp.value && stepOfView(id))) return <ViewFrame panes={plain} />;
  if (!error) return <Component model={model} />;
  return (
    <ViewFrame panes={plain}>
      <Section title={title}>
        <Note warning>This view failed: {toFailure(error).message}</Note>
        <Button onClick={retry}>Try Again</Button>
      </Section>
    </ViewFrame>
  );
}

export function App() {
  const model = currentStep.value?.model;
  const shown = described.value?.model;
  const viewId = shownViewId();
  return (
    <main class={model ? 'app' : 'app empty'}>
      {model && <Toolbar />}
      <History />
      {shown && <VerdictBar model={shown} />}
      <Picture />
      {shown && (
        <div class="furniture">
          <Tools />
          <Detail model={shown} />
          <Gizmo />
          <EmptyPicture />
        </div>
      )}
      {model && <GuardedView key={viewId} id={viewId} model={model} />}
      <FailurePage />
      <Status />
      {helpOpen.value && <Help />}
    </main>
  );
}
