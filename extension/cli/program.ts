import { Command } from 'commander';
import manifest from '../../package.json';
import { STEP_NAMES } from '../protocol/steps';
import { addCompare } from './commands/compare';
import { addConvert } from './commands/convert';
import { addDevices } from './commands/devices';
import { addInspect } from './commands/inspect';
import { addNormals } from './commands/normals';
import { addRun } from './commands/run';
import { addStep } from './commands/step';
import { addWinding } from './commands/winding';
import { addCommonOptions } from './common-options';
import { reportFailure } from './errors';

/** Every command: one for each step in the table of operations, and the few that are not steps. */
export function createProgram(): Command {
  const program = new Command('meshlens')
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride()
    .configureOutput({
      // Commander puts its "Did you mean" on a line of its own.
      outputError: (text) =>
        reportFailure(
          text
            .replace(/^error: /, '')
            .trim()
            .replace(/\n(?=\(Did)/, ' '),
        ),
    });

  addInspect(program);
  for (const name of STEP_NAMES) {
    if (name === 'normals') addNormals(program);
    else addStep(program, name);
  }
  for (const add of [addRun, addConvert, addCompare, addWinding, addDevices]) add(program);
  program.commands.forEach(addCommonOptions);
  return program;
}
