import { createProgram } from './program';

const program = createProgram();

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  if (program.args[0] !== 'up') process.exit();
});

program.parseAsync().catch((error: unknown) => {
  process.stderr.write(`syrus: ${error instanceof Error ? error.message : String(error)}\n`);
  process.exitCode = 1;
});
