package grade

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// mostAppeals is how often staff can be called to one attempt. Each appeal can be added to once while it is open.
const mostAppeals = 2

// ErrNothingToAppeal is the cause of a refusal of someone who has finished no attempt.
const ErrNothingToAppeal refusal.Cause = "nothing to appeal"

// Appealable returns the caller's attempt of that number or, with 0, their main one, if it can be appealed.
func Appealable(by course.Participant, id course.ActivityID, number int) (report.Ref, error) {
	as, err := record.Named(by.Scope, by.FindActivity, id)
	if err != nil {
		return report.Ref{}, err
	}
	// Which attempt is meant must not depend on a grade that is held back.
	mine := as.ShownTo(by.Scope, by.ID).Begun()
	at, ok := mine.Main()
	if number > 0 && number <= len(mine) {
		at = mine[number-1]
	}
	if !ok || !at.Played() {
		return report.Ref{}, refusal.Conflict("You have no finished attempt at *%s*, so there is nothing to appeal yet.", as.Title).Because(ErrNothingToAppeal)
	}
	made := slices.DeleteFunc(slices.Clone(at.Appeals), func(a record.Appeal) bool { return a.Added })
	switch latest, open := at.Appeal(); {
	case open && latest.Added:
		return report.Ref{}, refusal.Limit("You have written twice about this attempt, and your appeal is still with the staff. Wait for their answer.")
	case !open && len(made) >= mostAppeals:
		return report.Ref{}, refusal.Limit("One attempt can be appealed twice. Please write to the staff yourself.")
	}
	return at.Ref, nil
}

// An AppealNotice tells staff of a new appeal.
type AppealNotice struct {
	Attempt              report.Ref
	Student, Title, Text string
}

// Appeal asks staff to look at an attempt again. It reports whether the text was added to an appeal that is still open.
func Appeal(by course.Participant, id course.ActivityID, number int, text string) (added bool, err error) {
	ref, err := Appealable(by, id, number)
	if err != nil {
		return false, err
	}
	if err := checkWords("text", text); err != nil {
		return false, err
	}
	at, _ := record.Get(by.Scope, ref)
	_, added = at.Appeal()
	at.Appeals = append(at.Appeals, record.Appeal{Text: text, At: by.At, Added: added})
	at.Save(by.Scope)
	if !added {
		by.Notify(AppealNotice{ref, by.Person(at.User).Name, record.Find(by.Scope, id).Title, text})
	}
	return added, nil
}

// longestWords is the most characters in an appeal or a reason, which is what a form's field holds.
const longestWords = chat.MaxFieldLength

func checkWords(field, text string) error {
	switch n := utf8.RuneCountInString(text); {
	case !strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number, unicode.So) }):
		return refusal.Invalid("The %s is missing.", field).At(field)
	case n > longestWords:
		return refusal.Limit("The %s may have %s characters, and this has %s.", field, phrase.Number(longestWords), phrase.Number(n)).At(field)
	}
	return nil
}

// settleAndAnnounce settles any appeal of an attempt, saves it, and announces the score that staff have decided on.
func settleAndAnnounce(s *course.Scope, as record.Assignment, at *record.Attempt, why Occasion) (told bool) {
	for i, a := range at.Appeals {
		if a.Settled.IsZero() {
			at.Appeals[i].Settled = s.Now
			why = AppealAnswered
		}
	}
	told = Announce(s, as, at, why, false)
	if !told && why == AppealAnswered {
		s.Notify(GradeNotice{Result: report.ResultOf(s, as, at), Occasion: why})
	}
	return told
}
