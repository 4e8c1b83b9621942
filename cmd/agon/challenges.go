package main

import "github.com/agon-chat/agon/engine/challenge"

type challengesCmd struct{}

func (challengesCmd) Run(t *terminal) error {
	var ids []string
	for _, id := range challenge.Published() {
		ids = append(ids, id.String())
	}
	return t.printRecord(map[string][]string{"challenges": ids})
}
