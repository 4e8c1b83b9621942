package fakeslack

import (
	"slices"
	"strconv"
)

func (s *Server) authTest(*request) (object, error) {
	return object{"team": "Example School", "team_id": Team, "user": "agon", "user_id": botUser, "bot_id": botID}, nil
}

// page returns the items that a request's cursor and limit select, and the next cursor.
func page[T any](r *request, items []T, most int) ([]T, object) {
	from, _ := strconv.Atoi(r.Get("cursor"))
	limit, _ := strconv.Atoi(r.Get("limit"))
	if limit <= 0 || limit > most {
		limit = most
	}
	items = items[min(from, len(items)):]
	if len(items) <= limit {
		return items, object{"next_cursor": ""}
	}
	return items[:limit], object{"next_cursor": strconv.Itoa(from + limit)}
}

func (s *Server) listUsers(r *request) (object, error) {
	s.allows("users:read.email")
	people, next := page(r, s.users, peoplePageSize)
	members := []object{}
	if r.Get("cursor") == "" {
		members = append(members, object{"id": botUser, "team_id": Team, "name": "agon", "is_bot": true}, object{"id": "USLACKBOT", "team_id": Team, "name": "slackbot"})
	}
	for _, p := range people {
		if p.team == Team {
			members = append(members, s.describe(p))
		}
	}
	return object{"members": members, "response_metadata": next}, nil
}

func (s *Server) userInfo(r *request) (object, error) {
	p := s.usersByID[r.Get("user")]
	if p == nil {
		return nil, refusal("user_not_found")
	}
	return object{"user": s.describe(p)}, nil
}

func (s *Server) openDM(r *request) (object, error) {
	p := s.usersByID[r.Get("users")]
	if p == nil {
		return nil, refusal("user_not_found")
	}
	return object{"channel": object{"id": p.dm.id}}, nil
}

func (s *Server) joinChannel(r *request) (object, error) {
	c := s.conversations[r.Get("channel")]
	if c == nil || c.private || c.with != nil {
		return nil, refusal("channel_not_found")
	}
	c.member = true
	return object{"channel": object{"id": c.id}}, nil
}

// joined returns a conversation that the bot is in.
func (s *Server) joined(id string) (*conversation, error) {
	c := s.conversations[id]
	switch {
	case c == nil || c.private && !c.member:
		return nil, refusal("channel_not_found")
	case !c.member:
		return nil, refusal("not_in_channel")
	}
	return c, nil
}

func (c *conversation) historyScope() string {
	switch {
	case c.with != nil:
		return "im:history"
	case c.private:
		return "groups:history"
	}
	return "channels:history"
}

// history serves a conversation, newest first, or a thread, oldest first.
func (s *Server) history(r *request) (object, error) {
	c, err := s.joined(r.Get("channel"))
	if err != nil {
		return nil, err
	}
	if !s.allows(c.historyScope()) {
		return nil, refusal("missing_scope")
	}
	thread := r.Get("ts")
	var found []*message
	for _, m := range c.messages {
		if !m.deleted && (m.ts == thread || m.thread == thread && m.ts > r.Get("oldest")) {
			found = append(found, m)
		}
	}
	if thread == "" {
		slices.Reverse(found)
	} else if len(found) == 0 {
		return nil, refusal("thread_not_found")
	}
	found, next := page(r, found, pageSize)
	withPayload, _ := strconv.ParseBool(r.Get("include_all_metadata"))
	messages := []object{}
	for _, m := range found {
		messages = append(messages, s.wire(m, withPayload))
	}
	return object{"messages": messages, "has_more": next["next_cursor"] != "", "response_metadata": next}, nil
}
