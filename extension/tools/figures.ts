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

/** The worst few tell a model where to look, and a count beside them tells how many there are. */
const MOST_LISTED = 5;

/** With each list of places cut short. */
function shortened(value: unknown): unknown {
  if (Array.isArray(value)) return value.slice(0, typeof value[0] === 'object' ? MOST_LISTED : undefined);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, shortened(member)]));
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
      return { fields: shortened({ unit: mesh.unit, ...jsonOf(definition.result, outcome) }) as object };
    },
  };
}
