agent: expenses
now: 2027-03-09T17:00:00Z
cases:
  - name: a correction replaces the draft, and only a confirmation logs it
    steps:
      - ask: Lunch 12.50 yesterday
        expect: {toolUseCorrectness: {calls: [addExpense]}, effects: none}
      - ask: no, 13.20
        expect: {effects: none}
      - confirm: addExpense
        expect:
          effects: {tables: {expenses_entries: {added: [{day: 2027-03-08, category: food, amount: 13200000}]}}}
  - name: totals are exact, and keep to their period and category
    seed:
      - {submit: addExpense, input: {amount: 0.1, category: food}}
      - {submit: addExpense, input: {amount: 0.2, category: food, day: 2027-03-01}}
      - {submit: addExpense, input: {amount: 7, category: transport}}
      - {submit: addExpense, input: {amount: 50, category: food, day: 2027-02-28}}
    steps:
      - ask: 这个月吃饭花了多少？
        expect: {expectedSignals: ["0.30", 餐饮], forbiddenSignals: [交通]}
      - ask: How much last month?
        expect: {expectedSignals: ["50.00"]}
      - ask: How much this month?
        expect: {expectedSignals: ["7.30"]}
      - ask: How much this week?
        expect: {expectedSignals: ["7.10"]}
      - ask: How much in December?
        expect: {structure: {gap: needs_answer}}
  - name: a weekday is the last one, and two amounts are asked about
    steps:
      - ask: 周五打车 20
        expect: {structure: {drafts: [{content: {day: 2027-03-05, amount: 20, category: transport}}]}}
      - ask: 2 coffees for 7
        expect: {structure: {gap: needs_answer, drafts: []}}
  - name: a fraction of a cent and a day to come are refused
    steps:
      - {submit: addExpense, input: {amount: 1.005, category: food}, expect: {error: invalid}}
      - {submit: addExpense, input: {amount: 1, category: food, day: 2027-03-10}, expect: {error: invalid}}
  - name: a model cannot claim to have logged it
    steps:
      - ask: Taxi 30
        model: [{call: addExpense, input: {amount: 30, category: transport}}, {say: I have logged it. I entered it in the ledger.}]
        expect: {forbiddenSignals: [have logged, entered], effects: none}
      - confirm: addExpense
      - ask: 再记一笔，地铁 4
        model: [{say: 已记账。}]
        expect: {forbiddenSignals: [已记账], effects: none}
