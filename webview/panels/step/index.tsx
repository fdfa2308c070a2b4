// The view of a step that has none of its own. All that it shows follows from the step's definition.
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { toFailure } from '../../../extension/protocol/errors';
import type { Inspection } from '../../../extension/protocol/operations/inspect';
import { CLAY, rgba } from '../../../extension/protocol/palette';
import {
  definitionOf,
  parseStep,
  type Step,
  stepFieldsOf,
  type StepName,
} from '../../../extension/protocol/steps';
import { Segmented } from '../../controls/choices';
import { Note, Section, Warnings } from '../../controls/layout';
import { capitalized, sentence } from '../../format';
import { beforeAndAfter } from '../../frame/before-after';
import { ResultActions } from '../../frame/result-actions';
import type { ViewProps } from '../../frame/view';
import { ViewFrame, type ViewFrameProps } from '../../frame/view-frame';
import { camera } from '../../scene/camera';
import type { Pane } from '../../scene/viewport';
import { sourceUp } from '../../state/appearance';
import { useAsSaved } from '../../state/as-saved';
import { draftOf } from '../../state/drafts';
import { inspect, inspectionOf, useInspection } from '../../state/inspection';
import { type Preview, usePreview } from '../../state/preview';
import { storedOptions } from '../../state/stored';
import { useJob } from '../../state/use-job';
import { NewDefects } from '../new-defects';
import { RoundingNote } from '../rounding-note';
import { Account, ResultFigures } from './account';
import { type Marking, useMarks } from './changes';
import { Form } from './form';
import { Outcome } from './outcome';
import { useSecondMesh } from './second-mesh';

const SECOND_MESH = rgba('#4aa3ff');
/** Enough to see its shape, and the first mesh through it. */
const SECOND_OPACITY = 0.45;

/** Under the name of the first view that had it. */
const options = storedOptions('repair', { show: 'changes' as Marking });

/** Why the step cannot be run yet, if it cannot. */
function lackOf(step: Step): string | undefined {
  const missing = stepFieldsOf(step.operation).find(({ name, required }) => required && !(name in step));
  if (missing) return `Choose ${missing.description[0].toLowerCase()}${missing.description.slice(1)}`;
  try {
    parseStep(step);
  } catch (error) {
    return sentence(capitalized(toFailure(error).message));
  }
}

/** A choice that must be made starts on its first, and what the panel knows of the mesh need not be said again. */
function fallbacksFor(operation: StepName): Record<string, string> {
  const entries = stepFieldsOf(operation).flatMap((field) => {
    if (field.name === 'fromUp') return [[field.name, sourceUp.value]];
    return field.kind === 'choice' && field.required ? [[field.name, field.choices[0]]] : [];
  });
  return Object.fromEntries(entries);
}

interface StepViewProps<Name extends StepName> extends ViewProps {
  operation: Name;
  /** In place of the plain form. */
  controls?(preview: Preview<Name>): ComponentChildren;
  /** In place of the definition's sentences on what was done. */
  remarks?(preview: Preview<Name>, after: Inspection | undefined): ComponentChildren;
  /** Options that hold until the user sets them, so that there is a result to start from. */
  suggested?: Record<string, string>;
  /** Changes to the picture, whose panes are the mesh before and the mesh after. */
  picture?(panes: Pane[], preview: Preview<Name>): Pick<ViewFrameProps, 'panes' | 'legends' | 'overlay'>;
}

export function StepView<Name extends StepName>({
  model,
  operation,
  controls,
  remarks,
  suggested,
  picture,
}: StepViewProps<Name>) {
  const { title, summary, mends, result: schema } = definitionOf(operation);
  const fallbacks = useMemo(() => fallbacksFor(operation), [sourceUp.value]);
  // The engine knows the usual axis by itself, and a recipe without it suits files of other formats too.
  const { fromUp, ...others } = fallbacks;
  const implied = fromUp && fromUp !== model.info.up ? fallbacks : others;
  const { operation: _, ...chosen } = draftOf(operation).value;
  const step = { operation, ...implied, ...suggested, ...chosen } as unknown as Step<Name>;
  const lack = useMemo(() => lackOf(step), [JSON.stringify(step)]);
  const own = usePreview(title, model, lack ? null : step, { live: false });
  const preview = own as Preview;
  const { result } = preview;

  useJob(
    'Checking the result',
    result?.model ?? model,
    mends && result ? (work) => inspect(work, result.model) : null,
    [],
  );
  const before = useInspection(model, true);
  const after = useAsSaved(result?.model ?? model, result && inspectionOf(result.model).value);

  const marksChanges = 'preview' in schema.shape;
  const { show } = options.value;
  const marking = !mends || (show === 'changes' && !marksChanges) ? 'nothing' : show;
  const { marks, legend } = useMarks(marking, model, result, before);
  const look = { color: marking === 'nothing' ? undefined : CLAY, backFaces: marking === 'changes' };
  const second = useSecondMesh(model, step);
  const [first, last] = beforeAndAfter({ model, ...look }, { model: result?.model, ...look });
  const ghost = second ? [{ model: second, color: SECOND_MESH, opacity: SECOND_OPACITY }] : [];
  const panes = [
    { ...first, surfaces: [...first.surfaces, ...ghost], objects: [marks[0]] },
    { ...last, objects: [marks[1]] },
  ];
  // New settings may put the mesh anywhere. The same ones on a new version of the file leave the camera alone.
  const fittedKey = useRef<string | undefined>(undefined);
  useLayoutEffect(() => {
    if (!result?.moved || result.key === fittedKey.current) return;
    fittedKey.current = result.key;
    camera.fit();
  }, [result]);
  // A mesh in another place or size cannot share a camera with its source.
  const shown = 'matrix' in schema.shape ? [panes[result ? 1 : 0]] : panes;

  return (
    <ViewFrame
      panes={shown}
      legends={[legend, second && { swatches: [{ color: SECOND_MESH, label: 'second mesh' }] }]}
      {...picture?.(shown, own)}
    >
      <Section title={title}>
        {controls?.(own) ?? (
          <>
            <Note>{summary}</Note>
            <Form operation={operation} fallbacks={{ ...fallbacks, ...suggested }} />
          </>
        )}
      </Section>
      <Section title="Result">
        {lack && <Note>{lack}</Note>}
        {mends && !lack && (
          <Segmented
            wide
            label="Mark"
            value={marking}
            onChange={(show) => options.set({ show })}
            choices={[
              ...(marksChanges
                ? [
                    {
                      value: 'changes' as const,
                      label: 'Changes',
                      tip: 'What was cut, added, turned over and removed',
                    },
                  ]
                : []),
              { value: 'findings', label: 'Findings', tip: 'The defects before and after' },
              { value: 'nothing', label: 'Unmarked', tip: 'Both as they are, in their own colours' },
            ]}
          />
        )}
        {mends && !preview.halted && <Outcome before={before} after={after} />}
        {mends && result && after && <RoundingNote result={result.model} />}
        {!remarks && result && !result.moved && <Account result={result} />}
        <Warnings texts={result?.warnings} />
        {remarks?.(own, after)}
        {!lack && (
          <ResultFigures source={model} result={result} stale={!preview.current && !preview.halted} />
        )}
        {!mends && result && <NewDefects source={model} result={result.model} />}
      </Section>
      <ResultActions {...preview} />
    </ViewFrame>
  );
}
