import { Controller, Get, Inject, Param, Query } from '@nestjs/common';
import { BudgetQuery, BudgetView } from '@syrus/contracts';
import { repositories } from '@syrus/domain';
import type { ServicePorts } from '@syrus/projections';
import { shaped } from '../http/bodies';
import { portsToken } from '../http/ports-token';
import { jobNamed } from '../jobs/lookup';
import { Operation } from '../openapi/operation';
import { repositoryNamed } from '../repositories/lookup';
import { budgetView } from './view';

@Controller()
export class BudgetsController {
  constructor(@Inject(portsToken) private readonly ports: ServicePorts) {}

  @Get('budgets')
  @Operation({
    summary: "Show each repository's ceilings, and today's spend",
    query: BudgetQuery,
    returns: [BudgetView],
  })
  async listBudgets(@Query(shaped(BudgetQuery)) query: BudgetQuery): Promise<BudgetView[]> {
    const { ports } = this;
    const shown = query.repository
      ? [await repositoryNamed(ports, query.repository)]
      : await ports.readModels.repositories.registered();
    return Promise.all(shown.map((repository) => budgetView(ports, repository)));
  }

  @Get('jobs/:job/budget')
  @Operation({ summary: "Show a Job's spend against its ceilings", returns: BudgetView })
  async showJobBudget(@Param('job') name: string): Promise<BudgetView> {
    const job = await jobNamed(this.ports, name);
    const repository = await this.ports.streams.load(repositories, job.repositoryId);
    return budgetView(this.ports, repository, job);
  }
}
