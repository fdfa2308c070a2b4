import { stringify } from 'csv-stringify/sync';
import { DEFECT_KINDS } from '../protocol/operations/inspect';
import type { ExportFormat, ReportRow } from '../protocol/report';
import { verdictOf } from '../protocol/verdict';

const SIZES = ['sizeX', 'sizeY', 'sizeZ'];
/** Newer kinds go last, so that each column stays where spreadsheets and scripts expect it. */
const FIRST_KINDS = DEFECT_KINDS.filter((kind) => kind !== 'strayVertices');
const CSV_COLUMNS = [
  ...['file', 'status', 'verdict', 'error', 'triangles', 'vertices', 'edges', 'components', 'cavities'],
  ...['closed', 'boundaryEdges', ...FIRST_KINDS, 'area', 'volume', ...SIZES, 'unit', 'strayVertices'],
  'overlappingObjects',
];

/** The fields of `meshlens inspect --json`, and the verdict's level as `status`. */
function recordOf({ file, inspection, error }: ReportRow, assumedUnit: string | null) {
  if (!inspection) return { file, status: error ? 'unread' : 'unchecked', error };
  const { level, text } = verdictOf(inspection, inspection.unit ?? assumedUnit);
  return { file, status: level, verdict: text, ...inspection };
}

function sizesOf({ inspection }: ReportRow) {
  if (!inspection) return {};
  return Object.fromEntries(SIZES.map((name, k) => [name, inspection.bboxMax[k] - inspection.bboxMin[k]]));
}

export function exportReport(rows: ReportRow[], format: ExportFormat, assumedUnit: string | null): string {
  if (format === 'json') {
    const records = rows.map((row) => recordOf(row, assumedUnit));
    return `${JSON.stringify(records, null, 2)}\n`;
  }
  return stringify(
    rows.map((row) => ({ ...recordOf(row, assumedUnit), ...sizesOf(row) })),
    {
      columns: CSV_COLUMNS,
      header: true,
      // Excel needs the mark in order to read UTF-8, and would run a file name that starts like a formula.
      bom: true,
      escape_formulas: true,
      quoted_string: true,
      record_delimiter: 'windows',
      cast: { boolean: String },
    },
  );
}
