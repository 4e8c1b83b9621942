package openai

import (
	"sync"

	"github.com/agon-chat/agon/adapters/internal/modelapi"
)

// leastOutput is several times what any answer needs without thinking.
const leastOutput = 1024

// An outputLimit chooses each request's limit on output tokens. OpenAI and Azure
// count the whole limit against the tokens allowed a minute, used or not, so it
// is kept to twice what recent answers have needed.
type outputLimit struct {
	fixed int // the operator's own limit, or 0

	mu     sync.Mutex
	needed int // tokens used by the longest recent answer; shrinks by 1% with each shorter answer
}

func (l *outputLimit) next() int {
	if l.fixed > 0 {
		return l.fixed
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return min(max(2*l.needed, leastOutput), modelapi.DefaultMaxOutput)
}

// learn records an answer's length. After an answer is cut off, the next request gets the highest
// limit.
func (l *outputLimit) learn(tokens int, cutOff bool) {
	if cutOff {
		tokens = modelapi.DefaultMaxOutput
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.needed = max(tokens, l.needed*99/100)
}
