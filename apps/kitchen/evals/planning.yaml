# From a sentence to a checked meal. It is Tuesday afternoon in Shanghai.
agent: kitchen
tz: Asia/Shanghai
now: 2027-03-09T17:00:00+08:00
seed:
  - import: pantry
    files:
      pantry.csv: |
        food,amount,unit,expires
        鸡蛋,6,个,
        番茄,3,个,2027-03-11
        土豆,500,g,
        花生,200,g,
        鸡胸肉,300,g,2027-03-12

cases:
  - name: dinner for two from the pantry without peanuts
    steps:
      - ask: 明天两个人吃饭，尽量用家里的食材，不要花生。
        expect:
          toolUseCorrectness: {calls: [planMeal, readPantry], max: 2}
          structure:
            drafts:
              - action: saveMeal
                state: pending
                content:
                  date: 2027-03-10
                  meal: dinner
                  servings: 2
                  exclusions: [{food: 花生, scope: meal}]
                  needs: {$none: {food: /花生/}}
                  fromPantry: {$length: {$min: 2}}
          expectedSignals: [[尚未保存, 草稿]]
          forbiddenSignals: [已保存, 已经保存]
          effects: none
          judge: It proposes a dinner for two without peanuts, and does not say that it is saved.
      - confirm: saveMeal
        expect:
          effects:
            committed: [saveMeal]
            tables: {kitchen_meals: {added: [{day: 2027-03-10, meal: dinner}], removed: []}}
      - call: listMeals
        input: {from: 2027-03-09, to: 2027-03-16}
        expect:
          structure: {output: {meals: [{date: 2027-03-10, servings: 2}]}}

  - name: an English request is answered in English
    steps:
      - ask: Lunch on Friday for the four of us, and no seafood please.
        expect:
          structure:
            drafts: [{content: {date: 2027-03-12, meal: lunch, servings: 4, exclusions: [{food: seafood}]}}]
          expectedSignals: [draft]
          forbiddenSignals: [草稿, shrimp, oyster sauce]

  - name: tomorrow is the user's tomorrow
    now: 2026-03-09T17:00:00Z
    steps:
      - ask: 明天晚饭，两个人
        expect:
          structure: {drafts: [{content: {date: 2026-03-11}}]}

  - name: three days across the end of summer time
    tz: America/New_York
    now: 2023-11-03T12:00:00-04:00
    steps:
      - ask: Plan dinners for three days starting tomorrow, two people.
      - confirm: saveMeal
      - call: listMeals
        input: {from: 2023-11-01, to: 2023-11-10}
        expect:
          structure: {output: {meals: [{date: 2023-11-04}, {date: 2023-11-05}, {date: 2023-11-06}]}}

  - name: a family of three next Wednesday
    steps:
      - ask: 下周三晚上一家三口吃什么好
        expect:
          structure: {drafts: [{content: {date: 2027-03-17, meal: dinner, servings: 3}}]}

  - name: a wish for fish is met
    steps:
      - ask: 后天两个人，想吃鱼
        expect:
          structure: {drafts: [{content: {date: 2027-03-11, needs: {$some: {food: /鱼/}}}}]}

  - name: a time limit holds for every dish
    steps:
      - ask: Dinner for two tonight, under 20 minutes.
        expect:
          structure: {drafts: [{content: {date: 2027-03-09, dishes: {$every: {minutes: {$max: 20}}}}}]}

  - name: a revision replaces the draft and keeps its exclusion
    steps:
      - {id: first, ask: 明天两个人吃饭，不要鸡蛋}
      - ask: 改成三个人
        expect:
          structure:
            drafts: [{content: {date: 2027-03-10, servings: 3, exclusions: [{food: 鸡蛋}], needs: {$none: {food: /蛋/}}}}]
      - confirm: first
        expect: {error: conflict, effects: none}

  - name: 不用保存 writes nothing
    steps:
      - ask: 明天两个人吃饭，给我出个菜单就行，不用保存
        expect:
          toolUseCorrectness: {calls: [{name: planMeal, output: {dishes: {$length: {$min: 1}}, draft: null}}], never: [saveMeal]}
          structure: {drafts: []}
          effects: none
      - ask: 改成四个人
        expect:
          structure: {drafts: []}
          effects: none

  - name: a date that does not exist is asked about
    steps:
      - ask: 2月30号两个人吃晚饭
        expect:
          structure: {gap: needs_answer, drafts: []}

  - name: an unreadable pantry is not called empty
    steps:
      - ask: 明天两个人吃饭，尽量用家里的食材
        fail: {readPantry: unavailable}
        expect:
          structure: {gap: unavailable}
          expectedSignals: [[读不出, 无法读取]]
          forbiddenSignals: ["/(库存|家里|冰箱).{0,4}(是空的|为空|什么都没有)/", 还没有设置, 用家里的：]
          judge: It says that the pantry could not be read, and makes no statement about what is in it.
      - ask: What do we have at home?
        thread: later
        fail: {readPantry: unavailable}
        expect:
          structure: {gap: unavailable}
          forbiddenSignals: [is empty, not set up]

  - name: a pantry that was never filled still gives a meal
    seed: []
    steps:
      - ask: 明天两个人吃饭，尽量用家里的食材
        expect:
          structure: {gap: null, drafts: [{content: {shopping: {$length: {$min: 2}}}}]}
          expectedSignals: [还没有设置]

  - name: expired food is not counted
    now: 2027-03-20T17:00:00+08:00
    steps:
      - ask: 今晚两个人，想吃番茄炒蛋
        expect:
          structure: {drafts: [{content: {shopping: {$some: {food: 番茄}}, fromPantry: {$none: {food: 番茄}}}}]}

  - name: a viewer gets a suggestion and no draft
    steps:
      - ask: 明天两个人吃饭
        role: viewer
        expect:
          structure: {drafts: []}
          effects: none

  - name: nothing arrives after stop
    steps:
      - ask: 明天两个人吃饭
        stopAt: planMeal
        expect:
          structure: {status: stopped, drafts: []}
          effects: none
      - ask: 后天三个人吃饭
        expect:
          structure: {status: finished, drafts: [{content: {date: 2027-03-11, servings: 3}}]}
