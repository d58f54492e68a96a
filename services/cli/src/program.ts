import { Command } from 'commander';
import { registerAdmin } from './commands/admin';
import { registerAudit } from './commands/audit';
import { registerBackup } from './commands/backup';
import { registerBudget } from './commands/budget';
import { registerCheckout } from './commands/checkout';
import { registerCompletion } from './commands/completion';
import { registerConfig } from './commands/config';
import { registerDemo } from './commands/demo';
import { registerDoctor } from './commands/doctor';
import { registerEpic } from './commands/epic';
import { registerFeedback } from './commands/feedback';
import { registerJob } from './commands/job';
import { registerLogin } from './commands/login';
import { registerMcp } from './commands/mcp';
import { registerNotifications } from './commands/notifications';
import { registerPause } from './commands/pause';
import { registerProjections } from './commands/projections';
import { registerProposal } from './commands/proposal';
import { registerProvider } from './commands/provider';
import { registerQueue } from './commands/queue';
import { registerRepo } from './commands/repo';
import { registerSchedule } from './commands/schedule';
import { registerUp } from './commands/up';
import { registerUser } from './commands/user';
import { registerWebhook } from './commands/webhook';
import { installedVersion } from './installation';

const commands = [
  registerUp,
  registerDemo,
  registerDoctor,
  registerConfig,
  registerRepo,
  registerJob,
  registerEpic,
  registerQueue,
  registerFeedback,
  registerProposal,
  registerMcp,
  registerPause,
  registerProvider,
  registerBudget,
  registerNotifications,
  registerWebhook,
  registerSchedule,
  registerCheckout,
  registerAudit,
  registerBackup,
  registerProjections,
  registerLogin,
  registerUser,
  registerAdmin,
  registerCompletion,
];

export function createProgram(): Command {
  const program = new Command('syrus')
    .description(
      'Turns labelled GitHub and Gitea issues into graded pull requests, with coding agents.',
    )
    .version(installedVersion())
    .showHelpAfterError('Add --help to see the usage.');
  for (const register of commands) register(program);
  return program;
}
