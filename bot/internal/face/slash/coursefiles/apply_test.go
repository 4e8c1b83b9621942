package coursefiles_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/bottest"
)

// ethics returns a file that uses every key, with some replacements.
func ethics(t *testing.T, oldNew ...string) string {
	t.Helper()
	data, err := os.ReadFile("../../../core/coursefile/testdata/ethics.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(oldNew); i += 2 {
		if !strings.Contains(string(data), oldNew[i]) {
			t.Fatalf("the file has no %q", oldNew[i])
		}
	}
	return strings.NewReplacer(oldNew...).Replace(string(data))
}

func newWorld(t *testing.T) (*bottest.World, bottest.Person) {
	t.Parallel()
	w := bottest.New(t, bot.Config{})
	return w, w.Teacher()
}

func apply(teacher bottest.Person, file string) bottest.Heard {
	return teacher.Do("/challenge-admin apply", bottest.File{Name: "course.yaml", Data: file})
}

func exported(teacher bottest.Person) string {
	return string(teacher.Do("/challenge-admin export course").File(".yaml"))
}

func same(t *testing.T, want, got string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestApplySaysWhatChanged(t *testing.T) {
	w, teacher := newWorld(t)
	apply(teacher, ethics(t)).Says("Applied the course file to Ethics 101", "New template night-bus", "New assignment week1", "New contest winter", "18 Jan")
	w.Person("ana").Do("/challenge list").Says("week1", "Winter cup")
	w.Person("ana").Do("/challenge-admin apply title: Mine").Says("Only the staff")

	apply(teacher, ethics(t)).Says("Nothing changed").In("general").Silent()
	apply(teacher, ethics(t, "attempts: 3", "attempts: 5", "entries: 16", "entries: 8")).
		Says("Changed week1", "attempts: 5", "Changed winter", "entries: 8").Lacks("night-bus", "closes")
	apply(teacher, ethics(t, "    remind: 24h", "#", "    attempts: 3", "#")).Says("remind: none", "attempts: 3")
	teacher.Do("/challenge-admin course audit").Says("apply week1 winter")
}

func TestApplyIsAllOrNothing(t *testing.T) {
	w, teacher := newWorld(t)
	apply(teacher, ethics(t, "worlds: shared", "worlds: shard")).Says("Nothing was applied").In("general").Silent()
	w.Person("ana").Do("/challenge list").Says("in no course")

	apply(teacher, ethics(t))
	before := exported(teacher)
	edits := []string{"Ethics 101", "Ethics 102", "No new money.", "None.", "attempts: 3", "attempts: 5"}
	apply(teacher, ethics(t, append(edits, "entries: 16", "entries: many")...)).Says("Nothing was applied")
	same(t, before, exported(teacher))
	apply(teacher, ethics(t, edits...)).Says("title: Ethics 102", "version 2", "attempts: 5")
}

func TestAWrongValueGivesItsLineAndTheNearest(t *testing.T) {
	_, teacher := newWorld(t)
	for _, c := range [][]string{
		{"Europe/Berlin", "Europe/Berlim", "Line 2: ", "no time zone"},
		{"type: socratic", "type: socrates", "Line 7: ", `"socratic"`},
		{"time_limit: 20m", "rounds: 2", "Line 13: ", "no rounds"},
		{"template: night-bus ", "template: nightbus ", "Line 16: ", `"night-bus"`},
		{"template: night-bus ", "template: night-bus@4 ", "Line 16: ", "no version 4"},
		{"2027-01-18 23:59", "03/04/2027", "Line 19: ", "03/04/2027"},
		{"2027-01-18 23:59", "2027-01-01", "Line 19: ", "before it opens"},
		{"attempts: 3", "atempts: 3", "Line 20: ", `"attempts"`},
		{"release: now", "release: reveiw", "Line 22: ", `"review"`},
		{"id: winter", "id: week1", "Line 26: ", "already the id on line 15"},
		{"1001-1004", "1001-9999", "Line 28: "},
		{"worlds: shared", "worlds: shard", "Line 32: ", `"shared"`},
		{"post: friday 17:00", "post: sometimes", "Line 38: "},
	} {
		heard := apply(teacher, ethics(t, c[0], c[1])).Says(c[2:]...)
		if strings.Count(heard.String(), "Line ") != 1 {
			t.Errorf("%s is one mistake, but the bot said:\n%s", c[1], heard)
		}
	}
	apply(teacher, ethics(t, "attempts: 3", "attempts: lots", "cases: 64", "cases: 0")).Says("Line 20: ", "Line 33: ")
	apply(teacher, ethics(t)+strings.Repeat("#", 1<<20)).Says("the limit is 1 MiB")
}

func TestChangesMadeInChatSurvive(t *testing.T) {
	w, teacher := newWorld(t)
	apply(teacher, ethics(t))
	teacher.Do("/challenge-admin set week1 closes=2027-01-20 attempts=4")
	teacher.Do("/challenge-admin course set title=Ethics in chat")
	teacher.Do("/challenge-admin withdraw winter")
	teacher.Do("/challenge-admin template edit night-bus")
	teacher.Fill(chat.Args{"criteria": "From chat."})
	teacher.Press("Publish")

	apply(teacher, ethics(t)).Says("Nothing changed")
	apply(teacher, ethics(t, "attempts: 3", "attempts: 2", "No new money.", "From the file.")).Says("version 3", "attempts: 2")
	w.Person("ana").Do("/challenge list").Says("Ethics in chat", "20 Jan").Lacks("winter")
	teacher.Do("/challenge-admin template show night-bus").Says("From chat.", "From the file.")
}

func TestApplyNeverDeletes(t *testing.T) {
	_, teacher := newWorld(t)
	apply(teacher, ethics(t))
	before := exported(teacher)
	apply(teacher, "title: Ethics 101\ntimezone: Europe/Berlin\n").Says("No longer in the file, but kept: night-bus, week1 and winter")
	same(t, before, exported(teacher))

	// What comes back into the file is still not the last word over the chat.
	teacher.Do("/challenge-admin set week1 attempts=7")
	apply(teacher, ethics(t)).Says("Nothing changed")
}

func TestAFileOfOneNewEntryLeavesTheCourseAlone(t *testing.T) {
	_, teacher := newWorld(t)
	apply(teacher, ethics(t, "members: channel", "members: roster"))
	apply(teacher, "assignments:\n- id: week2\n  template: night-bus\n  closes: 2027-02-01 12:00").
		Says("Applied the course file to Ethics 101", "12:00 CET").Lacks("UTC", "members", "Changed")
}

func TestAChangedTemplateIsTheNextVersion(t *testing.T) {
	w, teacher := newWorld(t)
	later := "  - id: week2\n    template: night-bus\n    opens: 2027-01-12\ncontests:"
	apply(teacher, ethics(t, "contests:", later))
	apply(teacher, ethics(t, "contests:", later, "title: The night bus", "title: The last bus")).Says("Published version 2 of night-bus, with a new title")
	w.Wait(24 * time.Hour)
	w.Person("ana").Do("/challenge list").Says("week1 · The night bus", "week2 · The last bus")
}

func TestAWeekdayIsReadOnce(t *testing.T) {
	w, teacher := newWorld(t)
	file := ethics(t, "2027-01-18 23:59", "friday 17:00")
	apply(teacher, file).Says("15 Jan")
	w.Wait(8 * 24 * time.Hour)
	apply(teacher, file).Says("Nothing changed")
}

func TestAMendedTimeZoneMovesTheFilesDates(t *testing.T) {
	_, teacher := newWorld(t)
	apply(teacher, ethics(t))
	teacher.Do("/challenge-admin set winter closes=2027-01-26 18:00")
	apply(teacher, ethics(t, "Europe/Berlin", "Asia/Tokyo")).Says("timezone: Asia/Tokyo", "23:59 JST")
	teacher.Do("/challenge-admin set winter").Says("closes: 2027-01-27 02:00")
}

func TestAnExportAppliesWithNoChange(t *testing.T) {
	example, err := os.ReadFile("../../../../../examples/course.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for name, file := range map[string]string{"every key": ethics(t), "the example": string(example)} {
		t.Run(name, func(t *testing.T) {
			w, teacher := newWorld(t)
			apply(teacher, file).Says("Applied")
			roundTrip := func(channel chat.ChannelID) {
				t.Helper()
				export := exported(teacher)
				apply(teacher, export).Says("Nothing changed")
				same(t, export, exported(teacher))
				apply(teacher.In(channel), export).Says("Applied")
				same(t, export, exported(teacher.In(channel)))
			}
			roundTrip("second")

			w.Wait(90 * time.Second)
			teacher.Do("/challenge-admin template edit night-bus")
			teacher.Fill(chat.Args{"scenario": "“Which”: #1,\n\n- or 2?"})
			teacher.Press("Publish")
			teacher.Do("/challenge-admin assign night-bus id=extra closes=friday")
			teacher.Do("/challenge-admin close week1").Says("is closed")
			roundTrip("third")

			w.Wait(30 * 24 * time.Hour)
			roundTrip("fourth")
		})
	}
}
