// Runs a job as bench/internal/job describes it.
import { equal } from "node:assert/strict";
import { randomUUID } from "node:crypto";

/**
 * @typedef {object} Job
 * @property {"turn" | "thread" | "steps" | "http" | "start"} kind
 * @property {number} concurrency
 * @property {number} count
 * @property {number} seconds
 * @property {number} warmup
 * @property {string} url
 * @property {string} dir
 * @property {string} addr
 * @property {{instructions: string, question: string, description: string, query: string, result: string, answer: string}} script
 */

/**
 * @typedef {object} System
 * @property {(thread: string, onText: (piece: string) => void) => Promise<void>} turn
 * @property {(id: string) => Promise<number>} steps Counts from zero.
 * @property {() => Promise<void>} close
 */

/** @type {Job} */
export const job = JSON.parse(process.argv[2]);

/**
 * The body of the tool.
 * @param {{query: string}} input
 */
export async function lookup({ query }) {
  equal(query, job.script.query);
  return job.script.result;
}

/**
 * Does one operation, checks it, and returns its count of pieces.
 * @param {System} system
 */
async function operate(system) {
  if (job.kind === "steps") {
    equal(await system.steps(randomUUID()), 3);
    return 0;
  }
  let answer = "";
  let pieces = 0;
  await system.turn(job.kind === "thread" ? "long" : randomUUID(), (piece) => {
    answer += piece;
    pieces += piece ? 1 : 0;
  });
  equal(answer, job.script.answer);
  return pieces;
}

/**
 * @param {System} system
 * @param {number} seconds
 */
async function repeat(system, seconds) {
  /** @type {number[]} */
  const millis = [];
  let pieces = 0;
  let begun = 0;
  const start = performance.now();
  const cpu = process.cpuUsage();
  const elapsed = () => (performance.now() - start) / 1000;
  const caller = async () => {
    while (job.count ? begun++ < job.count : elapsed() < seconds) {
      const began = performance.now();
      const received = await operate(system);
      pieces += received;
      millis.push(performance.now() - began);
    }
  };
  await Promise.all(Array.from({ length: job.concurrency }, caller));
  const { user, system: kernel } = process.cpuUsage(cpu);
  return { seconds: elapsed(), cpu_seconds: (user + kernel) / 1e6, pieces, millis };
}

/** @param {System} system */
export async function drive(system) {
  const warmed = job.count ? 0 : (await repeat(system, job.warmup)).millis.length;
  const outcome = { warmed, ...(await repeat(system, job.seconds)) };
  await system.close();
  process.stdout.write(`\n${JSON.stringify(outcome)}\n`, () => process.exit(0));
}
