import { Body, Controller, Inject, Param, Patch, Post, Put } from '@nestjs/common';
import {
  AcceptCommentsRequest,
  AssignJobRequest,
  ChangeDependenciesRequest,
  JobView,
  PriorityRequest,
  PromptRequest,
} from '@syrus/contracts';
import { assignOwner, closeJob, prioritiseJob, reopenJob, runManually } from '@syrus/domain';
import type { ServicePorts } from '@syrus/projections';
import { Caller } from '../http/authentication';
import { shaped } from '../http/bodies';
import { portsToken } from '../http/ports-token';
import { Operation } from '../openapi/operation';
import { requireUser } from '../users/accounts';
import { JobCommands } from './commands';
import { DependencyRequests } from './dependencies';
import { historyOfJob, jobNamed } from './lookup';
import { jobView } from './view';

@Controller('jobs/:job')
export class JobActionsController {
  constructor(@Inject(portsToken) private readonly ports: ServicePorts) {}

  @Post('run')
  @Operation({
    summary: "Run the agent on the Job's branch with a prompt",
    body: PromptRequest,
    returns: JobView,
  })
  async runJob(
    @Caller() userId: string,
    @Param('job') name: string,
    @Body(shaped(PromptRequest)) { prompt }: PromptRequest,
  ): Promise<JobView> {
    const commands = new JobCommands(this.ports, userId);
    const job = await commands.workable(name);
    const promptBlob = await this.ports.blobs.put(this.ports.redactor.redact(prompt));
    await commands.change(job, (current) => runManually(current, promptBlob));
    return this.view(name);
  }

  @Post('cancel')
  @Operation({ summary: 'Stop all work on the Job, and close it', returns: JobView })
  async cancelJob(@Caller() userId: string, @Param('job') name: string): Promise<JobView> {
    const job = await jobNamed(this.ports, name);
    await new JobCommands(this.ports, userId).change(job, (current) =>
      closeJob(current, 'cancelled'),
    );
    return this.view(name);
  }

  @Post('reopen')
  @Operation({ summary: 'Reopen a closed Job that was not merged', returns: JobView })
  async reopenJob(@Caller() userId: string, @Param('job') name: string): Promise<JobView> {
    const commands = new JobCommands(this.ports, userId);
    await commands.change(await commands.workable(name), (current) =>
      reopenJob(current, 'operator'),
    );
    return this.view(name);
  }

  @Post('accept')
  @Operation({
    summary: 'Let withheld comments into later prompts',
    body: AcceptCommentsRequest,
    returns: JobView,
  })
  async acceptComments(
    @Caller() userId: string,
    @Param('job') name: string,
    @Body(shaped(AcceptCommentsRequest)) { commentIds }: AcceptCommentsRequest,
  ): Promise<JobView> {
    await new JobCommands(this.ports, userId).accept(
      await historyOfJob(this.ports, name),
      commentIds,
    );
    return this.view(name);
  }

  @Put('owner')
  @Operation({ summary: 'Give the Job to another user', body: AssignJobRequest, returns: JobView })
  async assignJob(
    @Caller() userId: string,
    @Param('job') name: string,
    @Body(shaped(AssignJobRequest)) { owner }: AssignJobRequest,
  ): Promise<JobView> {
    const job = await jobNamed(this.ports, name);
    await requireUser(this.ports, owner);
    await new JobCommands(this.ports, userId).change(job, (current) => assignOwner(current, owner));
    return this.view(name);
  }

  @Put('priority')
  @Operation({ summary: "Change the Job's priority", body: PriorityRequest, returns: JobView })
  async prioritiseJob(
    @Caller() userId: string,
    @Param('job') name: string,
    @Body(shaped(PriorityRequest)) { priority }: PriorityRequest,
  ): Promise<JobView> {
    await new JobCommands(this.ports, userId).change(await jobNamed(this.ports, name), (job) =>
      prioritiseJob(job, priority),
    );
    return this.view(name);
  }

  @Patch('dependencies')
  @Operation({
    summary: "Change the Job's dependencies",
    body: ChangeDependenciesRequest,
    returns: JobView,
  })
  async changeDependencies(
    @Caller() userId: string,
    @Param('job') name: string,
    @Body(shaped(ChangeDependenciesRequest)) request: ChangeDependenciesRequest,
  ): Promise<JobView> {
    const commands = new JobCommands(this.ports, userId);
    const job = await commands.workable(name);
    const requests = await DependencyRequests.in(this.ports, job.repositoryId);
    await commands.change(job, await requests.change(job, request));
    return this.view(name);
  }

  private async view(name: string): Promise<JobView> {
    return jobView(await historyOfJob(this.ports, name));
  }
}
