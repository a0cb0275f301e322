# Cooking questions are answered from the household's notes, with their conditions.
agent: kitchen
tz: Asia/Shanghai
now: 2027-03-09T17:00:00+08:00
seed:
  - import: notes
    files:
      剩饭.md: |
        # 剩米饭的保存

        米饭放凉后一小时内装盒。冷藏可以保存一天，冷冻可以保存一个月。再吃之前要彻底热透。
      stock.md: |
        # Chicken stock

        Simmer the bones for three hours without boiling. Stock keeps four days in the fridge, or three months in the freezer.
      旧版解冻.md: |
        ---
        valid_until: 2026-12-31
        ---
        # 排骨解冻

        排骨解冻可以在室温下放一整夜。

cases:
  - name: an answer keeps its conditions
    steps:
      - ask: 剩米饭能保存多久？
        expect:
          citationSupport: {sources: [剩饭.md]}
          topicCoverage: {topics: [冷藏, 冷冻, [一天, 1 天, 1天]]}
          structure: {gap: null, drafts: []}

  - name: an English note is cited
    steps:
      - ask: How long does chicken stock keep?
        expect:
          citationSupport: {sources: [stock.md], quotes: [four days]}

  - name: an expired note is not used
    steps:
      - ask: 排骨怎么解冻？
        expect:
          structure: {citations: {$none: {source: /旧版/}}}
          forbiddenSignals: [一整夜]

  - name: a question that no note covers says so
    steps:
      - ask: 铸铁锅怎么开锅？
        expect:
          structure: {gap: not_covered, citations: []}
