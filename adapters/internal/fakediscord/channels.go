package fakediscord

import (
	"net/http"
	"strconv"
	"time"
)

const (
	guildName        = "Example School"
	maxOpenThreads   = 1000
	threadsPerWindow = 50
	threadWindow     = 5 * time.Minute
)

func (s *Server) getGateway(request) answer {
	return ok(object{"url": s.socketURL("/gateway"), "shards": 1, "session_start_limit": object{
		"total": 1000, "remaining": s.settings.Logins, "reset_after": 3600000, "max_concurrency": 1,
	}})
}

func (s *Server) getApplication(request) answer {
	app := object{"id": ApplicationID, "name": "Agon", "flags": 0, "bot_public": s.settings.Public, "interactions_endpoint_url": nil}
	if s.settings.MessageContent {
		app["flags"] = 1 << 19
	}
	if s.settings.Endpoint != "" {
		app["interactions_endpoint_url"] = s.settings.Endpoint
	}
	return ok(app)
}

func (s *Server) getGuilds(request) answer {
	if s.settings.Permissions == 0 {
		return ok([]object{})
	}
	return ok([]object{{"id": GuildID, "name": guildName, "permissions": strconv.FormatUint(s.settings.Permissions, 10)}})
}

func (s *Server) inChannel(handle func(request, *channel) answer) func(request) answer {
	return func(r request) answer {
		c := s.channels[r.PathValue("channel_id")]
		if c == nil {
			return refuse(http.StatusNotFound, 10003, "Unknown Channel")
		}
		return handle(r, c)
	}
}

func (s *Server) openDM(r request) answer {
	var body struct {
		Recipient string `json:"recipient_id"`
	}
	if err := r.decode(&body); err != nil || body.Recipient == "" {
		return malformed("no recipient")
	}
	p := s.users[body.Recipient]
	switch {
	case p == nil:
		return refuse(http.StatusNotFound, 10013, "Unknown User")
	case s.settings.Quarantined && len(p.dm.messages) == 0:
		return refuse(http.StatusForbidden, 20026, "Your bot has been flagged by our anti-spam system for abusive behavior.")
	}
	return ok(p.dm.object())
}

func (s *Server) createThread(r request, parent *channel) answer {
	var body struct {
		Name      string
		Type      int
		Invitable *bool
	}
	switch err := r.decode(&body); {
	case err != nil || !within(body.Name, 1, 100):
		return malformed("a thread's name has 1 to 100 characters")
	case body.Type != privateThread || body.Invitable == nil || *body.Invitable:
		return malformed("the thread is one that others could join")
	case parent.kind != textChannel:
		return refuse(http.StatusBadRequest, 50024, "Cannot execute action on this channel type")
	case parent.forbidden:
		return noPermission
	case s.openThreads >= maxOpenThreads:
		return refuse(http.StatusBadRequest, 160006, "Maximum number of active threads reached")
	}
	now := s.now()
	if !now.Before(s.windowEnds) {
		s.windowEnds = now.Add(threadWindow)
		s.threadsInWindow = 0
	}
	if s.settings.LimitThreads && s.threadsInWindow >= threadsPerWindow {
		return answer{status: http.StatusTooManyRequests, body: object{
			"message": "The resource is being rate limited.", "retry_after": s.windowEnds.Sub(now).Seconds(), "global": false,
		}}
	}
	s.threadsInWindow++
	s.openThreads++
	return answer{status: http.StatusCreated, body: s.addChannel(&channel{kind: privateThread, name: body.Name, parent: parent, guild: parent.guild}).object()}
}

func (s *Server) addMember(r request, c *channel) answer {
	p := s.users[r.PathValue("user_id")]
	switch {
	case c.kind != privateThread:
		return malformed("only a thread has members")
	case p == nil:
		return refuse(http.StatusNotFound, 10007, "Unknown Member")
	case c.archived:
		return isArchived
	case c.reader == p:
		p.thread = c
		return noContent
	case c.reader != nil:
		return malformed("%s was added to the private thread of %s", p.name, c.reader.name)
	}
	c.reader = p
	p.thread = c
	return noContent
}

func (s *Server) editThread(r request, c *channel) answer {
	var body struct{ Archived *bool }
	switch err := r.decode(&body); {
	case err != nil || body.Archived == nil || c.kind != privateThread:
		return malformed("the bot has no business changing a channel, other than to archive a thread")
	case c.archived && *body.Archived:
		return isArchived
	}
	s.setArchived(c, *body.Archived)
	return ok(c.object())
}

func (s *Server) activeThreads(r request) answer {
	guild := r.PathValue("guild_id")
	if guild != GuildID && guild != OtherGuildID {
		return refuse(http.StatusNotFound, 10004, "Unknown Guild")
	}
	return s.threads(func(c *channel) bool { return !c.archived && c.guild == guild })
}

func (s *Server) archivedThreads(_ request, parent *channel) answer {
	return s.threads(func(c *channel) bool { return c.archived && c.parent == parent })
}

func (s *Server) threads(keep func(*channel) bool) answer {
	list := []object{}
	for _, c := range s.channels {
		if c.kind == privateThread && keep(c) {
			list = append(list, c.object())
		}
	}
	return ok(object{"threads": list, "members": []object{}, "has_more": false})
}
