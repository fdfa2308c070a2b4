import { effect, untracked } from '@preact/signals';
import { VIEWS } from '../panels';
import { activeViewId } from '../state/active-view';
import { showNotice } from '../state/activity';
import { currentStep } from '../state/document';

let removeNotice: (() => void) | undefined;

/** Answers a request for something that a point cloud does not have. */
export function sayNeedsFaces(title: string): void {
  removeNotice?.();
  removeNotice = showNotice({
    severity: 'info',
    text: `${title} needs faces, and this file has only points.`,
  });
}

// A command asks for its view before the file is read, and a rewrite can take the faces away.
effect(() => {
  const view = VIEWS[activeViewId.value];
  const refused = currentStep.value?.model.isPointCloud && view && !view.worksOnPoints;
  untracked(() => (refused ? sayNeedsFaces(view.title) : removeNotice?.()));
});
