"""Runs a job, as bench/internal/job describes it, on LangGraph with its SQLite checkpointer."""

import asyncio
import itertools
import json
import sys
import time
import uuid
from collections.abc import Awaitable, Callable
from typing import TypedDict

from langchain_core.messages import AIMessageChunk, SystemMessage
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

JOB = json.loads(sys.argv[1])
SCRIPT = JOB["script"]

# An operation checks its own result, and returns its count of pieces.
Operation = Callable[[], Awaitable[int]]


def check(got: object, want: object) -> None:
    if got != want:
        raise ValueError(f"got {got!r}, not {want!r}")


def thread() -> dict[str, dict[str, str]]:
    return {"configurable": {"thread_id": "long" if JOB["kind"] == "thread" else str(uuid.uuid4())}}


def turn(checkpointer: AsyncSqliteSaver) -> Operation:
    @tool(description=SCRIPT["description"])
    async def lookup(query: str) -> str:
        check(query, SCRIPT["query"])
        return SCRIPT["result"]

    chat = ChatOpenAI(model="mock", api_key="mock-key", base_url=JOB["url"]).bind_tools([lookup])

    async def model(state: MessagesState) -> MessagesState:
        return {"messages": [await chat.ainvoke([SystemMessage(SCRIPT["instructions"]), *state["messages"]])]}

    graph = StateGraph(MessagesState).add_node(model).add_node("tools", ToolNode([lookup]))
    graph.add_edge(START, "model").add_conditional_edges("model", tools_condition).add_edge("tools", "model")
    agent = graph.compile(checkpointer=checkpointer)

    async def operate() -> int:
        stream = agent.astream({"messages": [("user", SCRIPT["question"])]}, thread(), stream_mode="messages")
        pieces = [m.content async for m, _ in stream if isinstance(m, AIMessageChunk) and m.content]
        check("".join(pieces), SCRIPT["answer"])
        return len(pieces)

    return operate


class Number(TypedDict):
    n: int


def steps(checkpointer: AsyncSqliteSaver) -> Operation:
    async def add_one(state: Number) -> Number:
        return {"n": state["n"] + 1}

    graph = StateGraph(Number).add_sequence([(name, add_one) for name in "abc"]).add_edge(START, "a")
    count = graph.compile(checkpointer=checkpointer)

    async def operate() -> int:
        check(await count.ainvoke({"n": 0}, thread()), {"n": 3})
        return 0

    return operate


class Outcome(TypedDict):
    seconds: float
    cpu_seconds: float
    pieces: int
    millis: list[float]


async def repeat(operate: Operation, seconds: float) -> Outcome:
    millis: list[float] = []
    pieces: list[int] = []
    begun = itertools.count()
    start, cpu = time.perf_counter(), time.process_time()

    async def caller() -> None:
        while next(begun) < JOB["count"] if JOB["count"] else time.perf_counter() - start < seconds:
            began = time.perf_counter()
            pieces.append(await operate())
            millis.append((time.perf_counter() - began) * 1000)

    await asyncio.gather(*(caller() for _ in range(JOB["concurrency"])))
    return Outcome(seconds=time.perf_counter() - start, cpu_seconds=time.process_time() - cpu, pieces=sum(pieces), millis=millis)


async def main() -> None:
    async with AsyncSqliteSaver.from_conn_string(f"{JOB['dir']}/langgraph.db") as checkpointer:
        await checkpointer.setup()
        operate = (steps if JOB["kind"] == "steps" else turn)(checkpointer)
        warmed = 0 if JOB["count"] else len((await repeat(operate, JOB["warmup"]))["millis"])
        outcome = await repeat(operate, JOB["seconds"])
    print(json.dumps({"warmed": warmed, **outcome}))


asyncio.run(main())
