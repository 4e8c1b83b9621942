package discord

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/agon-chat/agon/bot/chat"
)

// Discord's error codes.
const (
	codeUnknownChannel      = 10003
	codeUnknownMember       = 10007
	codeUnknownMessage      = 10008
	codeUnknownUser         = 10013
	codeQuarantined         = 20026
	codeOpeningDMsTooFast   = 40003
	codeTooLarge            = 40005
	codeAlreadyAcknowledged = 40060
	codeTooManyFollowUps    = 40094
	codeDMsClosed           = 50007
	codeWrongChannelType    = 50024
	codeArchived            = 50083
	codeNoMutualServer      = 50278
	codeLocked              = 160005
	codeTooManyThreads      = 160006
	codeBlockedByAutoMod    = 200000
)

// A refusal is an error response from Discord that a retry would only repeat.
type refusal struct {
	status  int
	code    int
	message string
}

func (r *refusal) Error() string {
	return fmt.Sprintf("Discord answered %d (code %d) %s", r.status, r.code, r.message)
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[*refusal](err)
	return refused
}

func hasCode(err error, codes ...int) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && slices.Contains(codes, r.code)
}

func hasStatus(err error, statuses ...int) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && slices.Contains(statuses, r.status)
}

const quarantineAlert = "Discord's anti-spam system has quarantined the bot (code 20026), so it cannot send a direct message to anyone new. " +
	"Dialogues go on in threads. People with neither a thread nor an earlier direct message get reminders and notices at their next command. " +
	"Whoever owns the bot's application can appeal at https://dis.gd/report."

// remedy puts a refusal in words for someone in the chat.
func (r *refusal) remedy() *chat.Error {
	say := func(cause chat.Cause, text string) *chat.Error { return &chat.Error{Cause: cause, Text: text} }
	switch r.code {
	case codeDMsClosed, codeNoMutualServer:
		return say(chat.Forbidden, "Discord would not deliver a direct message. To get them, open the server's menu, choose Privacy Settings and switch on Direct Messages.")
	case codeQuarantined:
		return &chat.Error{Cause: chat.Forbidden, Text: "Discord does not let the bot start direct messages at present.", Alert: quarantineAlert}
	case codeUnknownChannel:
		return say(chat.Gone, "That channel or thread has been deleted. Run the command again in a channel of the course.")
	case codeUnknownMessage:
		return say(chat.Gone, "That message has been deleted.")
	case codeUnknownMember, codeUnknownUser:
		return say(chat.Gone, "That person is no longer in the server.")
	case codeWrongChannelType:
		return say(chat.Forbidden, "Discord has private threads only in ordinary text channels. Run the command again in one of those.")
	case codeTooManyThreads:
		return say(chat.Forbidden, "This server has as many open threads as Discord allows. Ask a moderator to close some, then try again.")
	case codeLocked:
		return say(chat.Forbidden, "That thread is locked. Ask a moderator to unlock it.")
	case codeBlockedByAutoMod:
		return say(chat.Rejected, "The server's AutoMod blocked the message. A server manager can exempt the bot's role under Server Settings > AutoMod.")
	}
	switch {
	case r.code == codeTooLarge, r.status == http.StatusRequestEntityTooLarge:
		return say(chat.TooLarge, "The file is larger than Discord takes here (usually 10 MiB). Ask for a smaller part of it.")
	case r.status == http.StatusForbidden:
		return say(chat.Forbidden, "The bot lacks a permission in that channel. Under Edit Channel > Permissions, a server manager can allow it: "+lacking(0)+".")
	case r.status == http.StatusNotFound:
		return say(chat.Gone, "Discord no longer has that channel or message.")
	}
	return say(chat.Rejected, r.Error()+". Please tell whoever runs the bot.")
}

// A setupError is a fault that only the operator can mend.
type setupError struct{ problem, fix string }

func (e *setupError) Error() string { return e.problem + ". " + e.fix }

var (
	errBadToken = &setupError{
		"Discord does not accept the bot token",
		"At " + portal + " open the application, then Bot > Reset Token, and put the new token in DISCORD_TOKEN.",
	}
	errNoIntent = &setupError{
		"The Message Content intent is off, so the bot could not read what students write in their threads",
		"At " + portal + " open the application, then Bot > Privileged Gateway Intents, and switch on Message Content Intent.",
	}
	errEndpointSet = &setupError{
		"The application has an Interactions Endpoint URL, so Discord sends commands there and not to the bot",
		"At " + portal + " open the application, then General Information, and clear that field.",
	}
)
