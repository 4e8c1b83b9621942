package e2e

import (
	"fmt"
	"slices"
)

// What the course says about its dialogue, each in words that nothing else has.
const (
	description = "A quarrel about timetables in Zanzibar."
	scenario    = "The council can fund the night bus or the school route, not both."
	criteria    = "Reward any mention of lighthouse keepers."
	theme       = "You advise the mayor of a Mars colony."
)

// week1 closes on Monday at noon, three hours after a world begins.
const ethics = `title: Ethics 101
templates:
  - id: night-bus
    title: The night bus
    type: socratic
    description: ` + description + `
    scenario: ` + scenario + `
    criteria: ` + criteria + `
  - id: quick-bus
    title: The quick bus
    type: socratic
    scenario: ` + scenario + `
    time_limit: 10m
assignments:
  - id: week1
    template: night-bus
    theme: ` + theme + `
    closes: 2027-01-11 11:59
  - id: quick
    template: quick-bus
`

// The scripted judge takes any two turns as a whole Socratic dialogue, and
// none that says "dunno" as progress.
const (
	firstTurn  = "The night bus should stay, for the cleaners."
	secondTurn = "The children's families can share their cars."
	weakTurn   = "I dunno, both routes seem to matter a lot."

	opening = "Where would you begin?"
)

// answerTo is what the scripted agent says to a turn.
func answerTo(turn int) string { return fmt.Sprintf("I have weighed your answer %d.", turn) }

// On challenge 1 the first passes every world, and the second none.
const (
	wallFollower = `if at_receiver and carrying: drop
if at_source and not carrying: pickup
if not blocked right: move right
if not blocked forward: move forward
if not blocked left: move left
if not blocked back: move back`
	idler = "else: wait"
)

// createCourse gives the site its course, in the general channel.
func (s *site) createCourse() heard {
	s.t.Helper()
	return s.teacher().do("admin apply", attach(file("course.yaml", ethics))).says("week1")
}

// studying creates the course, and returns a student who has just begun week1.
func (s *site) studying() person {
	s.t.Helper()
	s.createCourse()
	return s.person("ana").begin("week1")
}

func (p person) begin(assignment string) person {
	p.site.t.Helper()
	p.do("start " + assignment).says(opening)
	return p
}

// record returns a person's row in an export.
func (s *site) record(id string, p person) fields {
	s.t.Helper()
	rows := s.export(id)
	at := slices.IndexFunc(rows, func(row fields) bool { return row["name"] == string(p.name) })
	if at < 0 {
		s.t.Fatalf("the export of %s has no row for %s: %v", id, p.name, rows)
	}
	return rows[at]
}

// expect checks some columns of a person's row in an export.
func (s *site) expect(id string, p person, want fields) {
	s.t.Helper()
	row := s.record(id, p)
	for column, value := range want {
		if row[column] != value {
			s.t.Errorf("%s of %s in %s is %q, want %q", column, p.name, id, row[column], value)
		}
	}
}
