package webtest

import (
	"context"
	"fmt"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// BlockThirdPartyCookies has the browser refuse a frame's cookies, but for partitioned ones.
func (b *Browser) BlockThirdPartyCookies() *Browser {
	b.t.Helper()
	call(b, network.SetCookieControls, network.SetCookieControlsParams{EnableThirdPartyCookieRestriction: true})
	return b
}

// InFrame waits until the page's first frame shows some text, and then returns the value there of a JavaScript expression.
func (b *Browser) InFrame(text, expression string) (value string) {
	b.t.Helper()
	waiting := fmt.Sprintf(`new Promise((done) => setInterval(() => document.readyState == "complete" && document.body.innerText.includes(%q) && done(), 20))
		.then(() => String(%s))`, text, expression)
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	var err error
	for ctx.Err() == nil { // each page that the frame passes through ends the wait with an error
		tree, _ := chromedp.Call(ctx, page.GetFrameTree, cdp.Empty{})
		if tree.FrameTree == nil || len(tree.FrameTree.ChildFrames) == 0 {
			continue
		}
		world, _ := chromedp.Call(ctx, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: tree.FrameTree.ChildFrames[0].Frame.ID})
		inWorld := func(p *runtime.EvaluateParams) { p.ContextID = world.ExecutionContextID }
		if value, err = chromedp.Run(ctx, chromedp.Evaluate[string](waiting, chromedp.EvalAwaitPromise, inWorld)); err == nil {
			return value
		}
	}
	b.t.Fatalf("the frame never showed %q: %v", text, err)
	return ""
}
