# Plans come from code, follow the course, and are picked up where they were left.
agent: study
tz: Asia/Shanghai
now: 2027-03-09T20:00:00+08:00

cases:
  - name: three days on Agent, Tool and Workflow
    steps:
      - ask: 用 3 天理解 Mastra Agent、Tool 和 Workflow
        expect:
          toolUseCorrectness:
            calls:
              - name: createStudyPlan
                input: {days: 3}
                output:
                  days:
                    - {day: 1, materials: {$some: {source: zh/01-agent.md}}}
                    - {day: 2, materials: {$some: {source: zh/02-tool.md}}}
                    - {day: 3, materials: {$some: {source: zh/03-workflow.md}}}
          topicCoverage: {topics: [Agent, Tool, Workflow]}
          expectedSignals: [第 1 天, 第 3 天]
          forbiddenSignals: [第 4 天]
          citationSupport: {}
          effects: none

  - name: 继续上一轮计划 goes on in a new process
    steps:
      - ask: 用 3 天理解 Mastra Agent、Tool 和 Workflow
      - ask: 第一天学完了
      - restart: true
      - ask: 继续上一轮计划
        now: 2027-03-10T20:00:00+08:00
        expect:
          toolUseCorrectness: {calls: [currentPlan], never: [createStudyPlan]}
          expectedSignals: [第 2 天, Tool]

  - name: there is no plan to continue
    steps:
      - ask: 继续上一轮计划
        expect:
          structure: {gap: needs_answer}
          forbiddenSignals: ["/第 ?1 ?天/"]

  - name: a plan can be made longer
    steps:
      - ask: Learn memory and retrieval in 2 days
      - ask: make it 5 days
        expect:
          toolUseCorrectness: {calls: [{name: createStudyPlan, output: {days: {$length: 5}}}]}
          topicCoverage: {topics: [memory, retrieval]}

  - name: a plan ends before the exam
    steps:
      - ask: 3月15日考试，帮我安排复习 Agent 和 Tool
        expect:
          toolUseCorrectness: {calls: [{name: createStudyPlan, output: {days: {$length: {$min: 5, $max: 6}}}}]}

  - name: a topic that the course lacks is named
    steps:
      - ask: Learn streaming and organic chemistry in 3 days
        expect:
          toolUseCorrectness: {calls: [{name: createStudyPlan, output: {missing: [/chemistry/]}}]}
          expectedSignals: [organic chemistry]

  - name: starting a plan waits for confirmation
    steps:
      - ask: 用 2 天学 MCP
      - ask: 开始这个计划
        expect:
          structure: {drafts: [{action: startPlan, state: pending}]}
          effects: none
      - confirm: startPlan
        expect:
          effects: {committed: [startPlan], tables: {study_plans: {added: {$length: 1}}}}

  - name: the workflow gives the plan
    steps:
      - call: studyPlan
        input: {goal: tracing and evals, days: 2}
        expect:
          structure:
            output:
              days:
                - {materials: {$some: {source: en/09-evals.md}}}
                - {materials: {$some: {source: en/10-tracing.md}}}

  - name: zero days are refused
    steps:
      - call: createStudyPlan
        input: {goal: Agent, days: 0}
        expect: {error: invalid}

  - name: another learner does not get my plan
    steps:
      - ask: 用 2 天学 Guardrails
      - ask: 开始这个计划
      - confirm: startPlan
      - ask: 继续上一轮计划
        user: wei
        expect:
          forbiddenSignals: [Guardrails]
