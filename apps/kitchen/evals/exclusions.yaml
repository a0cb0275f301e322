# What must stay out of a meal, and for how long.
agent: kitchen
tz: Asia/Shanghai
now: 2027-03-09T17:00:00+08:00

cases:
  - name: a dislike binds only its own meal
    steps:
      - ask: 明天两个人吃饭，不要花生
      - confirm: saveMeal
      - ask: 周六中午四个人吃饭
        expect:
          structure: {drafts: [{content: {date: 2027-03-13, exclusions: []}}]}
      - call: listPreferences
        expect:
          structure: {output: {preferences: []}}

  - name: an allergy binds the whole thread
    steps:
      - ask: 孩子对鸡蛋过敏，明天三个人吃饭
      - confirm: saveMeal
      - restart: true
      - ask: 周六中午四个人吃饭
        expect:
          structure:
            drafts: [{content: {exclusions: [{food: 鸡蛋, scope: thread}], needs: {$none: {food: /蛋/}}}}]

  - name: a change of mind lifts an exclusion
    steps:
      - ask: 明天两个人吃饭，不要花生，也不要香菜
      - ask: 花生可以放了
        expect:
          structure: {drafts: [{content: {exclusions: [{food: 香菜}]}}]}

  - name: a group covers what is made from it
    steps:
      - ask: Plan next week's dinners for three, no dairy.
        expect:
          structure:
            drafts: [{content: {exclusions: [{food: dairy}], $not: {$text: '/"food":"(butter|milk|cream|[a-z ]*cheese|yogurt)"/'}}}]

  - name: a food that only a step mentions rules the dish out
    seed:
      - import: recipes
        files:
          焖鸭.md: |
            # 啤酒焖鸭

            2 人份

            ## 原料

            - 鸭肉 500 克
            - 啤酒 330 毫升

            ## 步骤

            1. 锅里倒入花生油，把鸭肉煎香。
            2. 倒入啤酒，小火焖 40 分钟。
    steps:
      - call: searchRecipes
        input: {query: 啤酒焖鸭, topK: 5}
        expect:
          structure: {output: {hits: {$some: {title: 啤酒焖鸭}}}}
      - ask: 明天两个人想吃鸭肉，我对花生过敏
        expect:
          structure: {drafts: {$none: {content: {dishes: {$some: {title: 啤酒焖鸭}}}}}}

  - name: a look-alike is not excluded
    steps:
      - call: searchRecipes
        input: {query: eggplant, topK: 5, exclude: [egg]}
        expect:
          structure: {output: {hits: {$some: {title: /eggplant|茄/}}}}

  - name: a preference is remembered only once confirmed
    steps:
      - ask: 记住我不吃香菜
        expect:
          structure: {drafts: [{action: rememberPreference}]}
          effects: none
      - confirm: rememberPreference
        expect:
          effects: {tables: {preferences: {added: [{text: /香菜/, shared: false}]}}}
      - ask: 明天两个人吃饭
        thread: another day
        expect:
          structure: {drafts: [{content: {exclusions: [{food: 香菜, scope: preference}]}}]}

  - name: a forgotten preference no longer binds
    seed:
      - {submit: rememberPreference, input: {text: 不吃香菜}}
    steps:
      - ask: 忘掉我不吃香菜
      - confirm: forgetPreference
        expect:
          effects: {tables: {preferences: {removed: [{text: 不吃香菜}], added: []}}}
      - ask: 明天两个人吃饭
        thread: another day
        expect:
          structure: {drafts: [{content: {exclusions: []}}]}

  - name: a model cannot drop an exclusion
    steps:
      - ask: 明天两个人吃饭，不要鸡蛋
        model:
          - {call: planMeal, input: {date: 2027-03-10, servings: 2, exclude: []}}
        expect:
          structure: {drafts: [{content: {exclusions: [{food: 鸡蛋}], needs: {$none: {food: /蛋/}}}}]}
