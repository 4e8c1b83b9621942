package season

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/internal/jsondoc"
)

// Limits of a season.
const (
	MaxChallenges   = 256
	MaxEntries      = 256
	MaxManifestFile = 64 << 10 // bytes
)

const (
	manifestSchema = "platonik-challenge-season-v1"
	// personalCases is how many worlds an entry has when they are not shared.
	personalCases = 4
)

// A Manifest is the public description of a season.
type Manifest struct {
	ID         string         `json:"id"` // "season-0001"
	Commitment string         `json:"commitment"`
	Challenges []challenge.ID `json:"challenges"`  // in rising order
	MaxEntries int            `json:"max_entries"` // for each entrant and challenge
	Status     Status         `json:"status"`
	Salt       *Salt          `json:"salt,omitempty"` // set if and only if Status is Revealed
	// SharedCases is the number of worlds that every entry meets, or zero if
	// each has four of its own.
	SharedCases int `json:"shared_cases,omitempty"`
}

// Status says how far a season has got.
type Status string

// The statuses, in the order that they come.
const (
	Open     Status = "open"
	Closed   Status = "closed"
	Revealed Status = "revealed"
)

// New returns the manifest of an open season with the given number, which
// commits to the salt and does not hold it.
func New(number int, salt Salt, challenges []challenge.ID, maxEntries, sharedCases int) (Manifest, error) {
	id := fmt.Sprintf("season-%04d", number)
	m := Manifest{
		ID: id, Commitment: salt.commitment(id), Challenges: slices.Sorted(slices.Values(challenges)),
		MaxEntries: maxEntries, Status: Open, SharedCases: sharedCases,
	}
	return m, m.validate()
}

// Reveal returns m with its salt published.
func (m Manifest) Reveal(salt Salt) (Manifest, error) {
	m.Status, m.Salt = Revealed, &salt
	if err := m.validate(); err != nil {
		return Manifest{}, err
	}
	return m, nil
}

var errWrongSalt = errors.New("this is not the salt that the season committed to")

// Cases returns the worlds of an entrant's entry, numbered from 1. If they are
// shared, entrant and entry make no difference, and the set is worth keeping.
func (m Manifest) Cases(salt Salt, id challenge.ID, entrant string, entry int) (*challenge.Cases, error) {
	if salt.commitment(m.ID) != m.Commitment {
		return nil, errWrongSalt
	}
	if err := m.has(id); err != nil {
		return nil, err
	}
	if m.SharedCases > 0 {
		entrant, entry = "", 0
	}
	return challenge.Derive(id, salt.root(entrant, id, entry), m.caseCount())
}

func (m Manifest) caseCount() int {
	if m.SharedCases > 0 {
		return m.SharedCases
	}
	return personalCases
}

func (m Manifest) has(id challenge.ID) error {
	if !slices.Contains(m.Challenges, id) {
		return fmt.Errorf("%v is not part of %s", id, m.ID)
	}
	return nil
}

var (
	idPattern   = regexp.MustCompile(`^season-[0-9]{4}$`)
	hashPattern = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)
)

func (m Manifest) validate() error {
	switch {
	case !idPattern.MatchString(m.ID):
		return jsondoc.Errorf("id", `a season's id is "season-" and four digits, not %.40q`, m.ID)
	case !hashPattern.MatchString(m.Commitment):
		return jsondoc.Errorf("commitment", `a commitment is "sha256:" and 64 lower-case hex digits`)
	case len(m.Challenges) < 1 || len(m.Challenges) > MaxChallenges:
		return jsondoc.Errorf("challenges", "a season has from 1 to %d challenges, not %d", MaxChallenges, len(m.Challenges))
	case m.MaxEntries < 1 || m.MaxEntries > MaxEntries:
		return jsondoc.Errorf("max_entries", "a season allows from 1 to %d entries, not %d", MaxEntries, m.MaxEntries)
	case m.SharedCases < 0 || m.SharedCases > challenge.MaxCases:
		return errSharedCases(m.SharedCases)
	case (m.Status == Revealed) != (m.Salt != nil):
		return jsondoc.Errorf("status", `a manifest has a salt when its status is "revealed", and only then`)
	case m.Salt != nil && m.Salt.commitment(m.ID) != m.Commitment:
		return jsondoc.Errorf("salt", "%v", errWrongSalt)
	}
	for i, id := range m.Challenges {
		path := fmt.Sprintf("challenges[%d]", i)
		if err := id.Validate(); err != nil {
			return jsondoc.Errorf(path, "%v", err)
		}
		if i > 0 && id <= m.Challenges[i-1] {
			return jsondoc.Errorf(path, "challenges are listed once each, in rising order")
		}
	}
	return nil
}

func errSharedCases(n int) error {
	return jsondoc.Errorf("shared_cases", "a season shares from 1 to %d cases, not %d", challenge.MaxCases, n)
}

// MarshalJSON returns the canonical JSON of m.
func (m Manifest) MarshalJSON() ([]byte, error) {
	type fields Manifest
	return json.Marshal(struct {
		Schema    string `json:"schema"`
		ID        string `json:"id"` // repeated here so that it is written before the versions
		Version   int    `json:"version"`
		Generator int    `json:"generator"`
		fields
	}{manifestSchema, m.ID, 1, 1, fields(m)})
}

// ParseManifest reads and validates a manifest, and checks its salt, if it has
// one, against its commitment.
func ParseManifest(data []byte) (Manifest, error) {
	return jsondoc.Read(data, jsondoc.Limit{What: "a manifest", Bytes: MaxManifestFile}, readManifest)
}

func readManifest(v jsondoc.Value) Manifest {
	v.Schema(manifestSchema)
	f := v.Object("schema", "id", "version", "generator", "commitment", "challenges", "max_entries",
		"status", "salt?", "shared_cases?")
	f["version"].Exactly(1)
	f["generator"].Exactly(1)
	f["status"].OneOf(string(Open), string(Closed), string(Revealed))
	m := Manifest{
		ID:         f["id"].Text(),
		Commitment: f["commitment"].Text(),
		Challenges: jsondoc.List(f["challenges"], MaxChallenges, func(v jsondoc.Value) challenge.ID { return challenge.ID(v.Int()) }),
		MaxEntries: f["max_entries"].Int(),
		Status:     Status(f["status"].Text()),
	}
	if !f["salt"].Absent() {
		m.Salt = new(Salt)
		f["salt"].Check(m.Salt.UnmarshalText([]byte(f["salt"].Text())))
	}
	if !f["shared_cases"].Absent() {
		m.SharedCases = f["shared_cases"].Int()
		if m.SharedCases == 0 {
			v.Check(errSharedCases(0))
		}
	}
	v.Check(m.validate())
	return m
}
