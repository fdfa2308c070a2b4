import type { Command } from 'commander';
import { WRITABLE_EXTENSIONS } from '../../protocol/formats';
import { OPERATIONS } from '../../protocol/operations';
import { findingFields, withVerdict } from '../../protocol/verdict';
import { addSkipExisting, INPUTS, type OutputOptions, PATTERN } from '../common-options';
import { describeFiles, meshFields, saveMesh, writeEach } from '../jobs';
import { addOptions } from '../options';
import { Session } from '../session';
import { count } from '../terminal/text';

function convert(paths: string[], options: Partial<OutputOptions> & { text?: boolean }, command: Command) {
  const { text, skipExisting } = options;
  const inputs = [...paths];
  const output = options.output ?? inputs.pop()!;
  if (inputs.length === 0) throw new Error('convert needs a mesh to read, and then the file to write');

  return Session.run(command, meshFields.extend({ after: findingFields }), (session) => {
    // Converting is much quicker than inspecting, so that is left to those who ask about it.
    const inspect = session.options.require.some((rule) => rule.startsWith('after.'));
    return writeEach(
      session,
      { inputs, output, skipExisting, extensions: WRITABLE_EXTENSIONS },
      async (task, job) => {
        const mesh = await task.open(job.input);
        const { files, triangles, inspection } = await saveMesh(task, job, mesh, { text, inspect });
        return {
          fields: { files, triangles, ...(inspection && { after: withVerdict(inspection) }) },
          rows: [
            mesh.faces > 0 ? ['Triangles', count(triangles)] : ['Points', count(mesh.vertices)],
            ...describeFiles(files),
          ],
        };
      },
    );
  });
}

export function addConvert(program: Command): void {
  const command = program
    .command('convert')
    .description('Save a mesh in another format.')
    .usage('[options] <in...> <out>')
    .argument('<in...>', `${INPUTS} The last is the mesh to write, unless -o is given.`)
    .option('-o, --output <file>', `The mesh to write. ${PATTERN}`);
  addSkipExisting(addOptions(command, OPERATIONS.save.options.pick({ text: true }))).action(convert);
}
