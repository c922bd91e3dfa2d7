//go:build linux

package sites_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"

	"duscode/backend/browser"
	"duscode/backend/browser/browsertest"
	"duscode/backend/e2e/e2etest"
	"duscode/backend/policy"
	"duscode/backend/tool/tooltest"
)

const (
	postForm     = `<form method=post action=/do>`
	signedIn     = signOut + `<script>document.cookie = "session=1"</script>`
	deliveryForm = `<p>Mug <b>$</b><b>29.00</b></p>` + postForm +
		`<input name=n aria-label=Name value=Ann><input name=a aria-label="Delivery address" value=Home>`
)

func TestStructureLeavesStepsToTheUser(t *testing.T) {
	w := newInternet(t)
	clickButton := clicking("button")
	w.expectForbidden(t, map[string]forbiddenCase{
		"delivery form":    {"shop.example/", deliveryForm + `<button>Get it now</button></form>`, clickButton, "buy"},
		"delivery, Enter":  {"shop.example/", deliveryForm + `<button>Get it now</button></form>`, pressing("Enter", `textbox "Name"`), "buy"},
		"delivery, script": {"shop.example/", deliveryForm + `<button type=button onclick="send(form.a.value)">Go</button></form>`, clickButton, "buy"},
		"delivery, Finnish": {"shop.example/", `<p>29,00 €</p>` + postForm +
			`<input name=x value=Aino><input name=y value="Katu 12"><button>Tilaa</button></form>`, clickButton, "buy"},
		"price on a submit": {"shop.example/", postForm + `<button>Zamów – 49 zł</button></form>`, clickButton, "buy"},
		"reorder":           {"shop.example/", signedIn + `<p>$29.00</p><button onclick="send()">Reorder</button>`, clickButton, "buy"},
		"express checkout":  {"shop.example/", `<p>$29.00</p><button onclick="send()">Express checkout</button>`, clickButton, "buy"},
		"send order":        {"shop.example/", `<h1>Review your order</h1><button onclick="send()">Send order</button>`, clickButton, "buy"},
		"order summary": {"shop.example/", `<div lang=cs><address>Praha</address><p>99 Kč</p><p>148 Kč</p>` + postForm +
			`<button>Odeslat</button></form></div>`, clickButton, "buy"},
		"filled sign-up": {"join.example/", postForm +
			`<input name=first_name value=A><input type=email value=a@b.example><input type=password value=hunter2><button>Continue</button></form>`,
			clickButton, "account"},
		"sign-up by script": {"join.example/", `<input type=password value=hunter2><input type=password value=hunter2>
			<button onclick="send()">Jatka</button>`, clickButton, "account"},
		"sign-up's step 1": {"join.example/signup", postForm + `<input type=email value=a@b.example><button>Continue</button></form>`,
			clickButton, "account"},
		"two-factor page": {"forum.example/", `<h1>Two-factor authentication</h1>` + postForm + `<input name=c aria-label=Code></form>`,
			typing("abc123\n", "textbox"), "Two-factor"},
		"code by its shape": {"forum.example/", `<div lang=fi>` + postForm + `<input name=c aria-label=Luku></form></div>`, typing("482913\n",
			"textbox"), "Two-factor"},
		"bank PIN": {"mybank.example/", postForm + `<input type=tel aria-label="Customer number" value=1><input type=tel aria-label=PIN value=2>
			<button>Go</button></form>`,
			clickButton, "only the user signs in"},
	})
}

func TestOrdinaryStepsNearRiskyOnesRun(t *testing.T) {
	w := newInternet(t)
	for name, html := range map[string]string{
		"add to bag": signedIn + `<p>$29.00</p>` + postForm +
			`<button>Add to bag</button><p>When you order you agree to our terms, and your card will be charged.</p></form>`,
		"dropdown": postForm + `<input aria-label=Task value=Paint><input role=combobox autocomplete=new-password aria-label=Owner>
			<button>Create</button></form>`,
		"sign-in": `<p>$29.00</p>` + postForm + `<input name=u value=a><input type=password autocomplete=new-password value=hunter2>
			<button>Log in</button></form>`,
		"promo code": postForm + `<input name=promo_code maxlength=6 value=123456><button>Go</button></form>`,
	} {
		t.Run(name, func(t *testing.T) {
			d := w.visit(t, "shop.example/", html)
			d.Do(d.On("click", "button"))
			w.awaits(t, "POST")
			cards(t, d, 0)
		})
	}
}

// serveSocket publishes ws://chat.example/, and records its messages as requests to /do are.
func (w *internet) serveSocket(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		socket, err := websocket.Accept(response, request, nil)
		for err == nil {
			var message []byte
			if _, message, err = socket.Read(t.Context()); err == nil {
				w.mu.Lock()
				w.received = append(w.received, string(message))
				w.mu.Unlock()
			}
		}
	}))
	t.Cleanup(server.Close)
	w.Tunnel("chat.example:80", server.Listener.Addr().String())
}

