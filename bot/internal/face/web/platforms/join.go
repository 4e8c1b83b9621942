package platforms

import (
	"cmp"

	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
)

var joinPage = page.Parse(files, "join.html")

func showJoin(r *page.Request) error { return r.Show(joinPage, nil) }

// join takes a code from a chat login, and then the answer to whether that login is the caller's.
func (p pages) join(r *page.Request) error {
	request := int64(r.Number("request"))
	if request == 0 {
		proposal, err := p.accounts.Propose(r.Visitor(), r.Form("code"))
		return cmp.Or(err, r.Show(joinPage, proposal))
	}
	outcome, err := p.accounts.Answer(r.Visitor(), request, r.Form("confirm") != "")
	switch {
	case err != nil:
		return err
	case outcome.Declined:
		return r.Done("/account", phrase.New("Nothing was joined."))
	case !outcome.Joined:
		return r.Done("/account", phrase.New("Now confirm in chat, where the bot has written to you."))
	case len(outcome.Undecided) > 0:
		return r.Done("/account", phrase.New("Your logins are joined. Both have work here, so your teacher will choose which counts."))
	}
	return r.Done("/account", phrase.New("Your logins are joined. You have one grade, wherever you work."))
}
