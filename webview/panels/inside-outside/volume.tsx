import { regionSwatch } from '../../../extension/protocol/color-scale';
import { type Region, REGIONS } from '../../../extension/protocol/operations/display';
import { CLAY, REGION_COLORS, REGION_HINTS } from '../../../extension/protocol/palette';
import { formatMeasure } from '../../../extension/protocol/units';
import { Checkbox, Segmented } from '../../controls/choices';
import { ColorChip, Figure, Figures, Note, Section } from '../../controls/layout';
import { Cells } from '../../drawables/cells';
import { capitalized, formatTiming } from '../../format';
import type { ViewProps } from '../../frame/view';
import { ViewFrame } from '../../frame/view-frame';
import { unit } from '../../state/appearance';
import { useJob } from '../../state/use-job';
import { ModeSwitch, options } from './options';

/** The next would be 134 MB of cells to send. */
const RESOLUTIONS = [64, 128, 256];
const DRAWN = REGIONS.filter((region) => region !== 'outside');
/** The opacity of the inside, when another region may lie within it. */
const SEE_THROUGH = 0.5;

export function VolumeView({ model }: ViewProps) {
  const { resolution, hiddenRegions, ghost } = options.value;
  const job = useJob(
    'Computing winding numbers',
    model,
    async function* (work) {
      const sample = async (resolution: number) => {
        const grid = await work.run('windingCells', { mesh: model.id, resolution });
        const cellVolume = ((grid.bounds.max[0] - grid.bounds.min[0]) / grid.size[0]) ** 3;
        const regions = DRAWN.map((region) => {
          const index = REGIONS.indexOf(region);
          const cells =
            grid.counts[index] > 0 ? work.own(new Cells(grid, index, REGION_COLORS[region])) : null;
          return { region, cells, volume: grid.counts[index] * cellVolume };
        });
        return { grid, regions };
      };
      if (resolution > RESOLUTIONS[0]) yield sample(RESOLUTIONS[0]);
      yield sample(resolution);
    },
    [resolution],
  );
  const { grid, regions = [] } = job.value ?? {};
  const shown = regions.filter(({ region, cells }) => cells && !hiddenRegions.includes(region));
  const setShown = (region: Region, visible: boolean) =>
    options.set({
      hiddenRegions: visible ? hiddenRegions.filter((other) => other !== region) : [...hiddenRegions, region],
    });
  const insideShown = shown.some(({ region }) => region === 'inside');

  return (
    <ViewFrame
      panes={[
        {
          // Without the inside, the mesh is all that says where the other regions lie.
          surfaces: ghost || !insideShown ? [{ model, color: CLAY, opacity: 0.3 }] : [],
          objects: shown.map(({ region, cells }) =>
            cells?.withOpacity(region === 'inside' && shown.length > 1 ? SEE_THROUGH : 1),
          ),
        },
      ]}
      legends={[{ title: 'Winding number', swatches: DRAWN.map(regionSwatch) }]}
    >
      <Section title="Inside/Outside">
        <ModeSwitch />
        <Segmented
          label="Cells"
          value={resolution}
          onChange={(resolution) => options.set({ resolution })}
          choices={RESOLUTIONS.map((value) => ({
            value,
            label: `${value}`,
            tip: `${value} cells along the longest side`,
          }))}
        />
        {DRAWN.map((region, index) => (
          <Checkbox
            key={region}
            checked={!hiddenRegions.includes(region)}
            tip={REGION_HINTS[region]}
            onChange={(visible) => setShown(region, visible)}
          >
            <ColorChip color={REGION_COLORS[region]} />
            {capitalized(region)}{' '}
            <span class="trailing" data-volume={region}>
              {!grid
                ? '–'
                : regions[index].cells
                  ? formatMeasure(regions[index].volume, 3, unit.value)
                  : 'none'}
            </span>
          </Checkbox>
        ))}
        <Checkbox
          checked={ghost || !insideShown}
          disabled={!insideShown}
          onChange={(ghost) => options.set({ ghost })}
        >
          Show the mesh as a ghost
        </Checkbox>
        <Figures stale={!job.current}>
          <Figure label="Grid">{grid?.size.join(' × ')}</Figure>
          <Figure label="Time">{grid && formatTiming(grid)}</Figure>
        </Figures>
        <Note>
          These volumes are estimated from the cells
          {grid?.exact === false && ', and far parts of the mesh were approximated'}.
        </Note>
      </Section>
    </ViewFrame>
  );
}
