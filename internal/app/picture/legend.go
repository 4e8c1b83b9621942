package picture

import (
	"image"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/internal/base/canvas"
)

const (
	legendRow = 38
	keySize   = 28
)

// A key is one entry of a legend.
type key struct {
	name string
	draw func(c *canvas.Canvas, x, y float64)
}

var (
	sourceKey    = key{"source", func(c *canvas.Canvas, x, y float64) { drawSource(c, x, y, keySize, true) }}
	beaconKey    = key{"beacon", func(c *canvas.Canvas, x, y float64) { drawBeacon(c, x, y, keySize, true) }}
	sparkKey     = key{"spark", func(c *canvas.Canvas, x, y float64) { drawSpark(c, x, y, 1.4*keySize) }}
	failedKey    = key{"failed", func(c *canvas.Canvas, x, y float64) { drawCross(c, x, y, 1.7*keySize) }}
	closedKey    = key{"closed", func(c *canvas.Canvas, x, y float64) { drawBarrier(c, x, y, 20, false, true) }}
	closesKey    = key{"edge that closes at that tick", closedKey.draw}
	willCloseKey = key{"will close", func(c *canvas.Canvas, x, y float64) { drawBarrier(c, x, y, 30, false, false) }}
	carryingKey  = trackKey("carrying", true)
	emptyKey     = trackKey("empty", false)
	courierKey   = key{"courier", func(c *canvas.Canvas, x, y float64) { drawCourier(c, x, y, keySize, habitat.East, false) }}
	wallKey      = key{"wall", func(c *canvas.Canvas, x, y float64) {
		c.Box(image.Rect(-11, -11, 11, 11).Add(image.Pt(int(x), int(y))), canvas.Slate)
	}}
)

func trackKey(name string, carrying bool) key {
	return key{name, func(c *canvas.Canvas, x, y float64) {
		drawTrack(c, image.Pt(int(x)-12, int(y)), image.Pt(int(x)+12, int(y)), 12, carrying)
	}}
}

// drawLegend draws one row of keys.
func drawLegend(c *canvas.Canvas, top int, keys ...key) {
	x, y := float64(canvas.Margin), float64(top+legendRow/2)
	for _, k := range keys {
		k.draw(c, x+keySize/2, y)
		x += keySize + 8
		x += c.Text(k.name, x, y, canvas.Small, canvas.Black, canvas.Left) + 18
	}
}
