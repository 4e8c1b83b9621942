package bot

import "github.com/agon-chat/agon/session"

// smallestContext returns the least size, in tokens, among the models that know their context's, or 0 if none does.
func smallestContext(models ...session.Model) (least int64) {
	for _, model := range models {
		if m, ok := model.(interface{ ContextSize() int64 }); ok && (least == 0 || m.ContextSize() < least) {
			least = m.ContextSize()
		}
	}
	return least
}
