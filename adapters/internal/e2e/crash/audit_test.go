package crash

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/agon-chat/agon/adapters/internal/e2e/rig"
	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/internal/app/transcripts"
	"github.com/agon-chat/agon/session"
)

// closeAssignment makes the hurriers' sessions due a grade.
func (c *class) closeAssignment() {
	c.t.Helper()
	for _, site := range c.sites {
		site.Ask(fakechat.Admin, fakechat.Command{Admin: true, Name: "close", Args: []fakechat.Arg{{Name: "id", Value: rig.Assignment}}}, "closed")
	}
}

// audit compares the bot's records with what the students did, once the assignment is closed.
func (c *class) audit() {
	c.t.Helper()
	// A close waits for the catch-up, which Slack allows 40 conversations a minute.
	ctx, cancel := context.WithTimeout(c.t.Context(), rig.Timeout+time.Duration(len(c.students))*time.Second)
	defer cancel()
	for _, s := range c.students {
		c.auditCalls(ctx, s)
		if len(s.said) > 0 && s.role != surfer { // who has seen the grade on the site
			rig.Must(c.t, c.hear(ctx, s, rig.Graded))
		}
	}
	for _, site := range c.sites {
		c.auditSite(site)
	}
	c.check()
}

func (c *class) auditSite(site *rig.Site) {
	c.t.Helper()
	standings := site.Standings()
	sessions := map[fakechat.Person][]transcripts.Session{}
	for _, s := range site.Sessions() {
		sessions[fakechat.Person(s.Name)] = append(sessions[fakechat.Person(s.Name)], s)
	}
	posts := map[fakechat.Person][]fakechat.Post{}
	for _, p := range site.Posts() {
		posts[p.To] = append(posts[p.To], p)
	}
	if doubled(posts[""]) {
		c.t.Errorf("a post in %s's channel is doubled:\n%s", site.Name, site.Shown(""))
	}

	acknowledged := map[role]int{}
	var others, messages int
	for _, s := range c.students {
		if s.site != site {
			continue
		}
		fault := auditDialogue(s, sessions[s.name], posts[s.name])
		if s.role == entrant || s.role == caller {
			fault = auditEntry(s, standings[s.name] != nil, posts[s.name])
		}
		if fault != "" {
			c.t.Errorf("%s on %s: %s\n%sexported: %+v", s.name, site.Name, fault, site.Shown(s.name), sessions[s.name])
		}
		messages += len(s.said)
		if s.acknowledged {
			acknowledged[s.role]++
		} else {
			others++
		}
	}
	c.t.Logf("%s: acknowledged %v, with %d messages; %d commands were not", site.Name, acknowledged, messages, others)
}

// auditEntry says what is wrong, if anything. An entry that took effect twice
// would be answered in two ways: scored, and then refused as sent before.
func auditEntry(s *student, ranked bool, posts []fakechat.Post) string {
	answers := map[string]bool{}
	for _, p := range posts {
		if !strings.Contains(p.Text, rig.NotSaved) {
			answers[p.Text] = true
		}
	}
	switch {
	case s.acknowledged && !ranked:
		return "the entry is lost"
	case len(answers) > 1:
		return "the entry was answered in several ways"
	case doubled(conversation(posts)):
		return "the answer is doubled"
	}
	return ""
}

func auditDialogue(s *student, sessions []transcripts.Session, posts []fakechat.Post) string {
	posts = conversation(posts)
	switch {
	case len(sessions) > 1:
		return "one start made several sessions"
	case doubled(posts):
		return "a post is doubled"
	case !s.acknowledged:
		return ""
	case len(sessions) == 0:
		return "the session is lost"
	}
	exported := sessions[0]
	status := session.Completed
	if s.role == hurrier {
		status = session.Partial
	}
	var said []string
	for _, line := range exported.Transcript {
		if line.Speaker == session.Student {
			said = append(said, line.Text)
			continue
		}
		if s.role == surfer { // who waited for each reply on the site
			continue
		}
		at := slices.IndexFunc(posts, func(p fakechat.Post) bool { return strings.Contains(p.Text, line.Text) })
		if at < 0 {
			return "a reply was not shown, or not in order"
		}
		posts = posts[at+1:]
	}
	switch {
	case !slices.Equal(said, s.said):
		return "the transcript is not what was said, once and in order"
	case exported.Status != status:
		return "the session has the wrong status"
	case exported.Score == nil || len(exported.Grades) != 1:
		return "the session was not graded exactly once"
	}
	return ""
}

// conversation leaves out answers in place, which no history lists, and which
// the bot therefore repeats rather than risk losing.
func conversation(posts []fakechat.Post) []fakechat.Post {
	return slices.DeleteFunc(slices.Clone(posts), func(p fakechat.Post) bool { return p.In != fakechat.Private })
}

func doubled(posts []fakechat.Post) bool {
	seen := map[string]bool{}
	for _, p := range posts {
		if p.Text != "" && seen[p.Text] { // a file alone has no text
			return true
		}
		seen[p.Text] = true
	}
	return false
}
