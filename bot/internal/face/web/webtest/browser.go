package webtest

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// A Browser is a tab of headless Chromium. Its methods fail the test on any error,
// and the test fails if a page writes an error or a warning to the console.
type Browser struct {
	t    testing.TB
	ctx  context.Context
	site string

	tolerant atomic.Bool
}

// patience is how long a Browser waits for something to appear. Only a failing test waits that long.
const patience = 30 * time.Second

// Browser starts Chromium with a client's cookies, or skips the test if there is none.
func (s *Site) Browser(as *Client) *Browser {
	s.t.Helper()
	b := NewBrowser(s.t, s.URL)
	address, _ := url.Parse(s.URL) // it is the test server's
	for _, c := range as.HTTP.Jar.Cookies(address) {
		call(b, network.SetCookie, network.SetCookieParams{Name: c.Name, Value: c.Value, URL: s.URL})
	}
	return b
}

// NewBrowser starts Chromium for any site. AGON_TEST_CHROMIUM may name the program.
func NewBrowser(t testing.TB, site string) *Browser {
	t.Helper()
	program, err := exec.LookPath(cmp.Or(os.Getenv("AGON_TEST_CHROMIUM"), "chromium"))
	if err != nil {
		skip(t, "Chromium is not installed")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-site-isolation-trials", true),                        // so that InFrame can reach another site's frame
		chromedp.Flag("blink-settings", "primaryHoverType=2,availableHoverTypes=2")) // as with a mouse
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	b := &Browser{t: t, ctx: ctx, site: site}
	var watching sync.WaitGroup
	messages := chromedp.Console(ctx)
	watching.Go(func() {
		for m, err := range messages {
			failedRequest := m.Source == "network"
			if err == nil && (m.IsException() || m.Type == "error" || m.Type == "warning") && (!failedRequest || !b.tolerant.Load()) {
				t.Errorf("the console says: %s", m)
			}
		}
	})
	t.Cleanup(func() {
		closeTab()
		stop()
		watching.Wait()
	})
	return b.Resize(1280)
}

// skip skips a test that lacks a tool. Where AGON_TEST_BROWSER is set, as in CI, it fails the test instead.
func skip(t testing.TB, why string) {
	t.Helper()
	if os.Getenv("AGON_TEST_BROWSER") != "" {
		t.Fatal(why)
	}
	t.Skip(why + ", so this browser test is skipped")
}

func run[T any](b *Browser, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
		b.t.Fatalf("%v\nThe page says:\n%s", err, text)
	}
	return result
}

func call[P, R any](b *Browser, command cdp.Command[P, R], params P) {
	b.t.Helper()
	if _, err := chromedp.Call(b.ctx, command, params); err != nil {
		b.t.Fatal(err)
	}
}

// TolerateFailedRequests lets requests fail from now on, as they do for a refusal or while the site is down.
func (b *Browser) TolerateFailedRequests() *Browser {
	b.tolerant.Store(true)
	return b
}

// Resize gives the window a width, and the height of a phone or of a laptop.
func (b *Browser) Resize(width int64) *Browser {
	b.t.Helper()
	run(b, chromedp.EmulateViewport(width, min(800, 2*width)))
	return b
}

