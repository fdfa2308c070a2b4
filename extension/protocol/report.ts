// The folder report, and what its page and the extension host say to each other.
import type { Inspection } from './operations/inspect';

/** With neither an inspection nor an error, the file has not had its turn. */
export interface ReportRow {
  /** Relative to the report's folder. */
  file: string;
  inspection?: Inspection;
  error?: string;
}

/** `paths` are meshes and folders of them, which are `folder` or lie under it. The page stores this. */
export interface ReportScope {
  version: 1;
  folder: string;
  paths: string[];
}

export type ReportStage = 'searching' | 'inspecting' | 'cancelled' | 'done';
export type ExportFormat = 'csv' | 'json';

export type ReportEvent =
  | {
      type: 'report';
      scope: ReportScope;
      title: string;
      assumedUnit: string | null;
      rows: ReportRow[];
      stage: ReportStage;
    }
  /** Rows by their index in the report. */
  | { type: 'update'; rows: [number, ReportRow][]; stage: ReportStage };

export type ReportRequest =
  | { type: 'ready' | 'cancel' | 'resume' | 'restart' }
  | { type: 'open'; row: number }
  /** `rows` are indices, in the order that the table shows. */
  | { type: 'export'; format: ExportFormat; rows: number[] };
