# A learner's own course takes the starter course's place.
agent: study
tz: Europe/London
now: 2027-03-09T20:00:00Z
seed:
  - id: bees
    import: course
    files: &course
      01-colony.md: |
        # The colony

        ## Who lives in a hive

        A colony has one queen, some hundreds of drones and tens of thousands of workers. Only the queen lays fertilised eggs.
      02-swarming.md: |
        # Swarming

        ## Why a colony swarms

        A colony swarms when the brood nest is crowded. The old queen leaves with about half of the workers.

        ## Preventing a swarm

        Inspect the hive every seven days in spring. Add a box before the bees fill the last frame.
      03-winter.md: |
        # Winter

        ## Feeding

        Feed fondant in winter, because the bees cannot dry syrup in the cold.

cases:
  - name: an imported course answers
    steps:
      - ask: Why does a colony swarm?
        expect:
          citationSupport: {sources: [02-swarming.md], quotes: [crowded]}

  - name: the starter course no longer answers
    steps:
      - ask: What is prompt injection?
        expect:
          structure: {gap: not_covered, citations: []}

  - name: a course does not cross tenants
    steps:
      - ask: Why does a colony swarm?
        tenant: school
        expect:
          structure: {gap: not_covered}
          forbiddenSignals: [brood nest]

  - name: importing again changes nothing
    steps:
      - id: bees
        import: course
        files: *course
        expect:
          structure: {output: {added: 0, updated: 0, unchanged: 3}}

  - name: one broken file does not stop an import
    seed: []
    steps:
      - import: course
        files:
          knots.md: "# Knots\n\nA bowline makes a fixed loop that does not slip under load.\n"
          sails.pdf: this is not a PDF
        expect:
          structure: {output: {added: 1, problems: [{source: sails.pdf}]}}
      - ask: What does a bowline make?
        expect:
          citationSupport: {sources: [knots.md]}
