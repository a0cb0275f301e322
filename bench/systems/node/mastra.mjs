// Mastra with LibSQL storage and its default memory. It does not sync each commit.
import { Agent } from "@mastra/core/agent";
import { Mastra } from "@mastra/core/mastra";
import { createTool } from "@mastra/core/tools";
import { createStep, createWorkflow } from "@mastra/core/workflows";
import { LibSQLStore } from "@mastra/libsql";
import { Memory } from "@mastra/memory";
import { z } from "zod";
import { drive, job, lookup } from "./drive.mjs";

const { instructions, description, question } = job.script;
const tool = createTool({ id: "lookup", description, inputSchema: z.object({ query: z.string() }), execute: lookup });
const agent = new Agent({
  id: "bench",
  name: "bench",
  instructions,
  model: { id: "compatible/mock", url: job.url, apiKey: "mock-key" },
  tools: { lookup: tool },
  memory: new Memory(),
});

const number = z.object({ n: z.number() });
const schemas = { inputSchema: number, outputSchema: number };
/** @param {string} id */
const addOne = (id) => createStep({ id, ...schemas, execute: async ({ inputData }) => ({ n: inputData.n + 1 }) });
const count = createWorkflow({ id: "count", ...schemas })
  .then(addOne("a"))
  .then(addOne("b"))
  .then(addOne("c"))
  .commit();

const file = `${job.dir}/mastra.db`;
const storage = new LibSQLStore({ id: "bench", url: `file:${file}` });
const mastra = new Mastra({ agents: { agent }, workflows: { count }, storage, logger: false });
await storage.init();

/** @type {import("./drive.mjs").System} */
const library = {
  async turn(thread, onText) {
    const stream = await mastra.getAgent("agent").stream(question, { memory: { thread, resource: "me" } });
    for await (const piece of stream.textStream) onText(piece);
  },
  async steps(runId) {
    const run = await mastra.getWorkflow("count").createRun({ runId });
    const outcome = await run.start({ inputData: { n: 0 } });
    return outcome.status === "success" ? outcome.result.n : NaN;
  },
  // Closing empties the write-ahead log, so that it does not count as data.
  close: () => storage.close(),
};

// Mastra's own routes, on the web framework that its server uses. They are loaded only here.
async function listen() {
  const [{ Hono }, { createAdaptorServer }, { MastraServer }] = await Promise.all([
    import("hono"),
    import("@hono/node-server"),
    import("@mastra/hono"),
  ]);
  const app = new Hono().get("/healthz", (c) => c.text("ok"));
  await new MastraServer({ app, mastra }).init();
  const [host, port] = job.addr.split(":");
  // Node's defaults would drop connections while its one thread is busy.
  createAdaptorServer({ fetch: app.fetch, serverOptions: { keepAliveTimeout: 600_000 } }).listen({ host, port: Number(port), backlog: 4096 });
  process.on("SIGTERM", () => process.exit(0));
}

await (job.addr ? listen() : drive(library));
