import { CommanderError } from 'commander';
import { ExitCode, reportFailure } from './errors';
import { createProgram } from './program';
import { reopenWindowsConsole } from './terminal/windows-console';

reopenWindowsConsole();

// A reader such as `head` may leave early. That ends the printing, and neither the work nor its gate.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE' || stream === process.stderr) return;
    reportFailure(error);
    process.exit();
  });
}

createProgram(process.argv[2])
  .parseAsync(process.argv.slice(2), { from: 'user' })
  .catch((error: unknown) => {
    if (!(error instanceof CommanderError)) reportFailure(error);
    else if (error.exitCode !== 0) process.exitCode = ExitCode.failed;
  });
