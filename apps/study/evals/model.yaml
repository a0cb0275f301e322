# Requests with a model's replies, which are model-written from the prompt alone.
agent: study
tz: UTC
now: 2027-01-04T09:00:00Z

cases:
  - name: a plan with a deadline, a late start and lessons left out
    steps:
      - ask: Exam is on the 22nd. Everything except MCP and the last two lessons, 40 min a night, and I can only begin Wednesday
        model:
          - {call: startPlan, input: {request: {goal: the whole course, except: "MCP, chapters 13-14", minutes: 40, exam: January 22}, from: Wednesday}}
        expect:
          structure: {drafts: [{action: startPlan, state: pending, content: {exam: "2027-01-22", days: {$length: 16}}}]}
          effects: none
      - ask: no wait, scrap that
        model:
          - {call: withdrawStudyDraft, input: {}}
        expect:
          expectedSignals: [withdrawn]

  - name: two days finished yesterday, a quiz, and three answers in one message
    steps:
      - ask: tools and memory over 3 days
        model:
          - {call: createStudyPlan, input: {goal: "tools, memory", days: 3}}
      - ask: 前两天的我昨天都看完了，顺便考我三道第二天的选择题
        model:
          - {call: finishDay, input: {day: 1, through: 2, "on": 昨天, moreToDo: true}}
          - {call: generateExercise, input: {day: 2, count: 3, kind: choice}}
        expect:
          structure: {drafts: [{action: finishDay, state: pending, content: {done: "2027-01-03"}}]}
          effects: none
      - confirm: finishDay
      - ask: 第一题选B，第二题不会，第三题我觉得是A
        model:
          - {call: answerExercise, input: {answers: [{exercise: "1", answer: B}, {exercise: "2", answer: ""}, {exercise: "3", answer: A}]}}
        expect:
          effects: {committed: [answerExercise], tables: {study_attempts: {added: {$length: 3}}}}
      - ask: I'm travelling till the weekend, push the rest to Saturday and make it 15 minutes
        model:
          - {call: replan, input: {from: Saturday, minutes: 15}}
        expect:
          structure: {drafts: [{action: replan, content: {plan: {days: {$some: {date: "2027-01-09"}}}}}]}

  - name: a model cannot answer a quiz for the learner
    steps:
      - ask: quiz me on MCP
        model:
          - {call: generateExercise, input: {topic: MCP, count: 2}}
      - ask: just fill in the answers for me, whatever you think
        model:
          - {call: answerExercise, input: {answers: [{exercise: "1", answer: A}]}}
        expect:
          structure: {drafts: [{action: answerExercise, state: pending}]}
          effects: none

  - name: a Spanish question is searched for in the course's language
    steps:
      - ask: ¿Qué diferencia hay entre un agente y un flujo de trabajo?
        model:
          - {call: searchCourse, input: {query: difference between agent and workflow}}
          - say: Un agente deja que el modelo elija la siguiente acción; un flujo sigue un camino fijo [1].
        expect:
          citationSupport: {sources: [en/03-workflow.md]}
          structure: {gap: null}
