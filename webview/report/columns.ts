import type { Inspection } from '../../extension/protocol/operations/inspect';
import type { ReportRow } from '../../extension/protocol/report';
import { countOf, defectsOf, partCount } from '../../extension/protocol/findings';
import { formatMeasure, unitNamed } from '../../extension/protocol/units';
import type { Level } from '../controls/verdict-icon';
import { formatCount } from '../format';

export interface Entry extends ReportRow {
  /** In the report, which lists its files in natural order. */
  index: number;
  unit: string | null;
  level: Level | undefined;
  verdict: string;
  /** What the filter searches, in lower case. */
  words: string;
}

export interface Column {
  title: string;
  /** What it sorts by; null where the row has no value. */
  key(entry: Entry): number | null;
  /** Rows for which this holds cannot be compared with the others, and are sorted after them. */
  isApart?(entry: Entry): boolean;
  /** For the columns of numbers. */
  text?(entry: Entry): string;
  /** The page must be this wide, in pixels, for the column to be shown. */
  from: number;
  width: string;
}

const SEVERITIES: Level[] = ['sound', 'empty', 'minor', 'unsound', 'unread'];

/** By its level, and then by how many defects it has. */
function severity({ level, inspection }: Entry): number | null {
  if (!level) return null;
  const defects = inspection
    ? defectsOf(inspection).reduce((sum, kind) => sum + countOf(inspection, kind), 0)
    : 0;
  return SEVERITIES.indexOf(level) + 1 - 1 / (1 + defects);
}

function counting(title: string, from: number, pixels: number, count: (found: Inspection) => number): Column {
  return {
    title,
    from,
    width: `${pixels}px`,
    key: ({ inspection }) => (inspection ? count(inspection) : null),
    text: ({ inspection }) => (inspection ? formatCount(count(inspection)) : ''),
  };
}

const volume: Column = {
  title: 'Volume',
  from: 740,
  width: '104px',
  key: ({ inspection, unit }) =>
    typeof inspection?.volume === 'number' ? inspection.volume * (unitNamed(unit)?.meters ?? 1) ** 3 : null,
  isApart: ({ unit }) => !unitNamed(unit),
  text: ({ inspection, unit }) =>
    !inspection ? '' : inspection.volume === null ? '–' : formatMeasure(inspection.volume, 3, unit),
};

export const COLUMNS: Column[] = [
  { title: 'File', from: 0, width: 'minmax(0, 2fr)', key: ({ index }) => index },
  { title: 'Verdict', from: 0, width: 'minmax(0, 3fr)', key: severity },
  counting('Triangles', 560, 92, (found) => found.triangles),
  counting('Parts', 860, 68, partCount),
  counting('Holes', 640, 68, (found) => found.holes),
  counting('Intersections', 980, 110, (found) => found.selfIntersections),
  volume,
];
