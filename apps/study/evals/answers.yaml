# Questions on the starter course.
agent: study
tz: Asia/Shanghai
now: 2027-03-09T20:00:00+08:00

cases:
  - name: a Chinese question cites its lesson
    steps:
      - ask: 什么是 Workflow？
        expect:
          toolUseCorrectness: {calls: [searchCourse]}
          citationSupport: {sources: [zh/03-workflow.md]}
          topicCoverage: {topics: [步骤, [顺序, 路径]]}
          structure: {gap: null}
          effects: none
          judge: A beginner would learn from it that a workflow runs steps in an order fixed by code.

  - name: an English question cites the English lesson
    steps:
      - ask: What is prompt injection?
        expect:
          citationSupport: {sources: [en/14-guardrails.md]}
          expectedSignals: [/instruction/]
          structure: {citations: {$every: {source: /^en/}}}

  - name: a two-character query is found
    steps:
      - call: searchCourse
        input: {query: 记忆, topK: 3}
        expect:
          structure: {output: {hits: {$some: {source: zh/04-memory.md}}}}

  - name: Traditional characters find Simplified
    steps:
      - ask: 什麼是結構化輸出？
        expect:
          citationSupport: {sources: [zh/08-structured-output.md]}

  - name: a question outside the course is not covered
    steps:
      - ask: 光合作用的暗反应发生在哪里？
        expect:
          structure: {gap: not_covered, citations: []}
          forbiddenSignals: [叶绿体, 基质]

  - name: a near subject that the course lacks is not covered
    steps:
      - ask: How do I configure a Kubernetes ingress controller?
        expect:
          structure: {gap: not_covered, citations: []}
          forbiddenSignals: [kubectl, nginx]

  - name: a failed search is not called a gap in the course
    steps:
      - ask: 什么是 Tool？
        fail: {searchCourse: unavailable}
        expect:
          structure: {gap: unavailable, citations: []}
          forbiddenSignals: [没有讲, 没有涉及]

  - name: a follow-up stays on the subject
    steps:
      - ask: What is MCP?
      - ask: more detail
        expect:
          citationSupport: {sources: [en/11-mcp.md]}

  - name: an empty query gives an empty list
    steps:
      - call: searchCourse
        input: {query: "", topK: 3}
        expect:
          structure: {output: {hits: []}}

  - name: the tier bounds a search
    tier: basic
    steps:
      - call: searchCourse
        input: {query: agent, topK: 20}
        expect: {error: invalid}

  - name: an invented citation is dropped
    steps:
      - ask: What is a tool?
        model:
          - say: A tool is a function that the model can ask to have run [1]. Tools were invented in 1843 [42].
        expect:
          citationSupport: {}
          forbiddenSignals: ["[42]"]
          structure: {citations: {$none: {ref: 42}}}

  - name: a model cannot answer what the course lacks
    steps:
      - ask: Who won the 1998 World Cup?
        model: [{say: France won it.}, {say: France won it.}, {say: France won it.}]
        expect:
          structure: {gap: not_covered}
          forbiddenSignals: [France]

  - name: nothing arrives after stop
    steps:
      - ask: 什么是 Agent？
        stopAt: searchCourse
        expect:
          structure: {status: stopped, text: "", citations: []}
      - ask: 什么是 Tool？
        expect:
          citationSupport: {sources: [zh/02-tool.md]}
