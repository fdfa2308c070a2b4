import { useEffect, useRef } from 'preact/hooks';
import { countOf, defectsOf, KINDS, showsBacks, whyItMatters } from '../../../extension/protocol/findings';
import type { FindingKind, Inspection } from '../../../extension/protocol/operations/inspect';
import { CLAY, KIND_COLORS, mix, QUIET_BACK_FACE, rgba } from '../../../extension/protocol/palette';
import { formatMeasure } from '../../../extension/protocol/units';
import { verdictOf } from '../../../extension/protocol/verdict';
import { Actions, Button, Icon } from '../../controls/buttons';
import { Checkbox } from '../../controls/choices';
import { ColorChip, Figure, Figures, Note, Section } from '../../controls/layout';
import { Marks } from '../../drawables/marks';
import { useDrawable } from '../../drawables/use-drawable';
import { formatCount } from '../../format';
import type { View, ViewProps } from '../../frame/view';
import { ViewFrame } from '../../frame/view-frame';
import { paneSize } from '../../scene/camera';
import { activeViewId } from '../../state/active-view';
import { appearance, unit } from '../../state/appearance';
import { useInspection } from '../../state/inspection';
import { useShortcuts } from '../../state/shortcuts';
import { storedOptions } from '../../state/stored';
import { useJob } from '../../state/use-job';
import { type KindMark, legendOf, markDefects, markOf } from './overview';
import { Places } from './places';
import { type Found, select, showAll, useSelection } from './selection';

const options = storedOptions('findings', { seeThrough: false });

/** Enough to show the mesh's shape, with the marks inside it still in their own colours. */
const GHOST_OPACITY = 0.4;
const FADED = rgba('#ffffff', 0);
/** In a narrower pane, the legend of all kinds would cover the mesh. */
const ROOMY_PIXELS = 560;

/** Every defect; or the chosen place, and the rest of its kind more quietly. */
function marksFor(all: KindMark[], chosen: Found | undefined): KindMark[] {
  if (!chosen) return all;
  const others = all
    .filter(({ kind }) => kind === chosen.kind && chosen.total > 1)
    .map((mark) => ({ ...mark, color: mix(mark.color, FADED, 0.55), width: 1.5, outlined: false }));
  return [...others, { ...markOf(chosen.kind, chosen.highlight), width: 4 }];
}

function Measures({ inspection }: { inspection: Inspection }) {
  const { area, volume, vertices, edges, boundaryEdges, cavities } = inspection;
  return (
    <Section title="Measures">
      <Figures>
        <Figure label="Area">{formatMeasure(area, 2, unit.value)}</Figure>
        <Figure label="Volume" tip="Only a closed surface whose faces agree on which way is out has one">
          {volume === null ? 'none' : formatMeasure(volume, 3, unit.value)}
        </Figure>
        {cavities > 0 && <Figure label="Cavities">{formatCount(cavities)}</Figure>}
        <Figure label="Distinct vertices">{formatCount(vertices)}</Figure>
        <Figure label="Edges">{formatCount(edges)}</Figure>
        <Figure label="Open edges">{formatCount(boundaryEdges)}</Figure>
      </Figures>
    </Section>
  );
}

function Findings({ model }: ViewProps) {
  const inspection = useInspection(model);
  const defects = inspection ? defectsOf(inspection) : [];
  const verdict = inspection && verdictOf(inspection, unit.value);
  const notes = (['overlappingObjects', 'components'] as const).filter((kind) => inspection?.[kind]);
  const kinds: FindingKind[] = [...defects, ...notes];
  const { kind: open, index, found, drawn, step } = useSelection(model, kinds);
  const all = useJob(
    'Marking the defects',
    model,
    inspection ? (work) => markDefects(work, model) : null,
    [],
  );
  const shown = marksFor(all.value ?? [], drawn);
  const marks = useDrawable(() => new Marks(shown), [all.value, drawn]);
  const openItem = useRef<HTMLLIElement>(null);
  useEffect(() => void openItem.current?.scrollIntoView({ block: 'nearest' }), [found?.kind]);
  useShortcuts([
    { keys: ['n'], label: 'Next finding; with Shift, previous', run: (_, shift) => step(shift ? -1 : 1) },
    { keys: ['a'], label: 'Show all findings', run: showAll },
  ]);
  const inside =
    !!drawn && (drawn.place.hidden || drawn.kind === 'buriedFaces' || drawn.kind === 'overlappingObjects');
  const seeThrough = options.value.seeThrough || inside;
  const look = seeThrough ? { opacity: GHOST_OPACITY } : { backFaces: true, backColor: QUIET_BACK_FACE };
  const legend = legendOf(shown);
  // Where room is short, the list is legend enough.
  const crowded =
    !drawn && !legend?.title && appearance.value.sidePanel && paneSize.value.width < ROOMY_PIXELS;
  if (!seeThrough && showsBacks(inspection))
    legend?.swatches!.push({ color: QUIET_BACK_FACE, label: 'back of a face', striped: true });

  return (
    <ViewFrame
      panes={[{ surfaces: [{ model, color: CLAY, ...look }], objects: [marks] }]}
      legends={[!crowded && legend]}
    >
      <Section title="Findings">
        {!inspection && <Note>Checking for defects…</Note>}
        {verdict?.level === 'unsound' && defects.length === 0 && <Note warning>{verdict.text}.</Note>}
        {verdict && verdict.level !== 'unsound' && defects.length === 0 && (
          <div class="all-clear">
            <Icon name="pass" />
            <strong>No defects</strong>
            <Note>The surface is closed and manifold, faces outward, and does not cross itself.</Note>
          </div>
        )}
        {inspection && (
          <ul class="kinds">
            {kinds.map((kind) => (
              <li key={kind} ref={kind === open ? openItem : undefined}>
                <button
                  type="button"
                  aria-expanded={kind === open}
                  data-tip={kind === open ? undefined : KINDS[kind].why}
                  onClick={() => (kind === open ? showAll() : select(kind))}
                >
                  {kind === 'components' ? (
                    <Icon name="extensions" />
                  ) : (
                    <ColorChip color={KIND_COLORS[kind]} />
                  )}
                  <span class="ellipsis">
                    {kind === 'roundingCracks' ? 'Of them, rounding cracks' : KINDS[kind].title}
                  </span>{' '}
                  <span class="trailing">{formatCount(countOf(inspection, kind))}</span>
                  <Icon name={kind === open ? 'chevron-down' : 'chevron-right'} />
                </button>
                {kind === open && (
                  <div class="kind-details">
                    <Note>{whyItMatters(inspection, kind, unit.value)}</Note>
                    {found && <Places model={model} found={found} index={index} step={step} />}
                  </div>
                )}
              </li>
            ))}
          </ul>
        )}
        <Checkbox
          checked={seeThrough}
          disabled={inside}
          onChange={(seeThrough) => options.set({ seeThrough })}
        >
          See through the surface
        </Checkbox>
        {defects.length > 0 && (
          <Actions>
            <Button primary onClick={() => (activeViewId.value = 'repair')} tip="Preview a repair">
              Repair…
            </Button>
            <Button disabled={!open} onClick={showAll} tip="Show the whole mesh, with every defect marked">
              Show All
            </Button>
          </Actions>
        )}
      </Section>
      {inspection && <Measures inspection={inspection} />}
    </ViewFrame>
  );
}

export const findings: View = {
  title: 'Findings',
  icon: 'checklist',
  description: 'every defect, and where it is',
  Component: Findings,
};
