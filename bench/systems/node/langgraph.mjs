// LangGraph with its SQLite checkpointer. It does not sync each commit.
import { SystemMessage } from "@langchain/core/messages";
import { tool } from "@langchain/core/tools";
import { Annotation, END, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import { ChatOpenAI } from "@langchain/openai";
import { z } from "zod";
import { drive, job, lookup } from "./drive.mjs";

const { instructions, description, question } = job.script;
const checkpointer = SqliteSaver.fromConnString(`${job.dir}/langgraph.db`);
const tools = [tool(lookup, { name: "lookup", description, schema: z.object({ query: z.string() }) })];
const model = new ChatOpenAI({ model: "mock", apiKey: "mock-key", configuration: { baseURL: job.url } }).bindTools(tools);

const agent = new StateGraph(MessagesAnnotation)
  .addNode("model", async ({ messages }) => ({ messages: [await model.invoke([new SystemMessage(instructions), ...messages])] }))
  .addNode("tools", new ToolNode(tools))
  .addEdge(START, "model")
  .addConditionalEdges("model", toolsCondition)
  .addEdge("tools", "model")
  .compile({ checkpointer });

/** @param {{n: number}} state */
const addOne = ({ n }) => ({ n: n + 1 });
const count = new StateGraph(Annotation.Root({ n: Annotation() }))
  .addSequence({ a: addOne, b: addOne, c: addOne })
  .addEdge(START, "a")
  .addEdge("c", END)
  .compile({ checkpointer });

await drive({
  async turn(thread_id, onText) {
    const input = { messages: [{ role: "user", content: question }] };
    for await (const [message] of await agent.stream(input, { streamMode: "messages", configurable: { thread_id } })) {
      if (message.type === "ai") onText(message.text);
    }
  },
  steps: async (thread_id) => (await count.invoke({ n: 0 }, { configurable: { thread_id } })).n,
  close: async () => void checkpointer.db.close(),
});
