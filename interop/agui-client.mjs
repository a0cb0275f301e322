// Drives an agent with @ag-ui/client, which also checks each event and their order.
// Usage: agui-client.mjs kitchen|shop URL TOKEN
import assert from "node:assert/strict";
import { HttpAgent } from "@ag-ui/client";

const [name, url, token] = process.argv.slice(2);
const headers = { Authorization: `Bearer ${token}` };
const agent = new HttpAgent({ url: `${url}/agui/${name}`, headers });
console.warn = (...warning) => assert.fail(warning.join(" "));

/**
 * Runs the agent, and returns its events.
 * @param {string | undefined} text A new message.
 * @param {{status: string, payload?: object}} [answer] The answer to each open interrupt.
 * @returns {Promise<import("@ag-ui/client").BaseEvent[]>}
 */
async function turn(text, answer) {
  if (text) agent.addMessage({ id: crypto.randomUUID(), role: "user", content: text });
  const events = [];
  const resume = answer && agent.pendingInterrupts.map(({ id }) => ({ interruptId: id, ...answer }));
  await agent.runAgent({ resume }, { onEvent: ({ event }) => void events.push(event) });
  return events;
}

if (name === "kitchen") {
  await turn("明天两个人吃晚饭，不要花生");
  const [first] = agent.pendingInterrupts;
  assert.equal(first.metadata.draft.content.servings, 2);

  await turn("改成三个人", { status: "cancelled" });
  assert.equal(agent.pendingInterrupts.length, 1);
  const {
    hash,
    draft: { content },
  } = agent.pendingInterrupts[0].metadata;
  assert.equal(content.servings, 3);
  assert.match(JSON.stringify(content.exclusions), /花生/);

  const body = JSON.stringify({ from: content.date, to: content.date });
  const saved = async () => {
    const response = await fetch(`${url}/api/tools/listMeals`, { method: "POST", body, headers: { ...headers, "Content-Type": "application/json" } });
    return (await response.json()).meals.map((meal) => meal.servings);
  };
  assert.deepEqual(await saved(), []);
  const events = await turn(undefined, { status: "resolved", payload: { approved: true, hash } });
  assert.ok(events.some((event) => event.name === "kaopu.receipt"));
  assert.deepEqual([await saved(), agent.pendingInterrupts], [[3], []]);
} else {
  const events = await turn("tea");
  assert.equal(events.filter((event) => event.type === "TOOL_CALL_RESULT").length, 5);
  assert.ok(events.some((event) => event.type === "MESSAGES_SNAPSHOT"));
  const said = agent.messages
    .filter((m) => m.role === "assistant")
    .map((m) => m.content)
    .join("");
  assert.match(said, /^Let me look\.\s+(?!Half)[\s\S]*only a draft/);

  await turn(undefined, { status: "resolved", payload: { approved: false } });
  assert.match(agent.messages.at(-1).content, /Rejected/);
  assert.equal((await turn("again")).at(-1).type, "RUN_ERROR");
}