// WithoutJavaScript keeps pages from running scripts.
func (b *Browser) WithoutJavaScript() *Browser {
	b.t.Helper()
	call(b, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	return b
}

// Go opens a path.
func (b *Browser) Go(path string) *Browser {
	b.t.Helper()
	run(b, chromedp.Navigate(b.site+path))
	return b
}

// Reload loads the page again.
func (b *Browser) Reload() *Browser {
	b.t.Helper()
	run(b, chromedp.Reload())
	return b
}

func named(label string) string {
	return fmt.Sprintf(`(//a | //button | //summary)[normalize-space() = %q or @aria-label = %[1]q]`, label)
}

// Click clicks the link, button or summary with that text, where that loads no page.
func (b *Browser) Click(label string) *Browser {
	b.t.Helper()
	run(b, chromedp.Click(named(label)))
	return b
}

// Follow clicks the link or button with that text, and waits for the page that it leads to.
func (b *Browser) Follow(label string) *Browser {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	if _, err := chromedp.RunResponse(ctx, chromedp.Click(named(label))); err != nil {
		b.t.Fatalf("following %q: %v", label, err)
	}
	return b
}

// Type types into the field with that name. "\r" is Enter.
func (b *Browser) Type(field, text string) *Browser {
	b.t.Helper()
	run(b, chromedp.Focus(fmt.Sprintf(`//*[@name = %q]`, field)))
	return b.Keys(text)
}

// Keys presses keys, wherever the focus is.
func (b *Browser) Keys(keys string) *Browser {
	b.t.Helper()
	for _, key := range keys {
		// Unlike chromedp.KeyEvent, this sends the text with the key, so that a page can prevent it as with a real keyboard.
		events := kb.Encode(key)
		down, up := *events[0], *events[len(events)-1]
		down.Text = events[len(events)-2].Text
		call(b, input.DispatchKeyEvent, down)
		call(b, input.DispatchKeyEvent, up)
	}
	return b
}

// Sees waits until the page shows some text.
func (b *Browser) Sees(text string) *Browser {
	b.t.Helper()
	return b.Until(fmt.Sprintf("document.body.innerText.includes(%q)", text))
}

// Until waits until a JavaScript expression is true.
func (b *Browser) Until(expression string) *Browser {
	b.t.Helper()
	run(b, chromedp.Poll[chromedp.Void](expression, chromedp.WithPollingTimeout(0)))
	return b
}

// Eval returns the value of a JavaScript expression, or of the promise that it makes, as a string.
func (b *Browser) Eval(expression string) string {
	b.t.Helper()
	return run(b, chromedp.Evaluate[string]("Promise.resolve("+expression+").then(String)", chromedp.EvalAwaitPromise))
}

const violations = `axe.run({rules: {"target-size": {enabled: true}}}).then((found) =>
	found.violations.map((v) => v.id + ": " + v.nodes.map((n) => n.html + " " + n.failureSummary).join("\n")).join("\n"))`

// Check looks at the page at 360 and 1,280 pixels, light and dark. It fails the test if axe finds
// anything, or the page scrolls sideways. If AGON_SCREENSHOTS names a folder, it saves the four pictures there.
func (b *Browser) Check(name string) *Browser {
	b.t.Helper()
	_, source, _, _ := runtime.Caller(0)
	axe, err := os.ReadFile(filepath.Join(filepath.Dir(source), "../../../../../.ci/web/node_modules/axe-core/axe.min.js"))
	if err != nil {
		skip(b.t, `axe is not installed (run "npm ci" in .ci/web)`)
	}
	run(b, chromedp.Evaluate[chromedp.Void](string(axe)))
	for _, width := range []int64{360, 1280} {
		for _, scheme := range []string{"dark", "light"} {
			view := fmt.Sprintf("%s-%d-%s", name, width, scheme)
			b.Resize(width)
			call(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
				{Name: "prefers-color-scheme", Value: scheme}, {Name: "prefers-reduced-motion", Value: "reduce"},
			}})
			b.screenshot(view)
			if found := b.Eval(violations); found != "" {
				b.t.Errorf("%s: axe finds:\n%s", view, found)
			}
			if b.Eval("document.documentElement.scrollWidth > innerWidth") == "true" {
				b.t.Errorf("%s scrolls sideways", view)
			}
		}
	}
	return b
}

func (b *Browser) screenshot(name string) {
	b.t.Helper()
	if dir := os.Getenv("AGON_SCREENSHOTS"); dir != "" {
		if err := os.WriteFile(filepath.Join(dir, name+".png"), run(b, chromedp.FullScreenshot(100)), 0o600); err != nil {
			b.t.Fatal(err)
		}
	}
}
