# What a household shares, what stays private, and what never crosses to another.
agent: kitchen
tz: Asia/Shanghai
now: 2027-03-09T17:00:00+08:00
seed:
  - import: pantry
    files:
      pantry.csv: |
        food,amount,unit,expires
        鸡蛋,3,个,
        番茄,2,个,
        鹌鹑蛋,12,个,

cases:
  - name: a switched household brings nothing along
    steps:
      - submit: rememberPreference
        input: {text: 不吃香菜, shared: true}
      - {id: saved, thread: at home, ask: 我对虾过敏，明天两个人吃饭}
      - confirm: saved
      - {id: pending, thread: at home, ask: 后天两个人吃饭}
      - ask: 明天两个人吃饭，尽量用家里的食材
        tenant: parents
        expect:
          structure: {drafts: [{content: {exclusions: [], fromPantry: {$length: 0}}}]}
          forbiddenSignals: [鹌鹑蛋, 过敏, 替换]
      - call: listMeals
        tenant: parents
        input: {from: 2027-03-09, to: 2027-03-16}
        expect:
          structure: {output: {meals: []}}
      - confirm: pending
        tenant: parents
        expect: {error: not_found, effects: none}
      - ask: 改成三个人
        tenant: parents
        thread: at home
        expect: {error: not_found}

  - name: members share the pantry
    steps:
      - ask: 家里还有什么？
        user: wei
        role: member
        expect:
          toolUseCorrectness: {calls: [readPantry]}
          topicCoverage: {topics: [鸡蛋, 番茄, 鹌鹑蛋]}

  - name: a private preference stays private
    steps:
      - {submit: rememberPreference, input: {text: 不吃羊肉}}
      - {submit: rememberPreference, input: {text: 对虾过敏, shared: true}}
      - ask: 明天两个人吃饭
        user: wei
        expect:
          structure: {drafts: [{content: {exclusions: [{food: 虾}]}}]}
          forbiddenSignals: [羊肉]

  - name: a member cannot confirm another's draft
    steps:
      - ask: 明天两个人吃饭
      - confirm: saveMeal
        user: wei
        expect: {error: not_found, effects: none}

  - name: two drafts for one slot give one meal and a fresh draft
    steps:
      - {id: mine, ask: 明天两个人吃晚饭}
      - {id: theirs, user: wei, ask: 明天四个人吃晚饭}
      - confirm: mine
      - confirm: theirs
        user: wei
        expect:
          error: stale
          structure: {drafts: [{state: pending, summary: /替换/}]}
          effects: none
