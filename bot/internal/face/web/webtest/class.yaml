title: Reasoning Well
timezone: Europe/Berlin
members: roster
templates:
  - id: bus
    title: The night bus
    type: socratic
    description: One budget, two bus routes, and people who depend on each.
    scenario: Harwick can pay for its night bus or its school bus, but not both. Which stays?
    criteria: Reward noticing the thirty families with no car.
  - id: exams
    title: In defence of exams
    type: steelman
    scenario: The agent holds that a course should be graded by one final exam. You disagree.
    time_limit: 30m
  - id: coffee
    title: Does coffee keep you well?
    type: socratic
    scenario: A survey finds that coffee drinkers live longer. What follows?
    rubric:
      - id: causes
        title: Other causes
        levels: [{points: 0, means: Names none.}, {points: 2, means: Names one.}, {points: 4, means: Says how to test one.}]
assignments:
  - {id: week1, template: bus, closes: 2027-01-18}
  - {id: week2, template: exams, closes: 2027-01-25}
  - {id: week3, template: coffee}
  - {id: held, template: bus, release: review}
  - {id: later, template: bus, opens: 2027-02-01}
contests:
  - {id: cup, title: The crossing cup, challenges: 1-2, cases: 4, closes: 2027-02-01}
