import { IsIn, IsInt, IsISO8601, IsObject, IsOptional, IsString } from 'class-validator';
import { type Need, needs } from '../api/inbox';

export const webhookFormats = ['json', 'slack'] as const;
export type WebhookFormat = (typeof webhookFormats)[number];

export const webhookTopics = [
  'job.needs_person',
  'job.landed',
  'budget.reached',
  'repository.needs_person',
] as const;
export type WebhookTopic = (typeof webhookTopics)[number];

/** The body of a `json` webhook. Receivers rely on it, so fields are only ever added. */
export interface WebhookMessage {
  type: WebhookTopic | 'webhook.test';
  timestamp: string;
  data: {
    message: string;
    fix?: string;
    need?: Need;
    setting?: string;
    limit?: number;
    repository?: string;
    job?: {
      id: string;
      title: string;
      owner: string;
      url?: string;
      issueUrl?: string;
      pullRequestUrl?: string;
    };
  };
}

export class WebhookAdded {
  @IsString() webhookId!: string;
  @IsString() name!: string;
  @IsIn(webhookFormats) format!: WebhookFormat;
  /** The rest of the address can be a credential, as Slack's is. */
  @IsString() host!: string;
  /** Of the address and the signing secret. */
  @IsString() secretId!: string;
  @IsIn(webhookTopics, { each: true }) topics!: WebhookTopic[];
  /** Empty for all. */
  @IsString({ each: true }) repositoryIds!: string[];
}

export class WebhookRemoved {
  @IsString() webhookId!: string;
  @IsString() name!: string;
}

export class AlertCleared {
  @IsIn(needs) need!: Need;
}

export class AlertRaised extends AlertCleared {
  @IsString() message!: string;
  @IsString() fix!: string;
  /** The Problem's, if the need is `agent`. */
  @IsOptional() @IsString() code?: string;
}

export class DeliveryQueued {
  @IsString() deliveryId!: string;
  @IsString() webhookId!: string;
  @IsObject() message!: WebhookMessage;
}

export class DeliverySucceeded {
  @IsInt() attempt!: number;
}

export class DeliveryFailed extends DeliverySucceeded {
  @IsString() error!: string;
  /** Absent once it is given up. */
  @IsOptional() @IsISO8601() retryAt?: string;
}

export const webhookEvents = { 'webhook.added': WebhookAdded, 'webhook.removed': WebhookRemoved };

export const alertEvents = { 'alert.raised': AlertRaised, 'alert.cleared': AlertCleared };

export const deliveryEvents = {
  'delivery.queued': DeliveryQueued,
  'delivery.succeeded': DeliverySucceeded,
  'delivery.failed': DeliveryFailed,
};
