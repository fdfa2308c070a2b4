// Between a caller's parameters and native code stands the table of operations.
import { EngineError } from '../protocol/errors';
import type { MeshId, MeshInfo } from '../protocol/mesh';
import { checkOptions, completeOptions } from '../protocol/table/check';
import type { Query } from '../protocol/table/define';

export type Table = Record<string, Query>;

interface Given extends Record<string, unknown> {
  mesh?: MeshId;
  other?: MeshId;
  assumeUnit?: string | null;
}

/** `params` checked against the definition of `name`, with every default, and with lengths as numbers. */
export function completeParams(
  table: Table,
  meshes: ReadonlyMap<MeshId, MeshInfo>,
  name: string,
  params: object,
): object {
  if (!Object.hasOwn(table, name)) throw new EngineError('usage', `there is no operation named ${name}`);
  const definition = table[name];
  const entries = Object.entries(params).filter(([, value]) => value !== undefined);
  const { assumeUnit = null, ...given }: Given = Object.fromEntries(entries);
  const take = (names: readonly string[]): Given => {
    const taken = Object.fromEntries(names.map((key) => [key, given[key]]));
    for (const key of names) delete given[key];
    return taken;
  };

  if (name === 'runAndPack') {
    const packing = checkOptions(definition, take(Object.keys(definition.options.shape)));
    return { ...completeParams(table, meshes, `${packing.operation}`, { ...given, assumeUnit }), ...packing };
  }

  const inputs = take(definition.inputs);
  const checked = checkOptions(definition, given);
  const source = meshes.get(inputs.mesh ?? 0);
  const complete = source
    ? completeOptions(definition, checked, { ...source, unit: source.unit ?? assumeUnit })
    : checked;
  return { ...complete, ...inputs, assumeUnit };
}
