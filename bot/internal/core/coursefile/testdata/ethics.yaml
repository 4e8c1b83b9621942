title: Ethics 101
timezone: Europe/Berlin      # default UTC
members: channel             # whoever has used a command in its channel (default); anyone; roster
templates:
  - id: night-bus            # letters, digits and hyphens; not a number, practice, grades or course
    title: The night bus
    type: socratic           # steelman, revision, counterfactual, analogy
    scenario: The council can fund the night bus or the school route, not both.
    description: One budget, two neighbourhoods.   # optional, as are all below
    constraints: No new money.
    goal: Choose, and defend the choice.           # default: the type's
    criteria: Reward attention to shift workers.
    time_limit: 20m          # default none; also rounds or depth, by type
assignments:
  - id: week1
    template: night-bus      # the version that is newest when it opens; night-bus@2 names one
    theme: You advise the mayor of a Mars colony.
    opens: 2027-01-11 09:00  # default now
    closes: 2027-01-18 23:59 # to the end of that minute, or with a date alone of that day; default never
    attempts: 3              # the default; the best counts
    dimensions: true         # the default: students see the four dimensions
    release: now             # when students see grades: now (default), close, review
    budget: 2000000          # model tokens, default no cap; at the cap no new session starts, and staff are told
    remind: 24h              # before closing, in private, to those not done; default never
contests:
  - id: winter
    title: Winter cup
    challenges: 1001-1004    # or a list
    opens: 2027-01-11
    closes: 2027-01-25 18:00
    entries: 16              # the default, per person and challenge
    worlds: shared           # the default; personal, public
    cases: 64                # the default, with shared worlds
    overall: cases           # the overall board counts cases passed, or clears; default cases if a challenge is warren's
    pass_mark: 60%           # the share of a challenge's cases that earns its grade; default: beating par
    freeze: 2h               # the board stops this long before the close; default never
    programs: public         # after the close; private (default) keeps them for another term
    post: friday 17:00       # or live; default none
