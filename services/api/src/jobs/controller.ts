import { Body, Controller, Get, Inject, Param, Post, Query } from '@nestjs/common';
import {
  CreateJobRequest,
  JobSummaryView,
  JobView,
  ListJobsQuery,
  WhyView,
} from '@syrus/contracts';
import { jobName } from '@syrus/domain';
import type { ServicePorts } from '@syrus/projections';
import { Caller } from '../http/authentication';
import { shaped } from '../http/bodies';
import { portsToken } from '../http/ports-token';
import { Operation } from '../openapi/operation';
import { JobCommands } from './commands';
import { historyOfJob, listJobs } from './lookup';
import { jobView } from './view';
import { whyView } from './why';

@Controller('jobs')
export class JobsController {
  constructor(@Inject(portsToken) private readonly ports: ServicePorts) {}

  @Get()
  @Operation({
    summary: 'List Jobs, newest first',
    query: ListJobsQuery,
    returns: [JobSummaryView],
  })
  listJobs(@Query(shaped(ListJobsQuery)) query: ListJobsQuery): Promise<JobSummaryView[]> {
    return listJobs(this.ports, query);
  }

  @Post()
  @Operation({
    summary: 'Create a Job from a prompt',
    body: CreateJobRequest,
    status: 201,
    returns: JobView,
  })
  async createJob(
    @Caller() userId: string,
    @Body(shaped(CreateJobRequest)) request: CreateJobRequest,
  ): Promise<JobView> {
    return this.showJob(jobName(await new JobCommands(this.ports, userId).create(request)));
  }

  @Get(':job')
  @Operation({ summary: 'Show a Job with its Workflows, Steps and Runs', returns: JobView })
  async showJob(@Param('job') name: string): Promise<JobView> {
    return jobView(await historyOfJob(this.ports, name));
  }

  @Get(':job/why')
  @Operation({ summary: 'Say what the Job waits for, and what would end that', returns: WhyView })
  async explainJob(@Param('job') name: string): Promise<WhyView> {
    return whyView(await historyOfJob(this.ports, name));
  }
}
