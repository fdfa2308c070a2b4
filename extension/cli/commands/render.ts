import type { Command } from 'commander';
import { makeFolderFor } from '../../engine/steps';
import { OPERATIONS } from '../../protocol/operations';
import { checkOptions } from '../../protocol/table/check';
import { flagOf } from '../../protocol/table/fields';
import { jsonOf } from '../../protocol/table/figures';
import { addOutputOptions, INPUTS, type OutputOptions } from '../common-options';
import { about } from '../errors';
import { writeEach } from '../jobs';
import { addOptions, givenOptions } from '../options';
import { writeBytes } from '../output-file';
import { Session } from '../session';

const definition = OPERATIONS.render;

function render(inputs: string[], output: OutputOptions, command: Command): Promise<void> {
  const options = checkOptions(definition, givenOptions(command, definition.options), flagOf);
  return Session.run(command, definition.result, (session) =>
    writeEach(session, { ...output, inputs, extensions: ['png'] }, async (task, job) => {
      const picture = await task.run('render', { mesh: (await task.open(job.input)).id, ...options });
      await about(job.output, () => makeFolderFor(job));
      await task.timed('write', () => writeBytes(job.output, picture.png));
      return {
        fields: jsonOf(definition.result, picture),
        rows: [
          ['Picture', `${picture.width} × ${picture.height}, ${picture.view}`],
          ['Legend', picture.legend],
        ],
      };
    }),
  );
}

export function addRender(program: Command): void {
  const command = program.command('render').description(definition.summary).argument('<in...>', INPUTS);
  addOutputOptions(addOptions(command, definition.options), 'The PNG to write.').action(render);
}
