package signin

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/feature"
	"github.com/agon-chat/agon/store"
)

// A secret is a link or a session. Its token is not stored, only the token's hash, which is its ID.
type secret struct {
	ID   string `json:"id"`
	Kind kind   `json:"kind"`
	Grant
	Made    time.Time `json:"made"`
	Expires time.Time `json:"expires"`

	Used    bool    `json:"used,omitempty"`   // of a link that is good once
	Landing Landing `json:"landing,omitzero"` // of a link
	Device  string  `json:"device,omitempty"` // of a session
}

type kind string

const (
	onceLink kind = "once"
	termLink kind = "term"
	session  kind = "session"
)

var (
	secrets = store.NewTable[secret]("signin.secret")
	byLogin = store.NewTable[string]("signin.secret.login") // each holds an ID
)

func idOf(token string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(token))) }

func loginKey(l course.Login) store.Key { return store.K(string(l.Platform), string(l.User)) }

// issue stores a secret, and returns its token of 130 random bits.
func issue(s *course.Scope, made secret, life time.Duration) (token string) {
	token = rand.Text()
	made.ID, made.Made, made.Expires = idOf(token), s.Now, s.Now.Add(life)
	if !made.Until.IsZero() && made.Until.Before(made.Expires) {
		made.Expires = made.Until
	}
	made.save(s.Tx)
	byLogin.Put(s.Tx, loginKey(made.Login).Str(made.ID), made.ID)
	return token
}

func find(tx *store.Tx, token string) (secret, bool) { return secrets.Get(tx, store.K(idOf(token))) }

func (c secret) save(tx *store.Tx) { secrets.Put(tx, store.K(c.ID), c) }

func (c secret) delete(tx *store.Tx) {
	secrets.Delete(tx, store.K(c.ID))
	byLogin.Delete(tx, loginKey(c.Login).Str(c.ID))
}

func secretsOf(tx *store.Tx, l course.Login) (all []secret) {
	for _, id := range byLogin.All(tx, loginKey(l)) {
		c, _ := secrets.Get(tx, store.K(id))
		all = append(all, c)
	}
	return all
}

// keptExpired is how long an expired link is remembered, so as to say why it no longer works.
const keptExpired = 7 * 24 * time.Hour

// Expired finds the links and sessions that are past their use, and returns the function that deletes them.
func Expired(tx *store.Tx, now time.Time) func(*store.Tx) {
	var old []secret
	for _, c := range secrets.Scan(tx, store.K()) {
		if now.Sub(c.Expires) > keptExpired {
			old = append(old, c)
		}
	}
	return func(tx *store.Tx) {
		for _, c := range old {
			c.delete(tx)
		}
	}
}

// Feature returns the handling of what is stored about people.
func Feature() feature.Feature { return feature.Feature{Name: "sign-ins", Data: data, Erase: erase} }

// heldFor returns a member's secrets that are for this course alone or, if they have no other course, all of them.
func heldFor(s *course.Scope, id course.MemberID) (held []secret) {
	logins := course.Account(s.Tx, s.Course.LoginOf(id))
	elsewhere := slices.ContainsFunc(course.ForUser(s.Tx, logins[0]), func(c course.Course) bool { return c.ID != s.Course.ID })
	if row := s.Person(id).Student; row != "" && !slices.Contains(logins, s.Course.RowLogin(row)) {
		logins = append(logins, s.Course.RowLogin(row))
	}
	row, _ := s.Student(s.Person(id).Student)
	if l := (course.Login{Platform: course.LMS, User: chat.UserID(row.LMSUser)}); !slices.Contains(logins, l) {
		logins = append(logins, l)
	}
	for _, l := range logins {
		for _, c := range secretsOf(s.Tx, l) {
			if c.Course == s.Course.ID || c.Course == 0 && !elsewhere && !c.IsOperator() {
				held = append(held, c)
			}
		}
	}
	return held
}

func data(s *course.Scope, id course.MemberID) (json.RawMessage, error) {
	type signIn struct {
		Kind    kind      `json:"kind"`
		Made    time.Time `json:"made"`
		Expires time.Time `json:"expires"`
		Device  string    `json:"device,omitempty"`
	}
	all := []signIn{}
	for _, c := range heldFor(s, id) {
		all = append(all, signIn{c.Kind, c.Made, c.Expires, c.Device})
	}
	return json.Marshal(all)
}

func erase(s *course.Scope, id course.MemberID) error {
	for _, c := range heldFor(s, id) {
		c.delete(s.Tx)
		if course.OnlyOnSite(c.Login.Platform) {
			course.SaveLanguage(s.Tx, "", c.Login)
		}
	}
	return nil
}
