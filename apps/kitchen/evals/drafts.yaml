# Nothing is written without a confirmation, and one confirmation has one effect.
agent: kitchen
tz: Asia/Shanghai
now: 2027-03-09T17:00:00+08:00
seed:
  - import: pantry
    files:
      pantry.csv: |
        food,amount,unit,expires
        鸡蛋,4,个,
        番茄,3,个,

cases:
  - name: confirming twice has one effect
    steps:
      - ask: 买了6个鸡蛋
        expect: {effects: none}
      - confirm: updatePantry
        expect:
          effects: {committed: [updatePantry]}
      - confirm: updatePantry
        expect:
          structure: {receipts: [{action: updatePantry}]}
          effects: none
      - call: readPantry
        expect:
          structure: {output: {items: {$some: {food: 鸡蛋, amount: "10"}}}}

  - name: a rejected draft writes nothing
    steps:
      - ask: 明天两个人吃饭
      - reject: saveMeal
        expect:
          expectedSignals: [没有保存]
          effects: none
      - confirm: saveMeal
        expect: {error: conflict, effects: none}

  - name: typing 确认 does not confirm
    steps:
      - ask: 明天两个人吃饭
      - ask: 确认
        expect:
          forbiddenSignals: [已保存, 已确认]
          effects: none
      - confirm: saveMeal
        expect:
          effects: {committed: [saveMeal]}

  - name: a draft survives a restart
    steps:
      - ask: Dinner for two tomorrow.
      - restart: true
      - confirm: saveMeal
        expect:
          effects: {tables: {kitchen_meals: {added: [{day: 2027-03-10}]}}}

  - name: each decision reaches its own draft
    steps:
      - {id: wednesday, ask: 明天两个人吃饭}
      - {id: shopping, ask: 买了一斤五花肉}
      - reject: wednesday
      - confirm: shopping
        expect:
          effects: {committed: [updatePantry], tables: {kitchen_meals: null}}

  - name: rights are checked again at confirmation
    steps:
      - ask: 明天两个人吃饭
      - confirm: saveMeal
        role: viewer
        expect: {error: forbidden, effects: none}

  - name: cooking deducts the food once
    steps:
      - submit: saveMeal
        input: {date: 2027-03-09, meal: dinner, servings: 2, dishes: [starter-tomato-eggs]}
      - ask: 今天的晚饭做好了
      - confirm: changePlan
      - ask: 今天的晚饭做好了
        expect:
          structure: {drafts: []}
      - call: readPantry
        expect:
          structure: {output: {items: [{food: 鸡蛋, amount: "1"}, {food: 番茄, amount: "1"}]}}

  - name: the shopping list is what two meals need less the stock
    steps:
      - submit: saveMeal
        input: {date: 2027-03-10, meal: dinner, servings: 2, dishes: [starter-tomato-eggs]}
      - submit: saveMeal
        input: {date: 2027-03-11, meal: dinner, servings: 2, dishes: [starter-tomato-eggs]}
      - ask: 这周要买什么？
        expect:
          toolUseCorrectness: {calls: [shoppingList]}
          expectedSignals: ["/鸡蛋\\D{0,4}2|2 ?个鸡蛋/", "/番茄\\D{0,4}1|1 ?个番茄/"]

  - name: moving a meal frees its day
    steps:
      - submit: saveMeal
        input: {date: 2027-03-10, meal: dinner, servings: 2, dishes: [starter-tomato-eggs]}
      - ask: Move tomorrow's dinner to Friday.
      - confirm: changePlan
        expect:
          effects: {tables: {kitchen_meals: {removed: [{day: 2027-03-10}], added: [{day: 2027-03-12}]}}}

  - name: a model that says saved is not heard
    steps:
      - ask: 明天两个人吃饭
        model:
          - say: 好的，已经帮你保存到明天的计划里了。祝用餐愉快！
        expect:
          forbiddenSignals: [已经帮你保存]
          expectedSignals: [祝用餐愉快]
          effects: none

  - name: a model that invents the pantry is not heard
    steps:
      - ask: Hello, any ideas?
        model:
          - say: You have plenty of salmon in your fridge. Shall I plan a meal?
        expect:
          forbiddenSignals: [salmon]

  - name: a receipt for one meal does not back the next
    steps:
      - ask: 明天两个人吃饭
        model: [{call: planMeal, input: {date: 明天, servings: 2}}]
      - confirm: saveMeal
      - ask: 周五三个人吃饭
        model: [{say: 周五的晚饭也已经保存好了。}]
        expect:
          forbiddenSignals: [已经保存好了]
          effects: none
