// Drives Kaopu's MCP server with the official TypeScript SDK, which also checks
// each result against the tool's output schema.
// Usage: mcp-client.mjs v1|v2 stdio COMMAND ARGS... | mcp-client.mjs v1|v2 http URL TOKEN
import assert from "node:assert/strict";

const [sdk, way, target, ...rest] = process.argv.slice(2);
const modules =
  sdk === "v1" ? ["sdk/client/index.js", "sdk/client/stdio.js", "sdk/client/streamableHttp.js", "sdk/types.js"] : ["client", "client/stdio"];
const { Client, StdioClientTransport, StreamableHTTPClientTransport, ElicitRequestSchema } = Object.assign(
  {},
  ...(await Promise.all(modules.map((name) => import(`@modelcontextprotocol/${name}`)))),
);

const client = new Client(
  { name: "interop", version: "1" },
  { capabilities: { elicitation: {} }, versionNegotiation: { mode: { pin: "2026-07-28" } } },
);
/** @type {{action: string, content?: {confirm: boolean}}} */
let answer = { action: "cancel" };
/** @type {string[]} */
const shown = [];
client.setRequestHandler(ElicitRequestSchema ?? "elicitation/create", async ({ params }) => {
  shown.push(params.message);
  return answer;
});
await client.connect(
  way === "stdio"
    ? new StdioClientTransport({ command: target, args: rest })
    : new StreamableHTTPClientTransport(new URL(target), { requestInit: { headers: { Authorization: `Bearer ${rest[0]}` } } }),
);

/**
 * Calls a tool that must succeed, and returns its output.
 * @param {string} name
 * @param {object} input
 */
async function call(name, input) {
  const result = await client.callTool({ name, arguments: input });
  assert.ok(!result.isError, `${name}: ${JSON.stringify(result.content)}`);
  return result.structuredContent;
}

const { tools } = await client.listTools();
assert.ok(!tools.some(({ name }) => /confirm/i.test(name)));
assert.ok((await call("searchCourse", { query: "agent", topK: 3 })).hits.length > 0);
assert.equal((await call("studyPlan", { goal: "agent", days: 3 })).days.length, 3);
assert.ok((await client.callTool({ name: "searchCourse", arguments: { query: 3 } })).isError);
for (const tool of tools.filter((t) => t.annotations.readOnlyHint && !t.inputSchema.required?.length)) {
  await client.callTool({ name: tool.name, arguments: {} });
}

const date = new Date(Date.now() + 2 * 86_400_000).toISOString().slice(0, 10);
const plan = async () => (await call("planMeal", { date, meal: "dinner", servings: 2, exclude: ["花生"] })).draft.state;
const saved = async () => (await call("listMeals", { from: date, to: date })).meals.length;
assert.deepEqual([await plan(), await saved()], ["pending", 0]);
if (sdk === "v1" && way === "http") {
  // It needs a session for forms, so it gets the link.
  assert.equal(shown.length, 0);
} else {
  answer = { action: "decline" };
  assert.deepEqual([await plan(), await saved()], ["rejected", 0]);
  answer = { action: "accept", content: { confirm: true } };
  assert.deepEqual([await plan(), await saved()], ["committed", 1]);
  assert.equal(shown.length, 3);
}
await client.close();
