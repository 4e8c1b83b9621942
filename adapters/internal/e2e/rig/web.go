package rig

import (
	"regexp"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
)

// WithSite is the setting that has a process serve the site and the API, on a free port.
const WithSite = "AGON_WEB=127.0.0.1:0"

// The contest and the challenge of [Challenge], as the API takes them, and each person's quota there.
const (
	Contest         = "cup"
	ChallengeNumber = 1001
	Quota           = 16
)

// The commands that give a token and a link to the site.
var (
	AskForToken = fakechat.Command{Name: "account token"}
	AskForLink  = fakechat.Command{Name: "web"}
)

// Token and Link find a token, and the path of a link, in the answers to those commands.
var (
	Token = regexp.MustCompile(`agon_[A-Z2-7]+`)
	Link  = regexp.MustCompile(`/login/[A-Z2-7]+`)
)

var siteAddress = regexp.MustCompile(`127\.0\.0\.1:\d+`)

// SiteURL returns the address of the process's site, or "" while it serves none.
func (p *Process) SiteURL() string {
	lines := p.Log("serving the site")
	if len(lines) == 0 || p.Exited() {
		return ""
	}
	return "http://" + siteAddress.FindString(lines[0])
}
