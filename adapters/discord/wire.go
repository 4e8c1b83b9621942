package discord

import (
	"cmp"
	"strconv"
	"time"

	"github.com/bwmarrin/discordgo"

	"github.com/agon-chat/agon/bot/chat"
)

// The parts of Discord's payloads that the adapter uses.

type user struct {
	ID         chat.UserID `json:"id"`
	Username   string      `json:"username"`
	GlobalName string      `json:"global_name"`
	Bot        bool        `json:"bot"`
	Member     member      `json:"member"` // in a message's mentions
}

type member struct {
	User        *user       `json:"user"`
	Nick        string      `json:"nick"`
	Permissions permissions `json:"permissions,string"`
}

type permissions uint64

func (u user) person(m member) chat.User {
	const administers = discordgo.PermissionAdministrator | discordgo.PermissionManageServer
	return chat.User{ID: u.ID, Name: cmp.Or(m.Nick, u.GlobalName, u.Username), Admin: m.Permissions&administers != 0}
}

type channel struct {
	ID     chat.ChannelID        `json:"id"`
	Type   discordgo.ChannelType `json:"type"`
	Name   string                `json:"name"`
	Guild  chat.SpaceID          `json:"guild_id"`
	Parent chat.ChannelID        `json:"parent_id"`
	Owner  chat.UserID           `json:"owner_id"`
}

type message struct {
	ID          chat.MessageID         `json:"id"`
	Type        discordgo.MessageType  `json:"type"`
	Channel     chat.ChannelID         `json:"channel_id"`
	Author      user                   `json:"author"`
	Member      member                 `json:"member"`
	Content     string                 `json:"content"`
	Embeds      []embed                `json:"embeds"`
	Mentions    []user                 `json:"mentions"`
	Attachments []attachment           `json:"attachments"`
	Flags       discordgo.MessageFlags `json:"flags"`
	Forwarded   []struct {
		Message message `json:"message"` // without an id or an author
	} `json:"message_snapshots"`
}

type embed struct {
	Description string `json:"description"`
	Color       int    `json:"color"`
}

type attachment struct {
	ID          string `json:"id"`
	Filename    string `json:"filename"`
	Description string `json:"description,omitempty"`
	Size        int64  `json:"size,omitempty"`
	URL         string `json:"url,omitempty"`
}

func (a attachment) file() chat.File { return chat.File{Name: a.Filename, Size: a.Size, Ref: a.URL} }

type interaction struct {
	ID      string                    `json:"id"`
	Type    discordgo.InteractionType `json:"type"`
	Token   string                    `json:"token"`
	Guild   chat.SpaceID              `json:"guild_id"`
	Channel channel                   `json:"channel"`
	Member  member                    `json:"member"`  // in a server
	User    *user                     `json:"user"`    // in a DM
	Message *struct{}                 `json:"message"` // set if the interaction began with a button
	Data    struct {
		Name       string        `json:"name"`
		Options    []givenOption `json:"options"`
		CustomID   chat.ActionID `json:"custom_id"`
		Components []struct {
			Component givenField `json:"component"`
		} `json:"components"`
		Resolved resolved `json:"resolved"`
	} `json:"data"`
}

type givenOption struct {
	Name    string                                 `json:"name"`
	Type    discordgo.ApplicationCommandOptionType `json:"type"`
	Value   string                                 `json:"value"`
	Focused bool                                   `json:"focused"`
	Options []givenOption                          `json:"options"`
}

type givenField struct {
	Type     discordgo.ComponentType `json:"type"`
	CustomID string                  `json:"custom_id"`
	Value    string                  `json:"value"`
	Values   []string                `json:"values"`
}

type resolved struct {
	Users       map[chat.UserID]user   `json:"users"`
	Members     map[chat.UserID]member `json:"members"`
	Attachments map[string]attachment  `json:"attachments"`
}

// Components that are newer than discordgo.
const (
	labelComponent      discordgo.ComponentType = 18
	fileUploadComponent discordgo.ComponentType = 19
)

// An id is a snowflake: milliseconds since 2015, above 22 other bits.
const (
	snowflakeEpoch = 1420070400000
	snowflakeShift = 22
)

// idNumber returns an id as a number, or 0 if the id is malformed.
func idNumber[ID ~string](id ID) uint64 {
	n, err := strconv.ParseUint(string(id), 10, 64)
	if err != nil {
		return 0
	}
	return n
}

func madeAt[ID ~string](id ID) time.Time {
	return time.UnixMilli(int64(idNumber(id)>>snowflakeShift) + snowflakeEpoch).UTC()
}

// idAt returns an id below that of every message written after t.
func idAt(t time.Time) chat.MessageID {
	return chat.MessageID(strconv.FormatInt(max(t.UnixMilli()-snowflakeEpoch, 0)<<snowflakeShift, 10))
}
