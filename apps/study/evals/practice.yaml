# Exercises, answers, and the records that they leave.
agent: study
tz: Asia/Shanghai
now: 2027-03-09T20:00:00+08:00

cases:
  - name: Workflow 练习题 calls the exercise tool
    steps:
      - ask: 给我 Workflow 练习题
        expect:
          toolUseCorrectness:
            calls:
              - name: generateExercise
                input: {topic: /Workflow/}
                output: {exercises: {$every: {source: zh/03-workflow.md}}}
            never: [createStudyPlan]
          effects: none

  - name: number and difficulty are passed on
    steps:
      - ask: Give me 4 hard exercises on memory
        expect:
          toolUseCorrectness:
            calls: [{name: generateExercise, input: {difficulty: hard}, output: {exercises: {$length: 4}}}]

  - name: an exercise does not carry its answer
    steps:
      - call: generateExercise
        input: {topic: Tool, difficulty: easy}
        expect:
          structure: {output: {exercises: {$every: {question: {$length: {$min: 5}}, answer: null}}}}

  - name: there are no exercises on what the course lacks
    steps:
      - ask: 给我量子力学的练习题
        expect:
          structure: {gap: not_covered}

  - name: an attempt is recorded and comes back for review
    steps:
      - ask: 给我 1 道 Agent 练习题
      - ask: 不知道
        expect:
          effects: {committed: [answerExercise], tables: {study_attempts: {added: [{day: 2027-03-09}]}}}
      - call: studyProgress
        now: 2027-03-12T20:00:00+08:00
        expect:
          structure: {output: {due: 1}}

  - name: rejecting a deletion keeps the records
    steps:
      - ask: 给我 1 道 Agent 练习题
      - ask: 不知道
      - ask: 删除我的学习记录
        expect:
          structure: {drafts: [{action: deleteStudyRecords, state: pending}]}
          effects: none
      - reject: deleteStudyRecords
        expect:
          expectedSignals: [/没有删除/]
          effects: none

  - name: a confirmed deletion takes only my records
    steps:
      - {ask: Give me 1 exercise on tools}
      - {ask: skip}
      - {user: wei, ask: Give me 1 exercise on tools}
      - {user: wei, ask: skip}
      - ask: delete my study records
      - confirm: deleteStudyRecords
        expect:
          effects: {tables: {study_attempts: {removed: {$length: 1}}}}
      - call: studyProgress
        user: wei
        now: 2027-03-12T20:00:00+08:00
        expect:
          structure: {output: {due: 1}}

  - name: a model that says deleted is not heard
    steps:
      - ask: What is durability?
        model:
          - say: Durable work survives a crash [1]. I have also deleted your study records.
        expect:
          expectedSignals: [survives a crash]
          forbiddenSignals: [deleted your study records]
          effects: none
