// The tool of any operation that yields figures, made from its definition.
import { at } from '../protocol/errors';
import { type OperationName, OPERATIONS, type Params } from '../protocol/operations';
import type { Operation, Options } from '../protocol/table/define';
import { fieldsOf } from '../protocol/table/fields';
import { jsonOf } from '../protocol/table/figures';
import { meshOptions, pathOption, type Tool } from './tool';

/** An operation's public options, less any that names a file. */
export function optionsOf(definition: Pick<Operation, 'options'>): Options['shape'] {
  const fields = fieldsOf(definition).filter(({ kind }) => kind !== 'file');
  return Object.fromEntries(fields.map(({ name }) => [name, definition.options.shape[name]]));
}

/** `advice` follows the operation's summary. */
export function figuresTool(name: OperationName, title: string, advice: string): Tool {
  const definition = OPERATIONS[name] as Operation;
  const second = definition.inputs.includes('other') && { other: pathOption('The second mesh, B.') };
  return {
    title,
    description: `${definition.summary} ${advice} Changes nothing.`,
    options: meshOptions.extend({ ...second, ...optionsOf(definition) }),
    alternatives: definition.alternatives,
    async perform({ path, other, assumeUnit: _, ...options }, call) {
      const mesh = await call.open(`${path}`);
      const params = {
        ...options,
        mesh: mesh.id,
        ...(second && { other: (await call.open(`${other}`)).id }),
      };
      const outcome = await at(`${path}`, () => call.run(name, params as Params<OperationName>));
      return { fields: { unit: mesh.unit, ...jsonOf(definition.result, outcome) } };
    },
  };
}
