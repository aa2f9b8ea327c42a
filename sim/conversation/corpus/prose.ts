// What people and the agent say. `expand` in corpus.ts explains the «marks».

/** A turn keeps to one topic: the request, the reasoning about it and the report. */
export const TOPICS = [
  {
    request: `Checkout returns 502 for about one order in «20|50». Can you find out why?
It started after «Tuesday's|last night's» deploy, and it is worse at peak.
The gateway only says that the upstream timed out.`,
    thinking: `A 502 means that the gateway gave up waiting for us.
The slow requests all wait for a database connection first.
If a connection is held during the call to «psp», a slow charge starves the pool.`,
    answer: `The 502s line up with the connection pool running dry.
Each checkout holds a connection while it waits for «psp», so «#12-20» slow charges block everyone else.
Releasing it before the charge removes the queue.`,
  },
  {
    request: `A customer was charged twice for order «#41000-49000». Please make retries safe.
Support has «#3-9» more cases like it this week.
I suspect the retry after a timeout.`,
    thinking: `Two charges for one order suggests a retry with a new key.
A timeout does not mean that the first charge failed.
The idempotency key has to come from the order, not from the attempt.`,
    answer: `The double charge comes from the retry after a timeout.
Every attempt makes a fresh idempotency key, so «psp» sees two different payments.
Deriving the key from the order id makes the second attempt harmless.`,
  },
  {
    request: `The cart total is a cent off the invoice when there is a coupon. Fix it, please.
It happens with three items at 19.99 and «10|15»% off.
Finance says that the invoice is the right one.`,
    thinking: `One cent off is nearly always rounding in two places.
The cart rounds each line, while the invoice rounds the sum.
I should keep integer cents throughout and round once.`,
    answer: `The cart and the invoice round at different points.
The cart rounds the discount on every line, and the invoice rounds it once on the total.
One shared function in integer cents makes them agree.`,
  },
  {
    request: `Paid orders stay "pending" for «ten minutes|up to an hour». Is it the webhooks?
The «psp» dashboard shows them as delivered.
Replaying the event by hand fixes the order.`,
    thinking: `The webhook may arrive before the order is committed.
Then the handler finds no order, answers 200 and the event is lost.
Storing the event first and applying it later would close the race.`,
    answer: `The webhook sometimes beats our own commit.
The handler finds no order and still answers 200, so only the periodic sweep repairs it.
Events should be stored first and applied once the order exists.`,
  },
  {
    request: `The «noun» tests fail on CI about one run in «five|ten», never locally. Take a look?
Running the job again usually turns it green.
Please don't just add a retry.`,
    thinking: `Failing only on CI points at ordering or timing.
CI runs the files in parallel against one database.
Two suites use the same fixture id, so one can delete the other's row.`,
    answer: `The flaky test shares a fixture with another suite.
On CI they run in parallel, and one clears the table while the other is reading it.
A separate schema for each worker isolates them.`,
  },
  {
    request: `We oversold «#4-30» items in the sale. Stock should be reserved when checkout starts.
A reservation can expire after «10|15» minutes.
It has to hold up with several pods running.`,
    thinking: `Stock is read and then written, with nothing in between to lock it.
Two pods can both see the last item.
A conditional update does the check and the change in one statement.`,
    answer: `Overselling is a race between reading and writing the stock level.
Two checkouts can both see the last item before either one saves.
A conditional update with an expiry lets only one of them through.`,
  },
];

