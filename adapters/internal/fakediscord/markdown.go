package fakediscord

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	mention = regexp.MustCompile(`<@[!&]?(\d+)>|@everyone|@here`)

	// syntax matches one piece of Discord's Markdown; the first alternative wins.
	syntax = regexp.MustCompile(strings.Join([]string{
		`\\(?P<escaped>[^0-9A-Za-z\s])`,
		"```(?:\\w*\n)?(?P<code>(?s:.+?))\n?```",
		"`` ?(?P<code>(?s:.+?)) ?``",
		"`(?P<code>[^`]+)`",
		`<(?P<link>https?://[^\s>]+)>`,
		`<t:(?P<time>-?\d+):F>`,
		`<#(?P<channel>\d+)>`,
		`\[(?P<masked>[^\]]+)\]\(<?https?://[^)]+\)`,
		`(?P<preview>https?://\S+)`,
		`(?m:^ *(?:#{1,3}|-#|>>>|>)(?: |$))`,
		`\*+|__|~~|\|\|`,
	}, "|"))
)

// scan rewrites each piece of syntax in text, given its kind and what it holds.
// A bare mark, such as that of bold or of a heading, has neither.
func scan(text string, rewrite func(kind, inside string) string) string {
	var out strings.Builder
	done := 0
	for _, at := range syntax.FindAllStringSubmatchIndex(text, -1) {
		var kind, inside string
		for group, name := range syntax.SubexpNames() {
			if name != "" && at[2*group] >= 0 {
				kind, inside = name, text[at[2*group]:at[2*group+1]]
			}
		}
		out.WriteString(text[done:at[0]] + rewrite(kind, inside))
		done = at[1]
	}
	return out.String() + text[done:]
}

// display returns Markdown as a reader in UTC sees it.
func (s *Server) display(text string) string {
	return strings.ReplaceAll(scan(text, func(kind, inside string) string {
		if seconds, err := strconv.ParseInt(inside, 10, 64); kind == "time" && err == nil {
			return time.Unix(seconds, 0).UTC().Format("Monday, 2 January 2006 15:04")
		}
		if kind == "channel" {
			if c := s.channels[inside]; c != nil {
				return "#" + c.name
			}
			return "#unknown"
		}
		return inside
	}), "\u200b", "")
}

// harmIn names what Markdown could do beyond showing text, if anything.
func harmIn(text string) (harm string) {
	if strings.Contains(text, "@") && mention.MatchString(text) {
		return "a mention"
	}
	if strings.Contains(text, "://") {
		scan(text, func(kind, _ string) string {
			switch kind {
			case "masked":
				harm = "a link under another label"
			case "preview":
				harm = "a link whose preview could pass for the bot's own embed"
			}
			return ""
		})
	}
	return harm
}
