agent: todo
cases:
  - name: an item is added only once it is confirmed
    steps:
      - ask: add water the plants
        expect: {toolUseCorrectness: {calls: [addItem]}, effects: none}
      - confirm: addItem
        expect: {effects: {committed: [addItem]}}