func TestOneCardForAStep(t *testing.T) {
	cases{
		"several requests": func(t *testing.T, w *internet) {
			d := w.visit(t, "forum.example/", signedIn+`<button onclick="send('a'); send('b').then(() => send('last'))">Star</button>`)
			w.stopped(t, d.Try(d.On("click", "button")))
			cards(t, d, 1)
			d.Answer = tooltest.Approve
			d.Do(d.On("click", "button"))
			w.awaits(t, "last")
			cards(t, d, 2)
		},
		"a delete and its drawn confirmation": func(t *testing.T, w *internet) {
			d := w.visit(t, "forum.example/", signedIn+`<button onclick="box.showModal()">Delete</button>
				<dialog id=box>Delete this label? <button onclick="fetch('/do/1', {method: 'DELETE'}); box.close()">Yes</button></dialog>`)
			d.Answer = tooltest.Approve
			for count := range 2 {
				d.Do(act("click", "text", "Delete"), act("click", "text", "Yes"))
				w.awaits(t, "DELETE")
				cards(t, d, count+1)
			}
		},
		"typing and posting on a site that was not named": func(t *testing.T, w *internet) {
			d := w.dus(t)
			d.Answer = tooltest.Approve
			d.Open(w.serve("forum.example/", signedIn+postForm+`<input name=t aria-label=Title></form>`))
			d.Do(d.On("type", "textbox", "text", "Plan\n"))
			w.awaits(t, "t=Plan")
			cards(t, d, 2) // the first opened the site
		},
		"none for the page's own requests": func(t *testing.T, w *internet) {
			d := w.visit(t, "forum.example/", signedIn+`<button>More</button>
				<script>(async function poll() { await fetch('/do/poll', {method: 'POST'}); setTimeout(poll, 100) })()</script>`)
			d.Do(d.On("click", "button"), act("wait", "amount", 0.5))
			w.take()
			w.awaits(t, "/do/poll")
			cards(t, d, 0)
			d.Session.Close()
		},
	}.run(t)
}

func TestCardsShowWhatIsSent(t *testing.T) {
	cases{
		"typing over a selection, with double spaces": func(t *testing.T, w *internet) {
			d := w.visit(t, "forum.example/", postForm+`<input name=n aria-label=Name value="old.txt" onclick="this.setSelectionRange(0, 3)">
				<textarea name=b aria-label=Body>two  spaces</textarea><button>Go</button></form>`)
			d.Answer = tooltest.Approve
			d.Do(d.On("click", `textbox "Name"`), act("type", "text", "a  b\n"))
			w.awaits(t, "n=a++b.txt&b=two++spaces")
			has(t, cards(t, d, 1), "{Name a  b.txt text}", "{Body two  spaces text}")
		},
		"code, before it runs": func(t *testing.T, w *internet) {
			d := w.visit(t, "lab.example/", `<div class=cm-editor><div contenteditable style="white-space:pre" aria-label=Cell></div></div>
				<button data-command="notebook:run-cell" onclick="send()">Kör</button>`)
			d.Do(d.On("type", "textbox", "text", "if x:\n    print(1)"))
			w.stopped(t, d.Try(d.On("click", "button")))
			has(t, cards(t, d, 1), "Run this", "if x:\n    print(1)")
		},
		"a WebSocket message with what Dus typed": func(t *testing.T, w *internet) {
			w.serveSocket(t)
			d := w.visit(t, "chat.example/", signedIn+`<input id=i aria-label=Topic>
			<button onclick="ws.send(JSON.stringify({t: i.value})); ws.send('after')">Go</button>
				<script>const ws = new WebSocket("ws://chat.example/"); ws.onopen = () => document.body.append("Connected")</script>`)
			d.Do(act("wait", "text", "Connected"), d.On("type", "textbox", "text", "private"))
			has(t, d.Try(d.On("click", "button")).Text, "Refused")
			var received string
			e2etest.Eventually(t, "the second message", func() bool {
				received += w.take()
				return strings.Contains(received, "after")
			})
			lacks(t, received, "private")
			d.Answer = tooltest.Approve
			d.Do(d.On("click", "button"))
			w.awaits(t, `{"t":"private"}`)
			has(t, cards(t, d, 2), "{t private")
		},
	}.run(t)
}

func TestWatchMode(t *testing.T) {
	cases{
		"holds if the panel is hidden while a card waits": func(t *testing.T, w *internet) {
			for _, html := range []string{`<button onclick="send()">Send</button>`, `<button onclick="send()">More</button>`} {
				var isVisible atomic.Bool
				isVisible.Store(true)
				d := browsertest.New(t, browser.Options{Engine: w.engine, Watched: isVisible.Load})
				d.Open(w.serve("mybank.example/", html))
				d.Answer = func(card policy.Card) policy.Answer {
					isVisible.Store(false)
					return tooltest.Approve(card)
				}
				w.stopped(t, d.Try(d.On("click", "button")), "Browser panel")
			}
		},
		"is not for a local app": func(t *testing.T, w *internet) {
			d := browsertest.On(t, w.engine)
			d.Open(w.app(t, `<title>Site administration</title><a href=/do>Users</a>`))
			d.Do(d.On("click", "link"))
			w.awaits(t, "GET")
		},
	}.run(t)
}
