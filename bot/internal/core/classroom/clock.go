package classroom

import (
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/clock"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// A ClockNotice tells staff that the machine's clock is being ignored. See package clock.
type ClockNotice struct{ Machine time.Time }

// ConfirmClock has the bot trust the machine's clock again, in every course.
func ConfirmClock(by course.Teacher, c *clock.Clock) error {
	if !by.User.Admin {
		return refusal.Forbidden("The clock is every course's, so only an administrator can confirm it.")
	}
	clock.Note(by.Tx, c.Machine())
	return nil
}
