package slack

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
)

var (
	escaper   = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	unescaper = strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">")
	markup    = regexp.MustCompile(`<[^<>]+>`)
)

// unwrap turns Slack's markup back into what a person typed, and returns whom they mentioned. Markup
// is replaced before entities, so that a typed "<" is never taken for markup.
func unwrap(text string) (typed string, mentioned []chat.User) {
	return unescaper.Replace(markup.ReplaceAllStringFunc(text, func(m string) string {
		target, label, _ := strings.Cut(m[1:len(m)-1], "|")
		switch m[1] {
		case '@':
			id := chat.UserID(target[1:])
			if !slices.ContainsFunc(mentioned, func(u chat.User) bool { return u.ID == id }) {
				mentioned = append(mentioned, chat.User{ID: id, Name: unescaper.Replace(label)})
			}
			return target
		case '#':
			return "#" + cmp.Or(label, target[1:])
		case '!':
			if strings.Contains(target, "^") { // a group or a date
				return label
			}
			return "@" + target[1:]
		}
		return linkText(target, label)
	})), mentioned
}

// linkText undoes Slack's own linking, and spells out a link that the person labelled.
func linkText(target, label string) string {
	if label == "" {
		return strings.TrimPrefix(target, "mailto:")
	}
	if strings.HasPrefix(target, "tel:") || slices.Contains([]string{"", "http://", "https://", "mailto:"}, strings.TrimSuffix(target, label)) {
		return label
	}
	return label + " (" + target + ")"
}
