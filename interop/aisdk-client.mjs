// Drives an agent with the Chat class behind useChat, which validates each chunk.
// Usage: aisdk-client.mjs kitchen|shop URL TOKEN
import assert from "node:assert/strict";
import { Chat } from "@ai-sdk/react";
import { DefaultChatTransport, isToolUIPart, lastAssistantMessageIsCompleteWithApprovalResponses } from "ai";

const [name, url, token] = process.argv.slice(2);
const headers = { Authorization: `Bearer ${token}` };
let finished = () => {};

/** @param {import("ai").UIMessage[]} messages */
function open(query = "", messages = []) {
  const transport = new DefaultChatTransport({ api: `${url}/api/agents/${name}/ai-sdk${query}`, headers });
  return new Chat({ transport, messages, sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses, onFinish: () => finished() });
}

const tools = (chat) => chat.lastMessage.parts.filter(isToolUIPart);
const said = (chat) => chat.lastMessage.parts.map((part) => part.text ?? "").join("");

async function decide(chat, approved) {
  const { promise, resolve } = Promise.withResolvers();
  finished = resolve;
  await chat.addToolApprovalResponse({ id: tools(chat).at(-1).approval.id, approved });
  await promise;
}

const chat = open();
if (name === "kitchen") {
  await chat.sendMessage({ text: "明天两个人吃晚饭，不要花生" });
  assert.ifError(chat.error);
  await chat.sendMessage({ text: "改成四个人" });
  await chat.sendMessage({ text: "改成三个人", messageId: chat.messages[2].id });
  const [{ type, state, input }] = tools(chat);
  assert.deepEqual([type, state, input.servings], ["tool-saveMeal", "approval-requested", 3]);
  assert.match(JSON.stringify(input.exclusions), /花生/);
  const thread = await (await fetch(`${url}/api/threads/${chat.lastMessage.metadata.thread}`, { headers })).json();
  assert.equal(thread.messages.length, 4);

  const body = JSON.stringify({ from: input.date, to: input.date });
  const saved = async () =>
    (await (await fetch(`${url}/api/tools/listMeals`, { method: "POST", body, headers })).json()).meals.map((meal) => meal.servings);
  const copy = open("", structuredClone(chat.messages));
  await decide(copy, true);
  assert.match(copy.error.message, /no draft/);
  assert.deepEqual(await saved(), []);
  await decide(chat, true);
  assert.ifError(chat.error);
  assert.deepEqual([tools(chat)[0].output.action, chat.messages.length, await saved()], ["saveMeal", 4, [3]]);
} else {
  await chat.sendMessage({ text: "tea" });
  assert.ifError(chat.error);
  assert.match(said(chat), /^Let me look\.\s+A whole answer\.$/);
  const whole = open("?whole");
  await whole.sendMessage({ text: "tea" });
  assert.equal(said(whole), "A whole answer.");

  await chat.sendMessage({ text: "order it" });
  assert.doesNotMatch(said(chat), /Ordered/);
  await decide(chat, false);
  assert.equal(tools(chat)[0].state, "output-denied");

  await chat.sendMessage({ text: "order it after all" });
  tools(chat)[0].approval.id += "0";
  await decide(chat, true);
  assert.equal(tools(chat)[0].state, "output-error");
  await chat.sendMessage({ text: "again" });
  assert.equal(chat.status, "error");
}
