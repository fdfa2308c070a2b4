// The folder report, and what its page and the extension host say to each other.
import type { Failure, Setting } from './errors';
import type { Inspection } from './operations/inspect';

/** With neither an inspection nor an error, the file has not had its turn. */
export interface ReportRow {
  /** Relative to the report's folder. */
  file: string;
  inspection?: Inspection;
  /** A small PNG with the defects marked, as a data URL. */
  thumbnail?: string;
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
      /** A setting's refusal, which has stopped the report. */
      refusal: Failure | null;
    }
  /** Rows by their index in the report. */
  | { type: 'update'; rows: [number, ReportRow][]; stage: ReportStage };

export type ReportRequest =
  | { type: 'ready' | 'cancel' | 'resume' | 'restart' }
  | { type: 'open'; file: string }
  | { type: 'openSetting'; setting: Setting }
  /** In the order that the table shows. */
  | { type: 'export'; format: ExportFormat; files: string[] };
