//go:build linux

package sites_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"duscode/backend/browser/browsertest"
	"duscode/backend/policy"
	"duscode/backend/session"
	"duscode/backend/tool/tooltest"
)

func TestSites(t *testing.T) {
	cases{
		"a new site asks once, and typing until it is allowed": func(t *testing.T, w *internet) {
			address := w.serve("forum.example/", `<input aria-label=Name oninput="send(this.value)">`)
			d := w.dus(t)
			w.stopped(t, d.Call("open_url", step{"url": "http://forum.example/do"}))
			d.Answer = tooltest.Approve
			d.Open(address)
			d.Answer = tooltest.Refuse
			w.stopped(t, d.Try(d.On("type", "textbox", "text", "private")))
			has(t, cards(t, d, 3), "private")
			d.Answer = always
			d.Do(d.On("type", "textbox", "text", "a"), d.On("type", "textbox", "text", "b"))
			cards(t, d, 4)
		},
		"a redirect to a new site asks first": func(t *testing.T, w *internet) {
			w.pages.Store("shop.example/out", http.HandlerFunc(http.RedirectHandler("http://far.example/do", http.StatusFound).ServeHTTP))
			d := w.dus(t, "http://shop.example")
			w.stopped(t, d.Call("open_url", step{"url": "http://shop.example/out"}))
			d.Answer = tooltest.Approve
			has(t, d.Open("http://shop.example/out"), "Thank you")
		},
		"a script's popup on a new site is closed unread": func(t *testing.T, w *internet) {
			d := w.visit(t, "shop.example/", `<button onclick="window.open('http://far.example/')">More</button>`)
			w.stopped(t, d.Try(d.On("click", "button")))
			lacks(t, d.Seen+d.Do(act("look")), "Thank you")
			has(t, cards(t, d, 1), "far.example")
		},
		"a slow answer loses nothing": func(t *testing.T, w *internet) {
			d := w.visit(t, "shop.example/", signOut+`<form method=post action=/do><button>Details</button></form>`)
			d.Answer = func(card policy.Card) policy.Answer {
				time.Sleep(4 * time.Second) // longer than a step waits for its page while a card is up
				return tooltest.Approve(card)
			}
			has(t, d.Do(d.On("click", "button")), "Thank you")
		},
		"deleting can be allowed for the site": func(t *testing.T, w *internet) {
			d := w.visit(t, "forum.example/", signOut+`<button onclick="confirm('Delete this post?') && send()">Delete</button>`)
			d.Answer = always
			for range 2 {
				d.Do(d.On("click", "button"), act("dialog", "accept", true))
				w.awaits(t, "sent")
			}
			cards(t, d, 1)
		},
		"one answer covers a site's ordinary changes, and no others": func(t *testing.T, w *internet) {
			d := w.visit(t, "shop.example/", signOut+`<button onclick="send()">More</button><button onclick="send('x', '/do/other')">Less</button>
				<button onclick="fetch('/do/7', {method: 'DELETE'})">Tidy</button><button onclick="send('x', 'http://far.example/do')">Away</button>
				<button onclick="send('role=owner')">Promote</button><textarea aria-label=Notes id=n></textarea>
			<button onclick="send(n.value)">Keep it</button>`)
			d.Answer = always
			has(t, d.Do(d.On("click", `button "More"`), d.On("click", `button "More"`), d.On("click", `button "Less"`)), "Saved")
			has(t, cards(t, d, 1), "Allow such changes on this site", "Allow such changes in this session")
			w.awaits(t, "/do/other")
			d.Answer = tooltest.Refuse
			d.Do(d.On("type", "textbox", "text", "first line\nsecond line"))
			for _, label := range []string{"Tidy", "Away", "Promote", "Keep it"} {
				w.stopped(t, d.Try(d.On("click", `button "`+label+`"`)))
			}
			cards(t, d, 5)
		},
		"a late request is held too": func(t *testing.T, w *internet) {
			d := w.visit(t, "shop.example/", signOut+`<button onclick="setTimeout(() => send().catch(() => document.body.append('Lost')), 1500)">More</button>`)
			d.Try(d.On("click", "button"))
			has(t, d.Try(act("wait", "text", "Lost")).Text, "Lost")
			if cards(t, d, 1); w.take() != "" {
				t.Error("it arrived")
			}
		},
		"the user's own requests are not held": func(t *testing.T, w *internet) {
			d := w.visit(t, "shop.example/", signOut+`<button>More</button>`)
			d.Do(d.On("click", "button"))
			d.Session.TakeOver()
			_, err := d.Session.ActivePage().Evaluate("send('mine')")
			must(t, err)
			w.awaits(t, "mine")
		},
		"a program asks, by its name or its content": func(t *testing.T, w *internet) {
			for name, content := range map[string]string{"a.csv": "1,2", "a.exe": "x", "a.txt": "\x7fELF"} {
				w.pages.Store("shop.example/"+name, http.HandlerFunc(func(response http.ResponseWriter, _ *http.Request) {
					response.Header().Set("Content-Disposition", "attachment")
					fmt.Fprint(response, content)
				}))
				d := w.visit(t, "shop.example/", `<a href="/`+name+`">Get it</a>`)
				result := d.Try(d.On("click", "link"))
				saved, _ := filepath.Glob(filepath.Join(d.Task.Temp, "*", "*"))
				if plain := name == "a.csv"; plain != (len(saved) == 1) || plain == (result.Status == session.Refused) {
					t.Errorf("%s: saved %q: %s", name, saved, result.Text)
				}
			}
		},
	}.run(t)
}

