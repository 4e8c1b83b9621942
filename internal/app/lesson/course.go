package lesson

import (
	"strings"

	"github.com/agon-chat/agon/engine/challenge"
)

// The challenges that the lessons lead to.
const (
	firstCrossing challenge.ID = 1
	firstWarren   challenge.ID = 1001
	firstPilot    challenge.ID = 2001
)

// blank marks the place in a program that a learner chooses.
const blank = "___"

// labels returns choices whose programs fillBlanks will write.
func labels(options ...string) (choices []Choice) {
	for _, option := range options {
		choices = append(choices, Choice{Label: option})
	}
	return choices
}

// fillBlanks gives each choice of a lesson with a blank its program.
func fillBlanks(lessons []Lesson) []Lesson {
	for _, l := range lessons {
		for i, choice := range l.Choices {
			if l.WithBlank != "" {
				l.Choices[i].Program = strings.ReplaceAll(l.WithBlank, blank, choice.Label)
			}
		}
	}
	return lessons
}

// Parts that several programs share.
const (
	stations = "if at_beacon and carrying: drop\nif at_source and not carrying: pickup\n"
	ahead    = "if not blocked forward: move forward\n"
	right    = "if not blocked right: move right\n"
	left     = "if not blocked left: move left\n"
	back     = "else: move back\n"

	unload = "[courier]\nif at_depot and carrying: drop\n"
	routes = "if at_depot and heading west: route 30 message 0\n"
	fetch  = "if at_source and not carrying: pickup\n" + right + left + ahead + back
)

