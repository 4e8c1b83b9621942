package bot_test

import (
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/internal/app/scripted"
)

const tenYears = 3650 * 24 * time.Hour

// farAhead restarts a bot ten years on, with a dialogue and a secret contest open.
func farAhead(t *testing.T) *bottest.World {
	t.Parallel()
	w := bottest.New(t, bot.Config{Agent: new(scripted.Model)})
	w.TolerateErrors()
	w.Teacher().Do("/challenge-admin apply", bottest.File{Name: "c.yaml", Data: `
templates: [{id: bus, title: The bus, type: socratic, scenario: "Which route stays?"}]
assignments: [{id: bus, template: bus, closes: 2027-01-18}]
contests: [{id: cup, challenges: 1, worlds: shared, closes: 2027-01-18}]`}).Says("New contest")
	w.Person("ana").Do("/challenge start bus")
	w.Person("ana").Say("The night bus should stay, for the cleaners.")

	held := w.Restart(func(*bot.Config) { w.Jump(tenYears) })
	held.To("teacher").Says("8 Jan 2037", "far ahead", "11 Jan 2027")
	held.In("general").Silent()
	held.To("ana").Silent()
	return w
}

func TestAClockFarAheadIsIgnoredUntilItIsPutRight(t *testing.T) {
	w := farAhead(t)
	w.Person("ana").Do("/challenge list").Says("under way").Lacks("Closed")
	w.Jump(time.Hour - tenYears)
	w.Teacher().Do("/challenge-admin course clock").Says("11 Jan 2027 10:00")
	w.Wait(8*24*time.Hour).Says("final standings", "Score:")
}

func TestAnAdministratorConfirmsAClockFarAhead(t *testing.T) {
	w := farAhead(t)
	w.Teacher().Do("/challenge-admin staff add @ben")
	w.Person("ben").Do("/challenge-admin course clock").Says("far ahead")
	w.Person("ben").Press("That date is right").Says("only an administrator")
	w.Teacher().Press("That date is right").Says("final standings", "Score:")
}

func TestAPlatformsTimestampSettlesAClockFarAhead(t *testing.T) {
	w := farAhead(t)
	w.Person("ben").At(bottest.Start.Add(48 * time.Hour)).Do("/challenge list").Lacks("final standings")
	w.Teacher().Do("/challenge-admin course clock").Says("goes on from Wed 13 Jan 2027")
	w.Person("ben").At(w.Now()).Do("/challenge list").Says("final standings")
}
