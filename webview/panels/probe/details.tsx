import type { Vec3 } from '../../../extension/protocol/mesh';
import type { ProbedFace, ProbedVertex } from '../../../extension/protocol/operations/probe';
import { formatMeasure } from '../../../extension/protocol/units';
import { Figure, Figures, Section } from '../../controls/layout';
import { formatLength, formatNumber, formatPoint, unitSymbol } from '../../format';
import { vector } from '../../model/vectors';
import { unit } from '../../state/appearance';
import { file, stepIndex } from '../../state/document';

const MOST_CORNERS = 8;
const ATTRIBUTE_LABELS = new Map([
  ['normal', 'Stored normal'],
  ['color', 'Colour'],
  ['uv', 'UV'],
]);

/** What vertices and faces both have. `scale` is the size of the whole mesh. */
function Common({ probed, scale }: { probed: ProbedVertex | ProbedFace; scale: number }) {
  const { index, position, normal, attributes } = probed;
  const fromOne = file.value?.format === 'obj' && stepIndex.value === 0;
  return (
    <>
      <Figure label="Index" tip={`In the file, from 0${fromOne ? '. OBJ itself counts from 1.' : ''}`}>
        {fromOne ? `${index} (${index + 1} in OBJ)` : `${index}`}
      </Figure>
      <Figure label={'outline' in probed ? 'Centre' : 'Position'} tip={position.join(', ')}>
        {formatPoint(position, scale)}
      </Figure>
      <Figure label="Normal">{normal.some(Boolean) ? formatPoint(normal, 1, 3) : 'undefined'}</Figure>
      {attributes.map(({ name, values }, key) => (
        <Figure key={key} label={ATTRIBUTE_LABELS.get(name) ?? name}>
          {values.map((value) => formatNumber(value, values.length > 1 ? 3 : 6)).join('; ')}
        </Figure>
      ))}
    </>
  );
}

export function VertexDetails({ vertex, scale }: { vertex: ProbedVertex; scale: number }) {
  const per = unit.value ? ` / ${unitSymbol(unit.value)}` : '';
  return (
    <Section title="Vertex">
      <Figures>
        <Common probed={vertex} scale={scale} />
        {vertex.curvature !== null && (
          <Figure label="Curvature">{formatNumber(vertex.curvature, 3) + per}</Figure>
        )}
      </Figures>
    </Section>
  );
}

export function FaceDetails({ face, scale }: { face: ProbedFace; scale: number }) {
  const { vertices, area, part, material, thickness, overhang, quality } = face;
  return (
    <Section title="Face">
      <Figures>
        <Common probed={face} scale={scale} />
        <Figure label="Corners" tip="The indices of its vertices, from 0">
          {vertices.slice(0, MOST_CORNERS).join(', ') + (vertices.length > MOST_CORNERS ? ', …' : '')}
        </Figure>
        {part && <Figure label="Part">{part}</Figure>}
        {material && <Figure label="Material">{material}</Figure>}
        <Figure label="Area">{formatMeasure(area, 2, unit.value)}</Figure>
        <Figure label="Wall thickness" tip="At the point that was clicked, or else at the middle of the face">
          {thickness === null ? null : formatLength(thickness, unit.value)}
        </Figure>
        <Figure label="Overhang">
          {overhang === null ? null : `${formatNumber(Number(overhang.toFixed(1)))}°`}
        </Figure>
        <Figure label="Quality">{formatNumber(quality, 3)}</Figure>
      </Figures>
    </Section>
  );
}

export const distanceText = (from: Vec3, to: Vec3) =>
  formatLength(vector(from).distanceTo(vector(to)), unit.value, 5);

export function Measurement({ ends: [from, to], scale }: { ends: Vec3[]; scale: number }) {
  return (
    <Figures>
      <Figure label="From">{from && formatPoint(from, scale)}</Figure>
      <Figure label="To">{to && formatPoint(to, scale)}</Figure>
      {['X', 'Y', 'Z'].map((axis, k) => (
        <Figure key={axis} label={`Along ${axis}`}>
          {to && formatLength(to[k] - from[k], unit.value, 5)}
        </Figure>
      ))}
      <Figure label="Distance">{to && <strong>{distanceText(from, to)}</strong>}</Figure>
    </Figures>
  );
}
