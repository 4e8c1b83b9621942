package command

import (
	"context"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
)

// A Feature is the chat's side of one part of the core. Any field may be empty.
type Feature struct {
	Commands []*Command
	// Notices word what the core has to say unasked.
	Notices []course.Listener
	// Deliveries hear what became of letters.
	Deliveries []outbox.Listener
	Jobs       []job.Handler
	// Exports are the Works of "export WORD", for words that are no ids.
	Exports map[string]func(context.Context, *Call) error
	// Advise adds chat's next steps to the refusals that it knows, whichever
	// command they come from. It returns every other error as it is.
	Advise func(error) error
	// Hear is offered each private message; see [Router].
	Hear func(*Call, chat.Text) (taken bool, err error)
}
