package notation

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agon-chat/agon/internal/base/spell"
)

// The words of the language. All lists but the first are in the order of habitat's constants. "m0 = 1"
// stands for the memory condition in advice; no token can equal it.
var (
	openers    = []string{"if", "else", "elif"}
	conditions = []string{"carrying", "at_source", "at_depot", "at_beacon", "at_receiver", "blocked", "has_message", "message_bit", "m0 = 1", "heading"}
	actions    = []string{"wait", "move", "turn", "pickup", "drop", "write", "take_message", "send", "route"}
	directions = []string{"forward", "right", "back", "left"}
	headings   = []string{"north", "east", "south", "west"}
)

// synonyms maps words that people often try to the language's own words.
var synonyms = map[string]string{
	"straight": "forward", "ahead": "forward", "front": "forward", "forwards": "forward",
	"backward": "back", "backwards": "back", "behind": "back", "around": "back",
	"go": "move", "step": "move", "walk": "move", "rotate": "turn", "stay": "wait", "stop": "wait",
	"grab": "pickup", "take": "pickup", "deliver": "drop",
	"set": "write", "remember": "write", "write_memory": "write",
	"wall": "blocked", "facing": "heading", "holding": "carrying", "memory": "m0 = 1",
}

const noNegation = "A rule can only test for one value. Put a rule for that value first, and the rules below it get all the others."

var errNoRules = errors.New(`The program has no rules. A rule looks like "if not blocked forward: move forward".`)

func didYouMean(word string) string { return fmt.Sprintf("Did you mean %q?", word) }

// adviceOnWord says what to write in place of a token that is not among the known words.
func (p *parser) adviceOnWord(known []string) string {
	choices := "Use " + spell.List(known, "or") + "."
	if meant := synonyms[p.token]; slices.Contains(known, meant) {
		return didYouMean(meant)
	}
	switch {
	case slices.Equal(known, directions) && slices.Contains(headings, p.token):
		return fmt.Sprintf(`Directions count from the way the courier faces. %s To go by the compass, test "heading %s" first.`, choices, p.token)
	case slices.Equal(known, conditions) && p.token == "!":
		return didYouMean("not")
	case slices.Equal(known, conditions) && p.token == "(":
		return "Leave out the brackets."
	case slices.Equal(known, actions) && isSlot(p.token):
		return fmt.Sprintf(`To set a slot, begin with "write %s".`, p.token)
	case slices.Equal(known, actions) && slices.Contains(directions, p.token):
		return didYouMean("move " + p.token)
	case p.atRuleEnd():
		return choices
	}
	return spell.Hint(p.token, known)
}

func (p *parser) adviceOnOpener() string {
	switch {
	case slices.Contains(actions, synonyms[p.token]):
		return didYouMean(synonyms[p.token])
	case p.token == "{" || strings.Contains(p.text, `"rules"`):
		return "If the program is JSON, remove all that comes before its first brace."
	case p.token == "\x1b":
		return "This is a terminal's colour code. Copy the program again as plain text."
	case p.token == "/" || p.token == "-":
		return `A comment starts with "#", and a rule has no bullet.`
	case strings.Trim(p.token, "0123456789") == "":
		return "Leave out the numbers of the rules."
	case p.token == "`":
		return "Send the program alone, with nothing before or after its code block."
	}
	if word, ok := spell.Nearest(p.token, slices.Concat(openers[:2], actions)); ok {
		return didYouMean(word)
	}
	return `A rule looks like "if carrying: drop".`
}

func (p *parser) adviceAfterCondition() string {
	switch {
	case p.token == "or" || p.token == "|":
		return `There is no "or": write two rules with the same action.`
	case p.token == "," || p.token == "&" || p.token == "not" || isSlot(p.token) || slices.Contains(conditions, p.token):
		return `Join conditions with "and".`
	case p.token == "=":
		return `This condition takes no value: write it alone, or after "not".`
	}
	return `A rule looks like "if carrying: drop" or "else: wait".`
}

func (p *parser) adviceAfterAction() string {
	if word, ok := spell.Nearest(p.token, []string{"remember"}); ok && p.token != word {
		return didYouMean(word)
	}
	return `A rule has one action, and may then set one slot, as in "move left, remember m0 = 1".`
}
