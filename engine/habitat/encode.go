package habitat

import (
	"strconv"
	"sync"
)

// A buffer holds canonical JSON as it is written. Its methods append a value, and most first append
// lead: the punctuation and field name before the value.
type buffer []byte

var buffers = sync.Pool{New: func() any { return new(buffer) }}

func getBuffer() *buffer { return buffers.Get().(*buffer) }

func putBuffer(b *buffer) {
	*b = (*b)[:0]
	buffers.Put(b)
}

func (b buffer) raw(text string) buffer { return append(b, text...) }

func (b buffer) int(lead string, n int) buffer { return append(b, lead...).digits(n) }

func (b buffer) id(lead string, id uint16) buffer { return append(b, lead...).digits(int(id)) }

func (b buffer) digits(n int) buffer {
	// Nearly every number in a receipt is this small.
	switch u := uint(n); {
	case u < 10:
		return append(b, '0'+byte(u))
	case u < 100:
		return append(b, '0'+byte(u/10), '0'+byte(u%10))
	case u < 1000:
		return append(b, '0'+byte(u/100), '0'+byte(u/10%10), '0'+byte(u%10))
	case u < 10000:
		return append(b, '0'+byte(u/1000), '0'+byte(u/100%10), '0'+byte(u/10%10), '0'+byte(u%10))
	}
	return strconv.AppendInt(b, int64(n), 10)
}

func (b buffer) uint64(lead string, n uint64) buffer {
	return strconv.AppendUint(append(b, lead...), n, 10)
}

func (b buffer) bool(lead string, value bool) buffer {
	if value {
		return append(append(b, lead...), "true"...)
	}
	return append(append(b, lead...), "false"...)
}

// word appends a string that needs no escapes.
func (b buffer) word(lead, word string) buffer {
	return append(append(append(append(b, lead...), '"'), word...), '"')
}

func (b buffer) point(lead string, p Point) buffer {
	return append(b, lead...).int(`{"x":`, p.X).int(`,"y":`, p.Y).raw(`}`)
}

func list[T any](b buffer, lead string, items []T, item func(buffer, *T) buffer) buffer {
	b = append(b.raw(lead), '[')
	for i := range items {
		if i > 0 {
			b = append(b, ',')
		}
		b = item(b, &items[i])
	}
	return append(b, ']')
}

// MarshalJSON returns the canonical JSON of p.
func (p Program) MarshalJSON() ([]byte, error) { return p.canonical(), nil }

func (p Program) canonical() []byte {
	const usualRule = 192 // bytes
	return make(buffer, 0, usualRule*len(p.Rules)).program(p)
}

func (b buffer) program(p Program) buffer { return list(b, `{"rules":`, p.Rules, buffer.rule).raw(`}`) }

func (b buffer) rule(r *Rule) buffer {
	b = list(b, `{"when":`, r.When, buffer.condition).raw(`,"action":`).action(&r.Action)
	if r.Remember == nil {
		return b.raw(`,"remember":null}`)
	}
	return b.int(`,"remember":{"slot":`, r.Remember.Slot).int(`,"value":`, r.Remember.Value).raw(`}}`)
}

func (b buffer) condition(c *Condition) buffer {
	b = b.word(`{"kind":`, c.Kind.String())
	switch c.Kind {
	case Blocked:
		b = b.word(`,"direction":`, c.Direction.String())
	case HasMessage, MessageBit:
		b = b.int(`,"port":`, c.Port)
	case Memory:
		return b.int(`,"slot":`, c.Slot).int(`,"value":`, c.Number).raw(`}`)
	case Facing:
		return b.word(`,"direction":`, c.Heading.String()).raw(`}`)
	}
	return b.bool(`,"value":`, c.Value).raw(`}`)
}

func (b buffer) action(a *Action) buffer {
	b = b.word(`{"kind":`, a.Kind.String())
	switch a.Kind {
	case Move, Turn:
		b = b.word(`,"direction":`, a.Direction.String())
	case WriteMemory:
		b = b.int(`,"slot":`, a.Slot).int(`,"value":`, a.Value)
	case TakeMessage:
		b = b.int(`,"port":`, a.Port).int(`,"slot":`, a.Slot)
	case Send:
		b = b.int(`,"port":`, a.Port).bit(a.Bit)
	case Route:
		b = b.id(`,"valve":`, a.Valve).bit(a.Bit)
	}
	return b.raw(`}`)
}

func (b buffer) bit(bit Bit) buffer {
	b = b.word(`,"bit":{"kind":`, bit.Kind.String())
	switch bit.Kind {
	case FromMemory:
		return b.int(`,"slot":`, bit.Slot).raw(`}`)
	case FromMessage:
		return b.int(`,"port":`, bit.Port).raw(`}`)
	default:
		return b.bool(`,"value":`, bit.Value).raw(`}`)
	}
}
