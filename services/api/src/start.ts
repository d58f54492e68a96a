import type { RequestListener } from 'node:http';
import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { ExpressAdapter, type NestExpressApplication } from '@nestjs/platform-express';
import type { ServicePorts } from '@syrus/projections';
import { type HttpServer, quietNest, type RunningService } from '@syrus/service-kit';
import { ParkedController } from './admin/parked-controller';
import { RepairsController } from './admin/repairs/controller';
import { WorkController } from './admin/work-controller';
import { BlobsController } from './blobs/controller';
import { BudgetsController } from './budgets/controller';
import { TokenGuard } from './http/authentication';
import { jsonBodies } from './http/bodies';
import { ErrorFilter } from './http/errors';
import { checkHost, protectiveHeaders } from './http/headers';
import { portsToken } from './http/ports-token';
import { JobActionsController } from './jobs/actions-controller';
import { JobsController } from './jobs/controller';
import { JobOutputController } from './jobs/output-controller';
import { RetriesController } from './jobs/retries-controller';
import { observeSystem } from './metrics';
import { openApiRoute } from './openapi/route';
import { ProjectionsController } from './projections/controller';
import { ProvidersController } from './providers/controller';
import { RepositoriesController } from './repositories/controller';
import { HealthController } from './repositories/health-controller';
import { VariablesController } from './repositories/variables-controller';
import { PausesController } from './scheduling/pauses-controller';
import { SchedulesController } from './schedules/controller';
import { UsersController } from './users/controller';

export interface ApiOptions {
  adminToken: string;
  server: HttpServer;
}

const prefix = '/api/v1';

const controllers = [
  UsersController,
  RepositoriesController,
  VariablesController,
  HealthController,
  JobsController,
  JobOutputController,
  JobActionsController,
  RetriesController,
  PausesController,
  SchedulesController,
  BudgetsController,
  ProvidersController,
  BlobsController,
  ParkedController,
  WorkController,
  RepairsController,
  ProjectionsController,
];

@Module({ controllers })
class ApiModule {}

export async function startApi(ports: ServicePorts, options: ApiOptions): Promise<RunningService> {
  const { settings, redactor } = ports;
  redactor.add(options.adminToken);
  const application = await NestFactory.create<NestExpressApplication>(
    { module: ApiModule, providers: [{ provide: portsToken, useValue: ports }] },
    new ExpressAdapter(),
    { ...quietNest, bodyParser: false },
  );
  application.disable('x-powered-by');
  application.disable('etag');
  application.use(protectiveHeaders, checkHost(settings));
  application.use(prefix, openApiRoute(application, controllers), jsonBodies);
  application.setGlobalPrefix(prefix);
  application.useGlobalGuards(new TokenGuard(options.adminToken));
  application.useGlobalFilters(new ErrorFilter(ports));
  await application.init();

  observeSystem(ports);
  options.server.application = application.getHttpAdapter().getInstance() as RequestListener;
  return {
    async close() {
      options.server.application = undefined;
      await application.close();
    },
  };
}
