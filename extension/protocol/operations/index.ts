// The table of operations: everything that the engine can be asked for.
import type * as z from 'zod';
import type { MeshId } from '../mesh';
import * as compare from './compare';
import * as display from './display';
import * as enhance from './enhance';
import * as files from './files';
import * as inspect from './inspect';
import * as measure from './measure';
import * as normals from './normals';
import * as probe from './probe';
import * as render from './render';
import * as remesh from './remesh';
import * as repair from './repair';
import * as sample from './sample';
import * as shape from './shape';
import * as simplify from './simplify';
import * as solidify from './solidify';
import * as transform from './transform';
import * as winding from './winding';

/** Steps are listed to users in this order. A result's new mesh is its field `mesh`. */
export const OPERATIONS = {
  ...inspect.operations,
  ...solidify.operations,
  ...repair.operations,
  ...simplify.operations,
  ...remesh.operations,
  ...transform.operations,
  ...shape.operations,
  ...enhance.operations,
  ...normals.operations,
  ...measure.operations,
  ...render.operations,
  ...compare.operations,
  ...winding.operations,
  ...sample.operations,
  ...probe.operations,
  ...display.operations,
  ...files.operations,
};

type Table = typeof OPERATIONS;

export type OperationName = keyof Table;
export type OptionsOf<Name extends OperationName> = Name extends unknown
  ? z.input<Table[Name]['options']>
  : never;
export type Result<Name extends OperationName> = z.output<Table[Name]['result']>;

/** `assumeUnit` is the unit of a mesh whose file has none, for lengths such as `0.8mm`. */
export type Params<Name extends OperationName> = Name extends unknown
  ? (keyof Table[Name]['options']['shape'] extends never ? unknown : OptionsOf<Name>) &
      Record<Table[Name]['inputs'][number], MeshId> & { assumeUnit?: string | null }
  : never;

/** What a panel may ask of the engine, on its own meshes. */
export type PanelOperation = {
  [Name in OperationName]: true extends Table[Name]['hostOnly'] ? never : Name;
}[OperationName];

export const isPanelOperation = (name: string): name is PanelOperation =>
  Object.hasOwn(OPERATIONS, name) && !OPERATIONS[name as OperationName].hostOnly;
