import { Checkbox, MultiSelect, NativeSelect, Stack, TextInput } from '@mantine/core';
import type { AddedWebhookView, RepositoryView, WebhookTopic } from '@syrus/contracts';
import { type ReactNode, useState } from 'react';
import { call } from '../api/client';
import { useApi } from '../api/queries';
import { CommandDialog } from '../ui/command-dialog';

export const topicLabels: Record<WebhookTopic, string> = {
  'job.needs_person': 'A Job needs a person',
  'job.landed': 'A Job has landed',
  'budget.reached': 'A budget is reached',
  'repository.needs_person': 'A repository cannot be read',
};

const formats = [
  { value: 'slack', label: "Slack's" },
  { value: 'json', label: 'Signed JSON' },
];

interface NewWebhookProps {
  onAdded: (webhook: AddedWebhookView) => void;
  onClose: () => void;
}

export function NewWebhook({ onAdded, onClose }: NewWebhookProps): ReactNode {
  const known = useApi<RepositoryView[]>('/repositories');
  const [name, setName] = useState('');
  const [url, setUrl] = useState('');
  const [format, setFormat] = useState('slack');
  const [topics, setTopics] = useState(Object.keys(topicLabels));
  const [repositories, setRepositories] = useState<string[]>([]);
  const request = { name: name.trim(), url, format, topics, repositories };
  return (
    <CommandDialog
      title="New webhook"
      action="Add webhook"
      isDisabled={!request.name || !url.trim() || topics.length === 0}
      perform={() => call<AddedWebhookView>('POST', '/webhooks', request)}
      onDone={(webhook) => {
        onAdded(webhook);
        onClose();
      }}
      onClose={onClose}
    >
      <TextInput
        label="Name"
        maxLength={40}
        data-autofocus
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
      <TextInput
        label="Address"
        description="It is stored encrypted, and only its host is shown again."
        autoComplete="off"
        value={url}
        onChange={({ target }) => setUrl(target.value)}
      />
      <NativeSelect
        label="Format"
        data={formats}
        value={format}
        onChange={({ target }) => setFormat(target.value)}
      />
      <Checkbox.Group label="Send when" value={topics} onChange={setTopics}>
        <Stack gap="xs" mt={6}>
          {Object.entries(topicLabels).map(([topic, label]) => (
            <Checkbox key={topic} value={topic} label={label} />
          ))}
        </Stack>
      </Checkbox.Group>
      <MultiSelect
        label="Repositories"
        placeholder={repositories.length === 0 ? 'All' : undefined}
        data={known.data?.map((repository) => repository.name)}
        value={repositories}
        onChange={setRepositories}
      />
    </CommandDialog>
  );
}