/** Follows any topic's own lines when a message is longer. */
export const MORE = {
  request: `Start with the «noun» code, «since it changed last|which I trust least».
«Keep the diff small|Explain what you find first», because «it ships today|I have to review it».
Add a test that fails without the fix.
On staging I saw it «#2-9» times in «#100-400» attempts, mostly with «saved cards|large carts|guest accounts».
If you need to choose, prefer the simple version and tell me what you left out.`,
  thinking: `Let me check that «before changing anything|against the code».
The «noun» service calls «verb»«Noun»() from «two|three» places, and only one of them handles the error.
«Wait|Hmm», that would not explain why it «only happens under load|passes locally».
Unless the first call is still running when the second starts. That fits the timestamps.
I could «add a lock|raise the timeout», but that hides the cause instead of removing it.
The smallest safe change is inside «verb»«Noun»(), leaving its callers alone.
The existing tests mock the database, so they would never have caught this.
I also need to think about requests that are in flight during the deploy.
So: reproduce it, make the change, then run the «noun» suite again.`,
  answer: `The path that matters is «verb»«Noun»() in the «noun» service.
It shows up in «#2-9» of «#100-400» runs under load, and never one request at a time.
What this means:
- Callers keep the same signature, so nothing else has to change.
- A failure should be logged with the «noun» id instead of being swallowed.
- The regression test needs two concurrent requests to show it.
I have not tried this against the real «psp» sandbox, only against the mock.
Rows written before the fix may still be wrong; a one-off script can repair them.
After the deploy, watch «p99 latency|the error rate» for «an hour|a day» before closing the ticket.`,
};

export const BRIEF_REQUESTS = `continue
yes, do it
go on
try again
run the tests
still failing
ok, commit that
looks good, carry on
why did that fail?
same for the refund path
can you make that simpler?
please check staging as well
undo the last change and try again`;

/** What the agent says before a call, a block for each of bash, read, edit and write. */
export const NARRATION = [
  "«Let me|I'll» run «a quick check|it again» to see «where we stand|what happens».",
  "«Let me|I'll» read the «code involved|file itself» before «going further|changing it».",
  "«Now I'll|Let me» make «the change|a small edit» and «check it afterwards|keep the rest as is».",
  "«Now I'll|Let me» write «the whole file|this as a file of its own».",
];

export const INSTRUCTIONS = `You are a coding agent. You help by reading files, running commands and editing code.
Be concise. Read a file before you edit it, and say what you did not verify.

# Tools
{"name":"bash","description":"Run a shell command and return its output.","parameters":{"command":"string"}}
{"name":"read","description":"Read a file.","parameters":{"path":"string","offset":"number?","limit":"number?"}}
{"name":"edit","description":"Replace exact text in a file.","parameters":{"path":"string","oldText":"string","newText":"string"}}
{"name":"write","description":"Create or overwrite a file.","parameters":{"path":"string","content":"string"}}

# Project rules
`;

export const PROJECT_NOTES = `## The «noun» module
It owns the «noun»s table, and other modules reach it only through «Noun»Service.
Call «verb»«Noun»() «inside a transaction|with a request id»; it times out after «#2-9» seconds and is retried «once|twice».
Its tests «need the local database|use the «psp» mock», and its alerts go to the «payments|platform» rota.

`;

export const CJK_REQUESTS = `«结账接口|支付回调»在高峰期经常返回 502，请帮我查一下原因。
这个问题是«昨天|上周»发布之后才出现的，本地无法复现。
请先看日志，再决定怎么修改，并补上测试。
«注文|返金»の処理がときどき二重に実行されます。原因を調べてください。
変更はできるだけ小さくして、テストも追加してください。`;

export const CJK_PROSE = [
  `从日志来看，失败的请求都在等待数据库连接。
调用支付网关时连接没有释放，«#12-20» 个慢请求就会占满连接池。
«延长超时|增加连接数»只能暂时缓解，不能解决根本问题。
我会先写一个能复现问题的测试，然后再修改«订单|支付»模块。
上线之后还需要观察错误率和响应时间。`,
  `ログを見ると、タイムアウトの後に同じ決済が再送されています。
再試行のたびに新しいキーを作るため、別の支払いとして扱われます。
«注文番号|カートの番号»からキーを作れば、二回目の要求は無視されます。
まず再現するテストを書いてから、処理を修正します。`,
];
