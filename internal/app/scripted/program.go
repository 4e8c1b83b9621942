package scripted

import (
	"fmt"
	"strings"

	"github.com/agon-chat/agon/session"
)

// program answers with the example in the game's rules, and one more rule that
// never fires. That rule makes the programs for prompts of different lengths differ.
func program(req session.Request) string {
	_, rest, _ := strings.Cut(req.System, "```\n")
	example, _, _ := strings.Cut(rest, "```")
	text := fmt.Sprintf("%sif m3 = 255 and m3 = %d: wait\n", example, len(req.Messages[0].Text)%255)
	return fmt.Sprintf(`{"program":%s}`, asJSON(text))
}
