import type {
  AddedWebhookView,
  DeliveryView,
  WebhookTestView,
  WebhookView,
} from '@syrus/contracts';
import { type Command, Option } from 'commander';
import { connect } from '../client/connect';
import { readSecret } from '../client/input';
import { type JsonOption, print, report, table } from '../client/terminal';

interface AddOptions extends JsonOption {
  format?: string;
  on?: string[];
  repo?: string[];
}

const listed = (value: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...value.split(',').map((each) => each.trim()),
];

export function registerWebhook(program: Command): void {
  const webhook = program
    .command('webhook')
    .description('tell Slack or your own service of needs, landings and budgets');
  webhook
    .command('add <name> [url]')
    .description('add one; without url, the address is read from standard input')
    .addOption(
      new Option('--format <format>', "by default slack for Slack's host, else json").choices([
        'json',
        'slack',
      ]),
    )
    .option(
      '--on <types>',
      'only job.needs_person, job.landed, budget.reached or repository.needs_person',
      listed,
    )
    .option('--repo <repositories>', 'only for these repositories', listed)
    .option('--json', 'print JSON')
    .action(add);
  webhook.command('list').description('list them').option('--json', 'print JSON').action(list);
  webhook.command('test <name>').description('send a test message').action(test);
  webhook
    .command('deliveries <name>')
    .description('list its latest messages, and what became of them')
    .option('--json', 'print JSON')
    .action(listDeliveries);
  webhook.command('remove <name>').description('remove one').action(remove);
}

const pathOf = (name: string): string => `/webhooks/${encodeURIComponent(name)}`;

async function add(name: string, url: string | undefined, options: AddOptions): Promise<void> {
  const added = await connect(process.env).post<AddedWebhookView>('/webhooks', {
    name,
    url: url ?? (await readSecret('Address')),
    format: options.format,
    topics: options.on,
    repositories: options.repo,
  });
  report(options, added, () => [
    `${added.name} sends ${added.topics.join(', ')} to ${added.host}, as ${added.format}.`,
    ...(added.format === 'json' ? [`Its signing secret, shown once: ${added.signingSecret}`] : []),
    `Try it with \`syrus webhook test ${added.name}\`.`,
  ]);
}

function outcomeOf({ state, error }: DeliveryView): string {
  return error ? `${state}: ${error}` : state;
}

async function list(options: JsonOption): Promise<void> {
  const views = await connect(process.env).get<WebhookView[]>('/webhooks');
  const rows = views.map(({ name, format, host, topics, repositories, pending, latest }) => [
    name,
    format,
    host,
    topics.join(','),
    repositories.join(',') || 'all',
    String(pending),
    latest ? outcomeOf(latest) : 'none',
  ]);
  report(options, views, () =>
    rows.length > 0
      ? table([['NAME', 'FORMAT', 'HOST', 'ON', 'REPOSITORIES', 'PENDING', 'LATEST'], ...rows])
      : ['There are no webhooks. Add one with `syrus webhook add NAME`.'],
  );
}

async function test(name: string): Promise<void> {
  const { error } = await connect(process.env).post<WebhookTestView>(`${pathOf(name)}/test`);
  if (error) throw new Error(`The test message was not delivered: ${error}`);
  print('The test message was delivered.');
}

async function listDeliveries(name: string, options: JsonOption): Promise<void> {
  const views = await connect(process.env).get<DeliveryView[]>(`${pathOf(name)}/deliveries`);
  const rows = views.map((view) => [
    view.queuedAt.slice(0, 16).replace('T', ' '),
    view.type,
    String(view.attempts),
    outcomeOf(view),
    view.message,
  ]);
  report(options, views, () =>
    rows.length > 0
      ? table([['TIME (UTC)', 'TYPE', 'ATTEMPTS', 'STATE', 'MESSAGE'], ...rows])
      : [`${name} has had no messages.`],
  );
}

async function remove(name: string): Promise<void> {
  await connect(process.env).delete(pathOf(name));
  print(`${name} is removed.`);
}
