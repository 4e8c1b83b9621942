// Package splitmix is SplitMix64, the generator behind every world and the
// order in which cells act. Its outputs are part of the formats.
package splitmix

// A Stream is a generator; its value is its state.
type Stream uint64

// Next returns the next output.
func (s *Stream) Next() uint64 {
	*s += 0x9e3779b97f4a7c15
	z := uint64(*s)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Below returns the next output modulo n.
func (s *Stream) Below(n int) int { return int(s.Next() % uint64(n)) }

// Chance is true percent times in a hundred. It always uses one output.
func (s *Stream) Chance(percent int) bool { return s.Below(100) < percent }
