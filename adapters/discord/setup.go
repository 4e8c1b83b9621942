package discord

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/bwmarrin/discordgo"
)

const portal = "https://discord.com/developers/applications"

// needed lists the permissions in use, by their names in Discord's settings.
var needed = []struct {
	bit  permissions
	name string
}{
	{discordgo.PermissionViewChannel, "View Channel"},
	{discordgo.PermissionSendMessages, "Send Messages"},
	{discordgo.PermissionSendMessagesInThreads, "Send Messages in Threads"},
	{discordgo.PermissionCreatePrivateThreads, "Create Private Threads"},
	{discordgo.PermissionManageThreads, "Manage Threads"},
	{discordgo.PermissionEmbedLinks, "Embed Links"},
	{discordgo.PermissionAttachFiles, "Attach Files"},
	{discordgo.PermissionReadMessageHistory, "Read Message History"},
}

// lacking names the needed permissions that are not among those held.
func lacking(held permissions) string {
	var names []string
	for _, p := range needed {
		if held&(p.bit|discordgo.PermissionAdministrator) == 0 {
			names = append(names, p.name)
		}
	}
	return strings.Join(names, ", ")
}

func invitation(applicationID string) string {
	var all permissions
	for _, p := range needed {
		all |= p.bit
	}
	return fmt.Sprintf("https://discord.com/oauth2/authorize?client_id=%s&scope=bot+applications.commands&permissions=%d", applicationID, all)
}

// Setup returns the steps from nothing to a working bot, with the link that
// invites it to a server. The link is for the token's application if there is
// a token, else for applicationID, else it has a gap to fill. It makes no request.
func (a *Adapter) Setup(applicationID string) string {
	id := cmp.Or(idInToken(a.token), strings.TrimSpace(applicationID))
	fill := ""
	if id == "" {
		id = "APPLICATION_ID"
		fill = "\n   Replace APPLICATION_ID with the one under General Information, or run this\n   command again once the token is set.\n"
	}
	return fmt.Sprintf(`1. Open %s and choose New Application.

2. Under Bot > Privileged Gateway Intents, switch on Message Content Intent and save.

3. On the same page choose Reset Token, and put the token in a file named .env:

   DISCORD_TOKEN=...

4. Open this link to invite the bot to your server:

   %s
%s
5. Run "agon doctor" to check it all, then "agon serve", and type /%s list in a channel.

While Public Bot is on, under Bot, anyone can add the bot to their own server.
So that they cannot spend your model key, courses then start only in the first
server to start one, in servers that have one already, and in those whose ids
you list in AGON_DISCORD_SERVERS.
`, portal, invitation(id), fill, a.command)
}

// idInToken returns the bot's id, with which a token begins. For applications made since 2016 it is
// also the application's id.
func idInToken(token string) string {
	head, _, _ := strings.Cut(token, ".")
	id, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(head, "="))
	if err != nil || idNumber(string(id)) == 0 {
		return ""
	}
	return string(id)
}
