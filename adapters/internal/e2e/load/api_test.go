package load

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/agon-chat/agon/adapters/internal/e2e/rig"
	"github.com/agon-chat/agon/internal/app/apiv1"
)

// BenchmarkAPIRush has 1,000 people each enter a program by the binary's API, within ten seconds.
func BenchmarkAPIRush(b *testing.B) {
	for _, backend := range backends {
		b.Run(backend.Name, func(b *testing.B) {
			for b.Loop() {
				apiRush(b, backend.New(b), 1000, 10*time.Second).report(b)
			}
		})
	}
}

// apiRush times each acknowledgement, and then checks that every entry is scored. The tokens come from chat beforehand.
func apiRush(tb testing.TB, data string, n int, span time.Duration) figures {
	site := rig.Slack(tb)
	people := gather(site, n)
	process := rig.Serve(tb, append(site.Settings, "AGON_DATA="+data, rig.WithSite)...)
	defer process.Kill()
	site.CreateCourse()
	clients, locations := make([]apiv1.Client, n), make([]string, n)
	inTurn(tb, people, 16, func(p *person, ctx context.Context) error {
		if err := p.command(ctx, rig.AskForToken); err != nil {
			return err
		}
		post, _, err := site.Hear(ctx, p.name, p.unread, apiv1.TokenPrefix)
		clients[p.number] = apiv1.Client{Server: process.SiteURL(), Token: rig.Token.FindString(post.Text)}
		return err
	})

	var acknowledged sample
	within(tb, people, span, func(p *person, ctx context.Context) (err error) {
		sent := time.Now()
		locations[p.number], err = clients[p.number].Send(ctx, rig.Contest, rig.ChallengeNumber, "key", apiv1.Submission{Program: rig.Program(p.number)})
		acknowledged.add(time.Since(sent))
		return err
	})
	inTurn(tb, people, 4, func(p *person, ctx context.Context) error {
		for {
			entry, err := clients[p.number].Entry(ctx, locations[p.number])
			if err != nil || entry.Status == apiv1.Scored {
				return err
			}
			if entry.Status == apiv1.Refused {
				return fmt.Errorf("the entry of %s was refused: %s", p.name, entry.Reason)
			}
			time.Sleep(200 * time.Millisecond)
		}
	})
	return figures{"ack-p50-ms": acknowledged.percentile(50), "ack-p99-ms": acknowledged.percentile(99)}
}
