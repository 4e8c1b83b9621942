package contest

import (
	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/season"
	"github.com/agon-chat/agon/internal/base/memo"
	"github.com/agon-chat/agon/store"
)

var salts = store.NewTable[season.Salt]("contest.salt")

// lastSeason is the highest number that a season's id has room for.
const lastSeason = 9999

// commit gives a secret contest its season and its salt.
func (k *contest) commit() error {
	salts.Put(k.s.Tx, k.key(), season.NewSalt())
	k.Season = int(k.s.Tx.Next("contest.season "+string(k.s.Key()))-1)%lastSeason + 1
	w, err := k.worlds()
	k.Commitment = w.manifest.Commitment
	return err
}

// worlds are what a contest's entries are scored on. They need no transaction.
type worlds struct {
	kind     WorldsKind
	manifest season.Manifest // with the salt only once the contest has ended
	salt     season.Salt
}

// worlds returns the worlds of a contest that has started.
func (k *contest) worlds() (w worlds, err error) {
	w.kind = k.Worlds
	if !k.Secret() {
		return w, nil
	}
	sharedCases := 0
	if k.Worlds == SharedWorlds {
		sharedCases = k.Cases
	}
	w.salt, _ = salts.Get(k.s.Tx, k.key())
	w.manifest, err = season.New(k.Season, w.salt, k.Challenges, k.Quota, sharedCases)
	if err == nil && k.Ended {
		w.manifest, err = w.manifest.Reveal(w.salt)
	}
	return w, err
}

// A Reveal lets anyone check a secret contest that has ended.
type Reveal struct {
	Salt     string // in hexadecimal
	Manifest []byte // the content of ManifestFile
}

// ManifestFile is the name of a season's manifest.
const ManifestFile = "manifest.json"

// reveal returns nil unless the contest is secret and has ended.
func (k *contest) reveal() (*Reveal, error) {
	if !k.Secret() || !k.Ended {
		return nil, nil
	}
	w, err := k.worlds()
	if err != nil {
		return nil, err
	}
	manifest, err := w.manifest.MarshalJSON()
	return &Reveal{w.manifest.Salt.Hex(), manifest}, err
}

// A setID names a set of worlds that many entries meet.
type setID struct {
	commitment string // empty for the published ones
	challenge  challenge.ID
}

// Deriving a set costs many times what scoring a program on it does. Par is
// small, and an overall board needs it for every challenge, so more of it is kept.
var (
	keptSets = memo.New[setID, *challenge.Cases](64)
	keptPars = memo.New[setID, challenge.Score](4096)
)

// cases returns the worlds of one entry.
func (w worlds) cases(id challenge.ID, entrant string, number int) (*challenge.Cases, error) {
	if w.kind == PersonalWorlds {
		return w.manifest.Cases(w.salt, id, entrant, number)
	}
	return keptSets.Get(setID{w.manifest.Commitment, id}, func() (*challenge.Cases, error) {
		if w.kind == PublicWorlds {
			return challenge.Eval(id)
		}
		return w.manifest.Cases(w.salt, id, "", 0)
	})
}

// par returns par's score on worlds that are not personal.
func (w worlds) par(id challenge.ID) (challenge.Score, error) {
	return keptPars.Get(setID{w.manifest.Commitment, id}, func() (challenge.Score, error) {
		cases, err := w.cases(id, "", 0)
		if err != nil {
			return challenge.Score{}, err
		}
		return cases.ScorePrograms(id.Par())
	})
}

// score returns a program's score on the worlds of an entry, and par's on the same.
func (w worlds) score(e standings.Entry, program challenge.Programs) (score, par challenge.Score, err error) {
	cases, err := w.cases(e.Challenge, e.Entrant, e.Number)
	if err != nil {
		return score, par, err
	}
	if score, err = cases.ScorePrograms(program); err != nil {
		return score, par, err
	}
	if w.kind == PersonalWorlds {
		par, err = cases.ScorePrograms(e.Challenge.Par())
	} else {
		par, err = w.par(e.Challenge)
	}
	return score, par, err
}

// par returns par's sheet for a board. It is empty where entrants have no
// worlds in common. It may derive worlds, so keep it out of a transaction that writes.
func (k *contest) par(board challenge.ID) (standings.Sheet, error) {
	if k.Worlds == PersonalWorlds || !k.Started {
		return nil, nil
	}
	w, err := k.worlds()
	if err != nil {
		return nil, err
	}
	var sheet standings.Sheet
	for _, id := range k.ChallengesOn(board) {
		score, err := w.par(id)
		if err != nil {
			return nil, err
		}
		sheet = append(sheet, standings.Entry{Challenge: id, Score: score})
	}
	return sheet, nil
}
