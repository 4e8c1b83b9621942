package challenge

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/internal/base/spell"
)

// An ID is a challenge's index.
type ID int

// generator is the version of the rules by which worlds are drawn.
const generator = 1

// Published lists the challenges that Platonik publishes too.
func Published() []ID {
	ids := make([]ID, 32)
	for i := range ids {
		ids[i] = ID(i + 1)
	}
	return ids
}

// ParseID reads an id as people type it: "7" or "challenge-0007".
func ParseID(text string) (ID, error) {
	digits := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "challenge-")
	n, err := strconv.ParseUint(digits, 10, 31)
	if err != nil {
		return 0, fmt.Errorf("%.40q is not a challenge. Give its number, as in 7 or challenge-0007.", text)
	}
	if err := ID(n).Validate(); err != nil {
		return 0, err
	}
	return ID(n), nil
}

// Validate reports whether there is such a challenge.
func (id ID) Validate() error {
	if id.family() != nil {
		return nil
	}
	var ranges []string
	for _, f := range families {
		ranges = append(ranges, fmt.Sprintf("%d-%d (%s)", f.first, f.last, f.name))
	}
	return fmt.Errorf("there is no challenge %d. Use %s.", id, spell.List(ranges, "or"))
}

func (id ID) family() *family {
	for i, f := range families {
		if f.first <= id && id <= f.last {
			return &families[i]
		}
	}
	return nil
}

// String returns the id as records spell it: "challenge-0007".
func (id ID) String() string { return fmt.Sprintf("challenge-%04d", int(id)) }

// Family returns the challenge's family, or "" if there is no such challenge.
func (id ID) Family() Family {
	if f := id.family(); f != nil {
		return f.name
	}
	return ""
}

// Band returns the challenge's difficulty, from 1 to 4, or 0 if there is no
// such challenge.
func (id ID) Band() int {
	if f := id.family(); f != nil {
		return f.band(int(id - f.first))
	}
	return 0
}