var course = fillBlanks([]Lesson{
	{
		ID: "move", Title: "Make the courier move", Challenge: firstCrossing,
		Teaches:   "The blue arrow is your courier. Time passes in ticks, and on each tick the courier does what your program says, once.",
		Task:      "Get the courier to the orange beacon.",
		Hint:      "The courier faces the beacon already. `move forward` takes one step, and happens again on every tick.",
		WithBlank: "___\n",
		Choices:   labels("wait", "turn left", "move forward"),
		worlds:    drawn(0, 6, "##### S...B #####"),
	},
	{
		ID: "if", Title: "Notice a wall", Challenge: firstCrossing,
		Teaches:   "A rule that begins with `if` is followed only when its condition is true. `blocked forward` is true when a wall is just ahead. `else` is for all other times.",
		Task:      "Get the courier round the corner to the beacon.",
		Hint:      "Left and right are the courier's own. While it walks to the right of the picture, its left is up.",
		WithBlank: "if blocked forward: ___\nelse: move forward\n",
		Choices:   labels("wait", "turn right", "turn left"),
		worlds:    drawn(0, 10, "####B ####. S...."),
	},
	{
		ID: "order", Title: "The first rule wins", Challenge: firstCrossing,
		Teaches: "Rules are not steps. On every tick the courier starts from the top, follows the first rule that fits, and ignores the rest.",
		Task:    "Both rules are right. Put them in an order that reaches the beacon.",
		Hint:    "`else` always fits, so a rule below it never gets a turn.",
		Choices: []Choice{
			{"else first", "else: move forward\nif blocked forward: turn right\n"},
			{"else last", "if blocked forward: turn right\nelse: move forward\n"},
		},
		worlds: drawn(0, 14, "S.... ####. ##B.."),
	},
	{
		ID: "carry", Title: "Carry a spark", Challenge: firstCrossing,
		Teaches:   "The green source holds sparks, and the beacon needs them. `pickup` takes one and `drop` delivers it. `not` turns a condition into its opposite.",
		Task:      "Deliver the spark to the beacon.",
		Hint:      "The courier starts on the source, with nothing. What should it do while it is `not carrying`?",
		WithBlank: "if at_beacon: drop\nif not carrying: ___\nelse: move forward\n",
		Choices:   labels("move forward", "pickup", "drop"),
		worlds:    drawn(1, 8, "##### S...B #####"),
	},
	{
		ID: "and", Title: "Go back for more", Challenge: firstCrossing,
		Teaches:   "`and` joins two conditions, and both must be true. An action that cannot be done, such as dropping with no spark, still uses up the tick.",
		Task:      "Deliver both sparks, one at a time.",
		Hint:      "After the first drop the courier is still on the beacon. The first rule must stop fitting then.",
		WithBlank: "if ___: drop\nif at_source and not carrying: pickup\n" + ahead + back,
		Choices:   labels("at_beacon", "carrying", "at_beacon and carrying"),
		worlds:    drawn(2, 18, "##### S...B #####"),
	},
	{
		ID: "worlds", Title: "One program, many worlds", Challenge: firstCrossing,
		Teaches:   "The same program runs in every world, so it must look before it steps. `move left` turns and steps in one tick.",
		Task:      "Deliver the spark in both worlds.",
		Hint:      "There is a rule for a tunnel that bends left. The other world needs its mirror image.",
		WithBlank: stations + ahead + left + "___\n",
		Choices:   labels("else: move back", "if not blocked right: move right", "if blocked right: move right"),
		worlds:    drawn(1, 10, "####B ####. S....", "S.... ####. ####B"),
	},
	{
		ID: "wall", Title: "Keep a hand on the wall", Challenge: firstCrossing,
		Teaches: "A courier that always goes straight on misses side tunnels. One that takes every opening on its right follows the wall, and so visits them all.",
		Task:    "Deliver the spark in both worlds.",
		Hint:    "The order of the rules is the order of preference. Which way should the courier try first?",
		Choices: []Choice{
			{"forward, right, left", stations + ahead + right + left + back},
			{"forward, left, right", stations + ahead + left + right + back},
			{"right, forward, left", stations + right + ahead + left + back},
		},
		worlds: drawn(1, 18, "S.... ##.## ##B##", "##B## ##.## S...."),
	},
	{
		ID: "memory", Title: "Remember something", Challenge: firstCrossing,
		Teaches:   "Two places can look the same to the courier. It has four memory slots, `m0` to `m3`, which start at 0. A rule can end with `remember m0 = 1`, and a later tick can test `m0 = 1`.",
		Task:      "Pass the first side tunnel, and take the second. There is no time to explore.",
		Hint:      "The third rule walks past an opening while `m0 = 0`. It should do that only once.",
		WithBlank: stations + "if m0 = 0 and not blocked right: move forward, ___\n" + right + "else: move forward\n",
		Choices:   labels("remember m0 = 0", "remember m0 = 1", "remember m1 = 1"),
		worlds:    drawn(1, 9, "S...... ##.#.## ##.#B##"),
	},
	{
		ID: "work", Title: "Do it with less work", Challenge: firstCrossing,
		Teaches:   "Par is the program to beat. Of two programs that pass as many worlds, the one with less work wins. Every condition costs work. This is par, which says `at_receiver` for `at_beacon`.",
		Task:      "Beat par on challenge 1: pass all of its training worlds, with less work.",
		Hint:      "By the last rule, right, forward and left are all blocked. Is there any need to look behind?",
		WithBlank: "if at_receiver and carrying: drop\nif at_source and not carrying: pickup\n" + right + ahead + left + "___\n",
		Choices:   labels("if not blocked back: move back", "else: wait", "else: move back"),
	},
	{
		ID: "compass", Title: "Beat par in the warren", Challenge: firstWarren,
		Teaches: "In a warren there is no time for every side tunnel, but the beacon always lies to the east. `heading east` is true while the courier faces that way.",
		Task:    "Beat par on challenge 1001: pass more of its training worlds.",
		Hint:    "Go straight on while going the right way: towards the beacon with a spark, and back towards the source without one.",
		Choices: []Choice{
			{"follow the wall", "if at_receiver and carrying: drop\nif at_source and not carrying: pickup\n" + right + ahead + left + "if not blocked back: move back\n"},
			{"west with a spark, east without", hurry("west", "east")},
			{"east with a spark, west without", hurry("east", "west")},
		},
	},
	{
		ID: "valve", Title: "Work the valve", Challenge: firstPilot,
		Teaches:   "Now there are two cells, each with its rules under a heading. The spark goes into the depot, and has a bit, 0 or 1. `route 30 0` passes it through valve 30 to beacon 0. The valve opens on the last tick alone, so keep trying.",
		Task:      "This spark's bit is 1. Get it to the right beacon.",
		Hint:      "The last number of `route` chooses the beacon.",
		WithBlank: unload + "if at_depot and heading west: ___\n" + fetch + "[keeper]\nelse: wait\n",
		Choices:   labels("wait", "route 30 0", "route 30 1"),
		worlds:    voyages(43, voyage{[4]uint8{22, 22}, true}),
	},
	{
		ID: "signal", Title: "Pass on the bit", Challenge: firstPilot,
		Teaches:   "Only the keeper hears the spark's bit: at its port 1, for one tick after the drop. `send 0 1` sends a 1 to the courier's port 0, and `send 0 m2` sends what is in that slot. `route 30 message 0` uses the bit that has just arrived.",
		Task:      "Get each spark to its own beacon. The courier is ready; mend the keeper.",
		Hint:      "A signal lasts for one tick, and the valve opens later. The keeper has stored the bit in `m2`, so it can keep sending it.",
		WithBlank: unload + routes + fetch + "[keeper]\nif has_message 1: take_message 1 m2\nelse: ___\n",
		Choices:   labels("wait", "send 0 1", "send 0 m2"),
		worlds:    voyages(44, voyage{[4]uint8{22, 22}, false}, voyage{[4]uint8{22, 22}, true}),
	},
	{
		ID: "chart", Title: "Tell the way", Challenge: firstPilot,
		Teaches: "The keeper's memory is a chart, with a digit for each fork: 1 for north and 2 for south. So `m0 = 12` means north, then south. This courier listens before it sets off, and goes north at the first fork if it hears a 1.",
		Task:    "There is no time for a wrong turn. Have the keeper say when the first fork leads north.",
		Hint:    "Read the two charts above the maps. Which of them begins with north?",
		WithBlank: unload + routes +
			"if message_bit 0 = 1: move forward, remember m0 = 1\nif at_depot and not has_message 0: wait\n" +
			"if m0 = 1 and not blocked left and not blocked right: move left, remember m0 = 0\n" + fetch +
			"[keeper]\nif has_message 1: take_message 1 m2\nif ___: send 0 1, remember m0 = 0\nelse: send 0 m2\n",
		Choices: labels("m0 = 21", "m0 = 22", "m0 = 12"),
		worlds:  voyages(43, voyage{[4]uint8{12, 22}, false}, voyage{[4]uint8{22, 22}, true}),
	},
})

// hurry returns a wall follower that goes straight on while it has a certain
// heading: one with a spark, and another without.
func hurry(laden, empty string) string {
	return stations +
		"if carrying and heading " + laden + " and not blocked forward: move forward\n" +
		"if not carrying and heading " + empty + " and not blocked forward: move forward\n" +
		right + ahead + left + back
}
