package discord

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agon-chat/agon/bot/chat"
)

// publicRule is what the bot does about strangers who add it to their servers.
const publicRule = "courses start only in the first server to start one, in servers that have one already, and in those listed in AGON_DISCORD_SERVERS"

func parseServers(list string) []chat.SpaceID {
	var servers []chat.SpaceID
	for id := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) }) {
		servers = append(servers, chat.SpaceID(id))
	}
	return servers
}

func (a *Adapter) checkServerIDs() error {
	for _, id := range a.servers {
		if idNumber(id) == 0 {
			return &setupError{
				fmt.Sprintf("AGON_DISCORD_SERVERS holds %q, which is not a server's id", id),
				`List the ids, separated by commas. "agon doctor" shows each server's id.`,
			}
		}
	}
	return nil
}

// Admits reports whether a server is listed, or the application is private, so
// that only its owner can have added the bot there.
func (a *Adapter) Admits(server chat.SpaceID) (ok bool, advice string) {
	if r := a.running.Load(); r != nil && !r.public || slices.Contains(a.servers, server) {
		return true, ""
	}
	return false, fmt.Sprintf("This bot already serves another server. Whoever runs it can allow this one by adding %s to AGON_DISCORD_SERVERS and restarting it.", server)
}

func (app application) publicFinding() chat.Finding {
	f := chat.Finding{Subject: "Discord Public Bot setting", Detail: "is off, so only the application's owner can add the bot to a server, and courses can start in any"}
	if app.Public {
		f.Detail = "is on, so anyone can add the bot to a server; " + publicRule
	}
	return f
}
