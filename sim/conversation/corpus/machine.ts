// What files hold and commands print. `expand` in corpus.ts explains the «marks».

/** Every line is indented, which is where a tokenizer splits code that has been escaped for JSON. */
export const METHODS = [
  `  async «verb»«Noun»(id: string): Promise<«Noun»> {
    const «noun» = await this.db.«noun»s.findById(id);
    if (!«noun») throw new NotFoundError("«noun»", id);
    this.log.info({ id, status: «noun».status }, "«verb» «noun»");
    return this.db.«noun»s.save({ ...«noun», updatedAt: this.clock.now() });
  }`,
  `  async charge«Noun»(«noun»: «Noun», attempt = 1): Promise<Receipt> {
    const connection = await this.pool.acquire({ timeoutMs: «#2-9»000 });
    try {
      const key = idempotencyKey(«noun».id, attempt);
      return await this.«psp».charge(«noun».totalCents, { key });
    } catch (error) {
      if (!isTimeout(error) || attempt >= «#2-5») throw error;
      await sleep(«#1-5»00 * attempt);
      return this.charge«Noun»(«noun», attempt + 1);
    } finally {
      connection.release();
    }
  }`,
  `  «noun»Total(lines: Line[], discount = 0): number {
    // Amounts are integer cents; round once, at the end.
    const cents = lines.reduce((sum, line) => sum + line.cents * line.quantity, 0);
    return Math.round(cents * (1 - discount) * (1 + this.taxRate));
  }`,
  `  async on«Noun»Event(request: Request): Promise<Response> {
    const event = «noun»EventSchema.parse(await request.json());
    if (await this.events.has(event.id)) return new Response(null, { status: 204 });
    await this.db.transaction(async (tx) => {
      await tx.query("UPDATE «noun»s SET status = $1 WHERE id = $2", [event.status, event.«noun»Id]);
      await this.events.add(event.id, tx);
    });
    this.metrics.increment("«noun».«verb»");
    return Response.json({ ok: true });
  }`,
];

const SERVER_LOG = `«time» INFO  checkout POST /api/checkout 200 «#80-400»ms order=«id» pod=checkout-«#1-4»
«time» INFO  «noun» «verb» ok id=«id» customer=«#1000-9999» amount=«#900-30000» currency=«EUR|USD»
«time» WARN  db pool active=20/20 waiting=«#3-60» oldest=«#900-5000»ms
«time» WARN  payment «psp» slow: «#4000-9000»ms, retry «#1-3»/3 order=«id»
«time» ERROR checkout «PoolTimeoutError: no connection after 5000ms|FetchError: socket hang up» order=«id»
    at «Noun»Service.charge«Noun» (src/«noun»/service.ts:«#20-300»:«#5-40»)
    at async handleCheckout (src/checkout/handler.ts:«#40-90»:«#5-40»)
«time» ERROR gateway POST /api/checkout 502 upstream timed out after 30000ms request=«id»
«time» INFO  gateway GET /api/«noun»s/«#41000-49000» 200 «#4-60»ms`;

const TEST_LOG = ` RUN  test/«noun»/service.test.ts
 ✓ «Noun»Service > can «verb» the «noun» «#2-90»ms
 ✓ «Noun»Service > rejects «an unknown id|a negative amount|an expired card» «#2-90»ms
 × «Noun»Service > «handles two requests at once|retries after a timeout» «#100-5000»ms
   AssertionError: expected «502|500|409» to be 200
    at test/«noun»/service.test.ts:«#20-200»:«#5-40»
    at async runTest (node_modules/vitest/dist/runner.js:«#700-900»:11)
 Tests  1 failed | 2 passed (3)`;

const BUILD_LOG = `> @shop/«noun»@2.«#1-9».0 build
src/«noun»/service.ts(«#20-300»,«#5-40»): error TS2345: Argument of type 'string' is not assignable to parameter of type '«Noun»'.
src/«noun»/handler.ts(«#20-300»,«#5-40»): error TS18048: '«noun».totalCents' is possibly 'undefined'.
Found 2 errors in 2 files after «#2-9».«#1-9»s.`;

