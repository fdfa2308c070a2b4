import { UNITS } from '../../extension/protocol/units';
import { Select } from '../controls/choices';
import { Figure, Figures, Section } from '../controls/layout';
import { formatBytes, formatCount, formatCountOf, formatLength, formatNumber, formatSize } from '../format';
import { centreOf } from '../model/vectors';
import { gridSpacing } from '../../extension/protocol/grid';
import { sceneBounds } from '../scene/subject';
import { appearance, unit } from '../state/appearance';
import { file, isVariable } from '../state/document';
import { assumedUnit, chooseUnit } from '../state/kept-steps';
import { described, lineage } from '../state/preview';

const UNIT_CHOICES = ['none', ...Object.keys(UNITS)].map((value) => ({ value, label: value }));
const ATTRIBUTE_NAMES = new Map([
  ['normal', 'normals'],
  ['color', 'colours'],
  ['uv', 'UVs'],
]);

/** The counts and size of the mesh that the views work on. */
export function Facts() {
  const { info, display, isPointCloud } = described.value!.model;
  const { name, format, bytes, tessellation, mesh } = file.value!;
  const stepsTaken = lineage.value.length - 1;
  const contents = [
    ...info.attributes.map(({ name }) => ATTRIBUTE_NAMES.get(name) ?? name),
    ...(info.materials.length > 0 ? [formatCountOf(info.materials.length, 'material')] : []),
    ...(display.textures.length > 0 ? [formatCountOf(display.textures.length, 'texture')] : []),
  ];
  const centre = centreOf(info.bounds)
    .toArray()
    .map((value) => formatNumber(value, 7));

  return (
    <Section title="Mesh" badge={stepsTaken > 0 ? `after ${formatCountOf(stepsTaken, 'step')}` : undefined}>
      <Figures>
        <Figure label={isVariable.value ? 'Variable' : 'File'}>{name}</Figure>
        {!isVariable.value && (
          <Figure label="Format">{`${format.toUpperCase()}, ${formatBytes(bytes)}`}</Figure>
        )}
        {tessellation && (
          <Figure
            label="Tolerance"
            tip="How far triangles may stray from the exact surfaces. The setting meshlens.tessellation changes it"
          >
            {tessellation}
          </Figure>
        )}
        {!isPointCloud && <Figure label="Triangles">{formatCount(info.triangles)}</Figure>}
        {info.faces !== info.triangles && <Figure label="Polygons">{formatCount(info.faces)}</Figure>}
        <Figure label={isPointCloud ? 'Points' : 'Vertices'} tip="As the file lists them, before any welding">
          {formatCount(info.vertices)}
        </Figure>
        <Figure label="Size" tip={`Along X, Y and Z, centred on (${centre.join('; ')})`}>
          {formatSize(info.bounds, unit.value)}
        </Figure>
        {appearance.value.grid && (
          <Figure label="Grid square">{formatLength(gridSpacing(sceneBounds.value), unit.value)}</Figure>
        )}
        {contents.length > 0 && (
          <Figure label="Has">{contents.map((item) => item.replace(' ', '\u00a0')).join(', ')}</Figure>
        )}
      </Figures>
      {mesh.unit === null && (
        <Select
          label={info.unit === null ? 'Unit' : 'File unit'}
          value={assumedUnit.value ?? 'none'}
          choices={UNIT_CHOICES}
          onChange={chooseUnit}
        />
      )}
    </Section>
  );
}
