package lms

import (
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/signin"
	"github.com/agon-chat/agon/bot/internal/machinery/lti"
	"github.com/agon-chat/agon/store"
)

var toolKeys = store.NewTable[lti.Keys]("lms.key")

// Keys returns the tool's keys. There are none before its first use.
func Keys(tx *store.Tx) lti.Keys {
	keys, _ := toolKeys.Get(tx, store.K())
	return keys
}

// EnsureKey makes the tool's first key, unless it has one.
func EnsureKey(s *course.Scope) error {
	if len(Keys(s.Tx)) > 0 {
		return nil
	}
	return addKey(s)
}

func addKey(s *course.Scope) error {
	key, err := lti.NewKey(s.Now)
	if err == nil {
		toolKeys.Put(s.Tx, store.K(), append(Keys(s.Tx).Current(s.Now), key))
	}
	return err
}

// RotateKey adds a key, which takes over from the present one after [lti.Overlap].
func RotateKey(s *course.Scope, by signin.Grant) error {
	if !by.IsOperator() {
		return course.NoSuchPage()
	}
	return addKey(s)
}