const SEARCH = `src/«noun»/service.ts:«#20-300»:  async «verb»«Noun»(id: string): Promise<«Noun»> {
src/checkout/handler.ts:«#20-300»:    await «noun»s.«verb»«Noun»(order.id);
test/«noun»/service.test.ts:«#20-300»:    await expect(service.«verb»«Noun»("missing")).rejects.toThrow();`;

const DIFF = `diff --git a/src/«noun»/service.ts b/src/«noun»/service.ts
@@ -«#20-300»,3 +«#20-300»,4 @@ export class «Noun»Service {
     const «noun» = await this.db.«noun»s.findById(id);
-    await this.«verb»(«noun»);
+    if («noun».status !== "pending") return «noun»;
+    await this.«verb»(«noun», { timeoutMs: «#2-9»000 });
     return «noun»;`;

export const OUTPUTS = { server: SERVER_LOG, test: TEST_LOG, build: BUILD_LOG, search: SEARCH, diff: DIFF };

/** In the order of `OUTPUTS`. A command ends in a letter or digit, so that it never merges with the JSON after it. */
export const COMMANDS = [
  `kubectl logs deploy/checkout -n «staging|prod» --since=«#5-50»m
kubectl logs deploy/gateway --all-containers --tail=«#1-9»00
kubectl logs deploy/«noun» --previous --timestamps | grep -v healthz
docker compose logs --no-color «noun» postgres | tail -n «#1-9»00`,
  `npx vitest run test/«noun» --reporter=verbose
npm run test:integration -- --no-file-parallelism 2>&1
DATABASE_URL=postgres://localhost/shop_test npm run test:e2e
npx vitest run test/checkout --coverage 2>&1 | tail -n «#1-9»00`,
  `npm run build --workspaces --if-present 2>&1
npx tsc --noEmit -p src/«noun»/tsconfig.json --pretty false
npx eslint src/«noun» src/checkout --max-warnings 0
docker build --progress=plain -t shop/checkout:dev . 2>&1`,
  `rg -n 'async |await ' src test --type ts
rg -n «verb»«Noun» src test --glob '!*.snap' --sort path
grep -rn timeoutMs src/«noun» src/checkout | head -n «#2-9»0
git grep -n -i -e idempotency -e retry -- src test`,
  `git --no-pager diff origin/main -- src
git --no-pager diff --cached -- src/«noun» test/«noun»
git --no-pager log -p -n «#2-5» --format=%h -- src/checkout
git --no-pager show HEAD~«#1-4» -- src/«noun»/service.ts`,
];

export const BRIEF_OUTPUTS = `ok
(no output)
Done in «#2-9».«#1-9»s
Command exited with code 1
Command timed out after «#2-9»0 seconds
Nothing to report; finished in «#100-900»ms`;

export const CJK_LOG = `«time» 信息 结账请求处理完成，订单号 «id»，耗时 «#80-400» 毫秒
«time» 警告 数据库连接池已满，当前有 «#3-60» 个请求正在排队等待可用连接
«time» 错误 调用支付网关超时，«订单已回滚，库存已释放|稍后将自动重试，请勿重复提交»
«time» 警告 決済サービスの応答が遅れています。«注文|返金»の処理を再試行します`;

export const CJK_METHOD = `  // «处理订单|确认支付»之前必须先检查状态，否则重试时会重复扣款。
  // 金额一律以分为单位保存，只在最后一步四舍五入。
  async «verb»«Noun»(id: string) {
    const «noun» = await this.find(id);
    if (!«noun») throw new Error("找不到对应的记录，请确认编号是否正确");
    // 外部サービスを呼び出す前に、データベースの接続を必ず解放すること。
    return this.save(«noun», "状态已更新，等待支付网关确认");
  }`;
