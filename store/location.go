package store

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/agon-chat/agon/store/internal/bolt"
	"github.com/agon-chat/agon/store/internal/kv"
	"github.com/agon-chat/agon/store/internal/postgres"
)

// ErrInUse means that another process has the data file open.
var ErrInUse = bolt.ErrLocked

func openBackend(ctx context.Context, location string, changed func()) (kv.Backend, error) {
	if postgres.IsURL(location) {
		return postgres.Open(ctx, location, changed)
	}
	if err := checkPath(location); err != nil {
		return nil, err
	}
	return bolt.Open(location)
}

// openSource opens a store that must exist, and that is neither migrated nor
// changed in any other way.
func openSource(ctx context.Context, location string) (kv.Backend, error) {
	if postgres.IsURL(location) {
		return postgres.OpenReadOnly(ctx, location)
	}
	if err := checkPath(location); err != nil {
		return nil, err
	}
	return bolt.OpenReadOnly(location)
}

// checkPath keeps a mistyped database address, with its password, from
// becoming the name of a file or part of a message.
func checkPath(path string) error {
	lower := strings.ToLower(path)
	if strings.TrimSpace(path) == "" || strings.Contains(path, "://") || strings.Contains(lower, "password=") ||
		strings.HasPrefix(lower, "postgres:") || strings.HasPrefix(lower, "postgresql:") {
		return errors.New("data is kept in a file, such as agon.db, or at a URL that starts with postgres://, and this is neither")
	}
	return nil
}

func sameLocation(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return a == b || errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
