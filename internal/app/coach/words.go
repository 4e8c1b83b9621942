package coach

import (
	"fmt"
	"strconv"

	"github.com/agon-chat/agon/internal/base/spell"
)

// ruleList writes rule numbers, counted from 1: "rule 3", "rules 3 and 5".
func ruleList(numbers []int) string {
	words := make([]string, len(numbers))
	for i, n := range numbers {
		words[i] = strconv.Itoa(n)
	}
	if len(words) == 1 {
		return "rule " + words[0]
	}
	return "rules " + spell.List(words, "and")
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Number(n) + " " + noun + "s"
}

// Number writes a count with commas between its thousands.
func Number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Number(n/1000), n%1000)
}
