package account

import "github.com/agon-chat/agon/bot/internal/core/course"

// SetLanguage stores the caller's choice of language, for all their logins unless they are held to one course. An empty choice follows the course again.
func SetLanguage(s *course.Scope, c course.Caller, typed string) (err error) {
	var tag string
	if typed != "" {
		if tag, err = course.ParseLanguage(typed); err != nil {
			return err
		}
	}
	logins := []course.Login{c.Login()}
	if !c.Confined() {
		logins = course.Account(s.Tx, c.Login())
	}
	course.SaveLanguage(s.Tx, tag, logins...)
	return nil
}
