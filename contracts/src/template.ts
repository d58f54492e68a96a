import type { ProblemCode } from './problem';
import type { RemedyOverrides } from './remedy';

export const triggers = ['initial', 'retry', 'refresh_base', 'manual'] as const;
export type Trigger = (typeof triggers)[number];

export interface Template {
  root: TemplateNode;
  remedies?: RemedyOverrides;
}

export type TemplateNode = StepNode | SequenceNode | LoopNode | TryNode;

export interface StepNode {
  node: 'step';
  kind: string;
  remedies?: RemedyOverrides;
}

export interface SequenceNode {
  node: 'sequence';
  children: TemplateNode[];
}

/** Runs `check`, and after a repairable failure `repair` and `check` again. */
export interface LoopNode {
  node: 'loop';
  /** The name under which a repository's configuration can replace `maxRounds`. */
  name: string;
  maxRounds: number;
  check: TemplateNode;
  repair: TemplateNode;
}

/** Runs `body`; if that fails with a listed code, that branch's outcome replaces it. */
export interface TryNode {
  node: 'try';
  body: TemplateNode;
  branches: Partial<Record<ProblemCode, TemplateNode>>;
}
