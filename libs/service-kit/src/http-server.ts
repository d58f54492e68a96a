import { once } from 'node:events';
import { createServer, type RequestListener, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { problemOf } from '@syrus/contracts';
import { collectDefaultMetrics, Registry } from 'prom-client';
import { httpUrl, type Settings } from './settings';
import { observeGauge, promptly } from './telemetry/gauges';

/** Longer than proxies and clients keep an idle connection, or closing it races with their reuse. */
const keepAliveMs = 65_000;

/** The process's one port. It answers probes from the first moment, also while no store does. */
export class HttpServer {
  /** Rejects, with the reason, while this process should get no traffic. */
  private checkReady: () => Promise<void> = () => Promise.resolve();
  /** Serves all but the probes. */
  application: RequestListener | undefined;
  metrics = new Registry();
  url = '';
  private readonly processMetrics = new Registry();
  private readonly server = createServer({ keepAliveTimeout: keepAliveMs }, (request, response) => {
    const path = request.url?.split('?')[0];
    if (path === '/healthz') return sendJson(response, 200, { status: 'ok' });
    if (path === '/readyz') return void this.answerReadiness(response);
    if (path === '/metrics') return void this.answerMetrics(response);
    if (this.application) return this.application(request, response);
    const message = 'This process serves no API, or not yet. See /readyz.';
    sendJson(response, 503, { code: 'unavailable', message });
  });

  static async open(settings: Settings): Promise<HttpServer> {
    const http = new HttpServer();
    http.setUnready('Syrus is starting.');
    await once(http.server.listen(settings.port, settings.host), 'listening').catch((cause) => {
      throw new Error(whyNotListening(cause as NodeJS.ErrnoException, settings), { cause });
    });
    http.url = httpUrl(settings.host, (http.server.address() as AddressInfo).port);
    collectDefaultMetrics({ register: http.processMetrics });
    observeGauge(http.processMetrics, 'syrus_ready', 'Whether /readyz answers 200.', async () =>
      Number((await http.whyNotReady()) === undefined),
    );
    return http;
  }

  setUnready(reason: string): void {
    this.checkReady = () => Promise.reject(new Error(reason));
  }

  setReadyWhile(check: () => Promise<void>): void {
    this.checkReady = check;
  }

  async close(): Promise<void> {
    const closed = once(this.server.close(), 'close');
    this.server.closeAllConnections();
    await closed;
  }

  private whyNotReady(): Promise<string | undefined> {
    const timeoutMs = 2000;
    return promptly(this.checkReady(), timeoutMs).then(
      () => undefined,
      (error: unknown) => problemOf(error).message,
    );
  }

  private async answerReadiness(response: ServerResponse): Promise<void> {
    const reason = await this.whyNotReady();
    if (reason === undefined) sendJson(response, 200, { status: 'ready' });
    else sendJson(response, 503, { status: 'not ready', reason });
  }

  private async answerMetrics(response: ServerResponse): Promise<void> {
    const text = await Registry.merge([this.processMetrics, this.metrics]).metrics();
    response.writeHead(200, { 'content-type': this.metrics.contentType }).end(text);
  }
}

function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

function whyNotListening(
  { code, message }: NodeJS.ErrnoException,
  { host, port }: Settings,
): string {
  if (code === 'EADDRINUSE') {
    return `Port ${port} on ${host} is in use. Stop the program that has it, or set SYRUS_PORT to another port.`;
  }
  if (code === 'EACCES') {
    return `This user may not listen on port ${port}. Set SYRUS_PORT to a port above 1023.`;
  }
  return `Cannot listen on ${host} (${code ?? message}). Set SYRUS_HOST to an address of this machine, such as 127.0.0.1.`;
}
