package ollama

import (
	"context"
	"errors"
	"fmt"

	"github.com/agon-chat/agon/session"
)

// oldestMinor is the first series, 0.13, in which every release obeys
// "truncate": false.
const oldestMinor = 13

// checkVersion refuses a server so old that it truncates prompts even when told not to. A server that
// does not give its version, as behind some proxies, is accepted.
func (m *client) checkVersion(ctx context.Context) error {
	if m.newEnough.Load() {
		return nil
	}
	endpoint := m.endpoint
	endpoint.URL = endpoint.URL.JoinPath("..", "version")
	var r struct {
		Version string `json:"version"`
	}
	if err := endpoint.Get(ctx, &r); err != nil {
		var failed *session.ModelError
		if errors.As(err, &failed) && failed.Failure == session.FailSetup {
			return nil
		}
		return err
	}
	// A build from source calls itself 0.0.0.
	var minor int
	if _, err := fmt.Sscanf(r.Version, "0.%d.", &minor); err == nil && minor > 0 && minor < oldestMinor {
		return m.endpoint.Fail(session.FailSetup,
			"runs on Ollama 0.%d, which may drop the start of a long conversation without a word. Update Ollama to 0.%d or later.", minor, oldestMinor)
	}
	m.newEnough.Store(true)
	return nil
}
