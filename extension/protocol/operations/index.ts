import type { InstrumentOperations } from './instruments';
import type { CompareOperations } from './compare';
import type { DisplayOperations } from './display';
import type { EnhanceOperations } from './enhance';
import type { FileOperations } from './files';
import type { InspectOperations } from './inspect';
import type { NormalOperations } from './normals';
import type { ProbeOperations } from './probe';
import type { RepairOperations } from './repair';
import type { SimplifyOperations } from './simplify';
import type { WindingOperations } from './winding';

/** Every operation by name, with what it takes and returns. A result's new mesh is its field `mesh`. */
export type Operations = InstrumentOperations &
  CompareOperations &
  DisplayOperations &
  EnhanceOperations &
  FileOperations &
  InspectOperations &
  NormalOperations &
  ProbeOperations &
  RepairOperations &
  SimplifyOperations &
  WindingOperations;

export type OperationName = keyof Operations;
export type Params<Name extends OperationName> = Operations[Name]['params'];
export type Result<Name extends OperationName> = Operations[Name]['result'];
