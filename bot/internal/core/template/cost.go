package template

import (
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/session"
)

// A Cost is a rough count of the tokens that a version takes, and the size of the class that would play it.
type Cost struct {
	session.Estimate
	Students int
}

// Cost estimates the version's tokens.
func (v Version) Cost(s *course.Scope) Cost { return Cost{v.Exercise(s).Estimate(), len(s.Class())} }

// checkFits refuses a version whose readings leave a dialogue no room in the model's context, if its size is known.
func (v Version) checkFits(s *course.Scope) error {
	if s.ModelContext() == 0 || len(v.Readings) == 0 {
		return nil
	}
	if needed := v.Exercise(s).Estimate().Context; needed > s.ModelContext() {
		return refusal.Limit("With its readings, `%s` needs a context of about %s tokens, and the model's has %s. "+
			"Remove a reading, take fewer pages, or ask whoever runs the bot for a larger context.",
			v.Template, phrase.Number(needed), phrase.Number(s.ModelContext())).At("readings")
	}
	return nil
}
