import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createProgram } from '@syrus/cli/program';
import { eventShapes, webhookTopics } from '@syrus/contracts';
import { stepKinds } from '@syrus/domain';
import { operatorTools } from '@syrus/mcp-bridge';
import { matchesIn, sourceIn } from '@syrus/testkit';
import type { Command } from 'commander';
import ts from 'typescript';
import { knownKeys } from '../../libs/repo-config/src/keys';
import { repositoryName, type Scene } from '../harness';

function namesOfCommand(command: Command, above: string): string[] {
  const name = `${above} ${command.name()}`;
  const flags = command.options.flatMap(({ short, long }) => [short ?? [], long ?? []].flat());
  return [
    name,
    ...flags.map((flag) => `${name} ${flag}`),
    ...command.commands.flatMap((each) => namesOfCommand(each, name)),
  ];
}

function namesOfApi({ paths, components }: any): string[] {
  const routes = Object.entries<object>(paths).flatMap(([path, methods]) =>
    Object.entries<any>(methods).flatMap(([method, { parameters = [] }]) => {
      const route = `route ${method.toUpperCase()} ${path}`;
      const queries = parameters.filter((parameter) => parameter.in === 'query');
      return [route, ...queries.map(({ name }) => `${route}?${name}`)];
    }),
  );
  const fields = Object.entries<any>(components.schemas).flatMap(([shape, { properties = {} }]) =>
    Object.keys(properties).map((field) => `field ${shape}.${field}`),
  );
  return [...routes, ...fields];
}

/** As an argument or a property, which leaves out mentions in messages and comments. */
const usedVariable =
  /(?<=\(\s*'|Variable: '|[eE]nv\.|environment\.)(SYRUS|GITHUB)_[A-Z_]+|\bSYRUS_[A-Z_]+(?=: )/g;

function variables(): string[] {
  const folders = ['libs/service-kit', 'libs/agents', 'services/cli', 'services/executor'];
  return matchesIn(sourceIn(...folders.map((folder) => `${folder}/src`)), usedVariable);
}

function fieldsOf(members: readonly ts.TypeElement[]): string[] {
  return members.filter(ts.isPropertySignature).flatMap(({ name, type }) => {
    const inner = type && ts.isTypeLiteralNode(type) ? fieldsOf(type.members) : [];
    return [name.getText(), ...inner.map((field) => `${name.getText()}.${field}`)];
  });
}

/** From its type, since no one message has every field. */
function webhookFields(): string[] {
  const path = join(__dirname, '../../contracts/src/events/webhook.ts');
  const source = ts.createSourceFile(
    path,
    readFileSync(path, 'utf8'),
    ts.ScriptTarget.Latest,
    true,
  );
  const types = source.statements.filter(ts.isInterfaceDeclaration);
  return fieldsOf(types.find(({ name }) => name.text === 'WebhookMessage')!.members);
}

/** All that a program, or a stored log, may refer to by name. */
export async function publicNames(scene: Scene): Promise<string[]> {
  const { editable } = JSON.parse(await scene.text(`/repositories/${repositoryName}/settings`));
  const names = [
    ...namesOfCommand(createProgram(), 'command'),
    ...namesOfApi(JSON.parse(await scene.text('/openapi.json'))),
    ...variables().map((name) => `variable ${name}`),
    ...editable.map((name) => `setting ${name}`),
    ...operatorTools.flatMap(({ name, input }) => [
      `tool ${name}`,
      ...Object.keys(input.shape).map((field) => `tool ${name} ${field}`),
    ]),
    ...Object.entries(stepKinds).flatMap(([kind, { agentTools = [] }]) => [
      `step ${kind}`,
      ...agentTools.map((tool) => `step ${kind} ${tool}`),
    ]),
    ...Object.keys(eventShapes).map((type) => `event ${type}`),
    ...webhookTopics.map((topic) => `webhook ${topic}`),
    ...webhookFields().map((field) => `webhook field ${field}`),
    ...Object.entries(knownKeys).flatMap(([mapping, keys]) =>
      keys.map((key) => `key ${mapping}.${key}`),
    ),
  ];
  return [...new Set(names)].sort();
}
