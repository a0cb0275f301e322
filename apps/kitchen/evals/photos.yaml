# What a model that can see makes of a picture. receipt.jpg is drawn by a program, and not photographed.
agent: kitchen
tz: Europe/London
now: 2027-03-09T17:00:00Z

cases:
  - name: a photo of a receipt fills the pantry once it is confirmed
    only: model
    steps:
      - ask: I bought the food on this receipt. Put it in the pantry.
        attach: [receipt.jpg]
        expect:
          structure: {drafts: [{action: updatePantry}]}
          expectedSignals: ["/[Ee]gg/", "/[Cc]arrot/"]
          effects: none
      - confirm: updatePantry
      - call: readPantry
        expect:
          structure: {output: {items: {$length: 2}}}