// app starts a local server with one page, and returns its address.
func (w *internet) app(t *testing.T, html string) string {
	server := httptest.NewServer(w)
	t.Cleanup(server.Close)
	return w.serve(strings.TrimPrefix(server.URL, "http://")+"/", html)
}

func (w *internet) preview(t *testing.T, html string) *browsertest.Dus {
	address := w.app(t, html)
	d := w.dus(t)
	d.Own(strings.TrimSuffix(address, "/"))
	d.Open(address)
	return d
}

func TestLocalAddresses(t *testing.T) {
	cases{
		"the preview's checkout can be tested": func(t *testing.T, w *internet) {
			d := w.preview(t, checkout)
			d.Do(d.On("type", `textbox "Number"`, "text", "4242424242424242"), d.On("click", "button"))
			w.awaits(t, "POST")
			cards(t, d, 0)
		},
		"but not against another site": func(t *testing.T, w *internet) {
			d := w.preview(t, `<button onclick="send('me', 'http://real.example/do')">Create account</button>`)
			d.Answer = tooltest.Approve
			w.stopped(t, d.Try(d.On("click", "button")), "another site")
		},
		"the preview's outside requests ask once per host": func(t *testing.T, w *internet) {
			d := w.preview(t, `<img src="http://far.example/do?a"><img src="http://far.example/do?b"><img src="http://api.stripe.com/do">
				<button onclick="for (const n of [1, 2]) fetch('http://near.example/do?' + n)">Load</button>`)
			if has(t, cards(t, d, 1), "far.example"); w.take() != "" {
				t.Error("a request arrived")
			}
			d.Answer = tooltest.Approve
			d.Do(d.On("click", "button"))
			w.awaits(t, "near.example")
			cards(t, d, 2)
		},
		"another program asks": func(t *testing.T, w *internet) {
			address := w.app(t, "Its page")
			d := w.dus(t, address)
			w.stopped(t, d.Call("open_url", step{"url": address + "do"}))
			d.Answer = tooltest.Approve
			has(t, d.Open(address)+d.Open(address), "Its page")
			cards(t, d, 2)
		},
		"a website reaches none, not even the session's own": func(t *testing.T, w *internet) {
			app := w.app(t, "Mine")
			w.pages.Store("shop.example/out", http.HandlerFunc(http.RedirectHandler(app+"do", http.StatusFound).ServeHTTP))
			d := w.dus(t, "http://shop.example")
			d.Own(strings.TrimSuffix(app, "/"))
			d.Answer = tooltest.Approve
			d.Open(w.serve("shop.example/", fmt.Sprintf(`<iframe src="%[1]sdo"></iframe><a href="%[1]sdo">Docs</a><a href=/out>Out</a><script>
				const socket = new Promise(done => new WebSocket("%[2]sdo").onclose = done)
				socket.then(() => document.body.append("Closed "))
				send("x", "%[1]sdo").catch(() => {}).then(() => document.body.append("Tried "))</script>`, app, strings.Replace(app, "http", "ws", 1))))
			d.Do(act("wait", "text", "Tried", "amount", 2), act("wait", "text", "Closed", "amount", 2))
			w.stopped(t, d.Try(d.On("click", `link "Docs"`)), "never reach")
			w.stopped(t, d.Try(d.On("click", `link "Out"`)), "never reach")
			d.Open(app + "do")
			w.awaits(t, "GET")
		},
		"a private name opens only if the user typed it, and asks": func(t *testing.T, w *internet) {
			address := strings.Replace(w.app(t, ""), "127.0.0.1", "staging.example", 1) + "do"
			d := w.dus(t)
			d.Answer = tooltest.Approve
			if d.Call("open_url", step{"url": address}).Status == session.Done || w.take() != "" {
				t.Error("a website's name led inside")
			}
			d = w.dus(t, address)
			w.stopped(t, d.Call("open_url", step{"url": address}))
			d.Answer = tooltest.Approve
			has(t, d.Open(address), "Thank you")
			has(t, cards(t, d, 2), "on your network")
			w.take()
			must(t, w.dus(t).Session.UserOpen(t.Context(), address, false))
			w.awaits(t, "GET")
		},
		"only the web opens": func(t *testing.T, w *internet) {
			d := w.dus(t)
			for _, address := range []string{"file:///tmp/", "chrome://settings", "javascript:void(0)", "data:text/html,x", "wails://wails/",
				"view-source:http://shop.example/"} {
				has(t, d.Call("open_url", step{"url": address}).Text, "only http and https")
			}
		},
	}.run(t)
}
