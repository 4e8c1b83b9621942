package load

import (
	"fmt"
	"testing"
	"time"

	"github.com/agon-chat/agon/adapters/internal/e2e/rig"
	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/notation"
)

// pilotChallenge is in the band whose links fail and whose keeper forgets.
const pilotChallenge challenge.ID = 2004

// BenchmarkPilotRush has 1,000 people each submit a pair of programs to 256 secret worlds, within ten seconds.
func BenchmarkPilotRush(b *testing.B) {
	everywhere(b, func(b *testing.B, data string, site *rig.Site) figures {
		return pilotRush(b, data, site, 1000, 10*time.Second)
	})
}

func pilotRush(tb testing.TB, data string, site *rig.Site, n int, span time.Duration) figures {
	people := gather(site, n)
	process := rig.Serve(tb, append(site.Settings, "AGON_DATA="+data)...)
	defer process.Kill()
	file := fmt.Sprintf("title: Pilots\nmembers: anyone\ncontests: [{id: cup, challenges: %d, cases: 256, closes: 2099-01-01}]", pilotChallenge)
	apply := fakechat.Command{Admin: true, Name: "apply", File: &fakechat.File{Name: "course.yaml", Data: []byte(file)}}
	site.Ask(fakechat.Admin, apply, "New contest")
	return rushWith(tb, people, span, pilotEntry, "of 256")
}

// pilotEntry enters par, with one more rule for the keeper that makes it the person's own program.
func pilotEntry(p *person) fakechat.Command {
	program := fmt.Sprintf("%sif m2 = %d and m3 = %d: wait", notation.FormatPrograms(pilotChallenge.Par()), p.number%256, p.number/256)
	return fakechat.Command{Name: "submit", Args: []fakechat.Arg{{Name: "challenge", Value: "cup"}, {Name: "program", Value: program}}}
}
