package chat

// A Gatekeeper is a Platform on which strangers may be able to add the bot to a
// space of their own, and so spend the operator's model key.
type Gatekeeper interface {
	// Admits reports whether the operator lets courses start in a space. If
	// not, advice tells someone in the chat how to change that. The bot admits
	// two more by itself: the first space to start a course, and any that has one.
	Admits(space SpaceID) (ok bool, advice string)
}
