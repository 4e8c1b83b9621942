package contest

import (
	"cmp"
	"context"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/engine/challenge"
)

func post(ctx context.Context, c *command.Call) error {
	var (
		id  boardID
		top page
	)
	err := c.View(ctx, func() error {
		k, board, err := target(c, contestArg)
		if err != nil {
			return err
		}
		if k.Withdrawn {
			return view.Refuse("*%s* is withdrawn, so nothing of it is posted.", k.Title).Then("Bring it back", "admin withdraw "+string(k.ID)+" undo=yes")
		}
		id = boardID{Contest: k.ID, Board: board}
		top, err = k.topOf(board)
		return err
	})
	if err != nil {
		return err
	}
	return c.Update(ctx, func() error {
		k, channel := loadID(c.Scope, id.Contest), cmp.Or(c.Channel, c.Course.Channel)
		if text := c.Arg("when"); text != "" && !strings.EqualFold(text, "now") {
			return k.changePosting(c, id.Board, text, channel)
		}
		send.Letter(c.Scope, outbox.Letter{To: chat.Address{Channel: channel}, Message: k.boardPost(top)})
		m := view.Say("Posted in %s.", view.Link(channel, "the channel"))
		if !k.Ended {
			m.Button("Keep one live", "admin post "+k.ref(id.Board)+" live")
		}
		return c.Reply(m)
	})
}

func (k *contest) changePosting(c *command.Call, board challenge.ID, text string, channel chat.ChannelID) error {
	plan, err := parsePlan(text)
	if err != nil {
		return view.Refuse("%s Or say `live`, `off`, or nothing to post it now.", err).At("when")
	}
	if board == k.mainBoard() {
		board = standings.All
	}
	if plan == "" {
		return k.stopPosting(c, board)
	}
	if k.Ended {
		return view.Refuse("The standings of *%s* are final, so there is nothing to keep up with.", k.Title).Then("Post them now", "admin post "+k.ref(board))
	}
	p := k.order(board, plan, channel)
	k.planPosts()
	where := view.Link(channel, "the channel")
	m := view.Say("One message in %s will keep the board of `%s` current. Pin it if you like.", where, k.ref(board))
	if plan != livePlan {
		m = view.Say("The board of `%s` will be posted in %s on the schedule `%s`, next %s.", k.ref(board), where, plan, c.Date(k.nextPost(p)))
	}
	return c.Reply(m.Button("Stop", "admin post "+k.ref(board)+" off"))
}

// stopPosting ends a board's posting, or for a whole contest all of them.
func (k *contest) stopPosting(c *command.Call, board challenge.ID) error {
	m := view.Say("The board of `%s` was neither live nor on a schedule.", k.ref(board))
	for _, p := range postings.All(c.Tx, k.key()) {
		if board == standings.All || board == p.Board {
			k.order(p.Board, "", "")
			m = view.Say("The board of `%s` is no longer live or on a schedule.", k.ref(board))
		}
	}
	return c.Reply(m.Button("Post it now", "admin post "+k.ref(board)))
}
