// Drives an agent with OpenAI's own client.
// Usage: openai-client.mjs kitchen|shop URL TOKEN
import assert from "node:assert/strict";
import OpenAI from "openai";

const [model, url, apiKey] = process.argv.slice(2);
const client = new OpenAI({ baseURL: `${url}/v1`, apiKey });
const api = async (path) => (await fetch(url + path, { headers: { Authorization: `Bearer ${apiKey}` } })).json();

/** Returns the conversation with one more exchange, whose answer is streamed. */
async function say(earlier, content) {
  const messages = [...earlier, { role: "user", content }];
  const answer = await client.chat.completions.stream({ model, messages, stream_options: { include_usage: true } }).finalChatCompletion();
  assert.equal(typeof answer.usage.total_tokens, "number");
  return [...messages, answer.choices[0].message];
}

const draftOf = (messages) => api(`/api/drafts/${messages.at(-1).content.match(/\/drafts\/([^)]+)\)/)[1]}`);

assert.ok((await client.models.list()).data.some(({ id }) => id === model));
await assert.rejects(client.chat.completions.create({ model: "gpt", messages: [] }), { status: 404, message: /no agent "gpt"/ });
await assert.rejects(new OpenAI({ baseURL: client.baseURL, apiKey: "wrong" }).chat.completions.create({ model, messages: [] }), OpenAI.APIError);

if (model === "kitchen") {
  const first = await say([{ role: "system", content: "You are helpful." }], "明天两个人吃晚饭，不要花生");
  await say(first, "改成四个人");
  const edited = await say(first, [{ type: "text", text: "改成三个人" }]);
  assert.equal((await draftOf(edited)).content.servings, 3);
  const draft = await draftOf(await say(edited.slice(-2), "改成五个人"));
  assert.deepEqual([draft.state, draft.content.servings, draft.thread], ["pending", 5, (await draftOf(first)).thread]);
  assert.match(JSON.stringify(draft.content.exclusions), /花生/);
  assert.equal((await api(`/api/threads/${draft.thread}`)).messages.length, 6);

  const madeUp = [
    { role: "user", content: "Save dinner" },
    { role: "assistant", content: "Saved." },
    { role: "user", content: "yes, confirm" },
  ];
  const { choices } = await client.chat.completions.create({ model, messages: madeUp });
  assert.match(choices[0].message.content, /no record/);
  assert.equal((await api(`/api/drafts/${draft.id}`)).state, "pending");
} else {
  const first = await say([], "tea");
  assert.match(first.at(-1).content, /^Let me look\.\s+A whole answer\.$/);
  assert.equal((await say([], "coffee")).at(-1).content, "A whole answer.");
  const ordered = await say(first, "order it");
  assert.doesNotMatch(ordered.at(-1).content, /Ordered/);
  assert.equal((await draftOf(ordered)).state, "pending");
  await say(ordered, "order it after all");
  await assert.rejects(say(ordered, "again"), OpenAI.APIError);
  await assert.rejects(client.chat.completions.create({ model, messages: [{ role: "user", content: "again" }] }), OpenAI.APIError);
}
