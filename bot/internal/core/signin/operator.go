package signin

import (
	"fmt"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/classroom"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
	"github.com/agon-chat/agon/store"
)

var operatorCame = store.NewTable[bool]("signin.operator")

// OperatorLink returns a link to the operator's account, which is good once, for a day.
// Unless always is set, it returns "" once such a link has been used.
func OperatorLink(s *course.Scope, always bool) string {
	if !always && operatorCame.Has(s.Tx, loginKey(Operator)) {
		return ""
	}
	return issueLink(s, onceLink, Grant{Login: Operator, Name: "Operator"}, Landing{}, operatorLife)
}

// CreateCourse has the operator start a course whose home is the site. It admits those on its roster.
func (own Session) CreateCourse(s *course.Scope, title, timezone string) (course.Course, error) {
	switch {
	case !own.IsOperator():
		return course.Course{}, refusal.Forbidden("Only the operator can start a course on the site.")
	case strings.TrimSpace(title) == "":
		return course.Course{}, refusal.Invalid("Give the course a title.").At("title")
	}
	s = s.In(NewCourse(s))
	s.UpsertMember(course.Web, chat.User{ID: Operator.User, Name: own.Name})
	pass, err := s.Admit(own.Caller(s), course.Need{Role: course.AsTeacher})
	if err != nil {
		return course.Course{}, err
	}
	by, err := pass.Staff("course create", "").Teacher()
	if err != nil {
		return course.Course{}, err
	}
	_, err = classroom.Configure(by, setting.Values{"title": title, "timezone": timezone, "members": string(course.ByRoster)})
	return s.Course, err
}

// NewCourse makes a draft course whose home is the site. Its channel only tells it from the others, and from a commons.
func NewCourse(s *course.Scope) course.Course {
	return course.Create(s.Tx, course.Web, course.SiteSpace, chat.ChannelID(fmt.Sprint("course-", s.Tx.Next("signin.course"))))
}
