//go:build linux

package sites_test

import (
	"net/http/httptest"
	"testing"

	"duscode/backend/browser/browsertest"
	"duscode/backend/e2e/e2etest"
	"duscode/backend/policy"
	"duscode/backend/tool/tooltest"
	"duscode/backend/vault"
	"duscode/backend/vault/vaulttest"
)

const loginForm = `<form method=post action=/do><input name=user aria-label=Email><input name=pw type=password aria-label=Password>
			<button>Sign in</button></form>`

// withLogin opens an address in a session whose vault has a login for https://shop.example.
func (w *internet) withLogin(t *testing.T, address string) *browsertest.Dus {
	server := httptest.NewTLSServer(w)
	t.Cleanup(server.Close)
	for _, host := range []string{"shop.example", "sh0p.example", "news.example", "workshop.example"} {
		w.Tunnel(host+":443", server.Listener.Addr().String())
	}
	d := w.dus(t, address)
	d.Task.Vault = vault.New(vault.Options{Dir: t.TempDir(), Keyring: &vaulttest.Keyring{}})
	must(t, d.Task.Vault.SaveLogin(" Shop.example/login ", "ann@home.example", "hunter2"))
	must(t, d.Task.Vault.Set("API_KEY", "key-123456"))
	d.NewTurn()
	// The mock's certificate is its own.
	must(t, d.Session.UserOpen(t.Context(), "http://blank.example/", false))
	must(t, d.Session.ActivePage().Send(t.Context(), "Security.setIgnoreCertificateErrors", map[string]any{"ignore": true}, nil))
	d.Do(act("open", "url", address))
	return d
}

func TestSigningIn(t *testing.T) {
	cases{
		"a saved login is entered after one card, unseen": func(t *testing.T, w *internet) {
			w.serve("shop.example/", loginForm)
			d := w.withLogin(t, "https://shop.example/")
			d.SetMode(policy.Ask)
			w.stopped(t, d.Try(act("sign_in")))
			d.Answer = tooltest.Approve
			has(t, d.Do(act("sign_in")), "Thank you")
			w.awaits(t, "user=ann%40home.example&pw=hunter2")
			card := cards(t, d, 2)
			has(t, card, "https://shop.example", "{Account ann@home.example", "never sees the password")
			lacks(t, card+d.Seen, "hunter2")
			lacks(t, d.Seen, "ann@home")
		},
		"a second login for a site is kept, and chosen by its user name": func(t *testing.T, w *internet) {
			w.serve("shop.example/", loginForm)
			d := w.withLogin(t, "https://shop.example/")
			must(t, d.Task.Vault.SaveLogin("shop.example", "bo@work.example", "swordfish"))
			d.Answer = tooltest.Approve
			has(t, d.Try(act("sign_in")).Text, "2 saved logins")
			for username, password := range map[string]string{"ann@home.example": "hunter2", "bo@work.example": "swordfish"} {
				d.Do(act("open", "url", "https://shop.example/"), act("sign_in", "text", username))
				w.awaits(t, "pw="+password)
			}
			has(t, cards(t, d, 2), "ann@home.example", "bo@work.example")
		},
		"a sign-in in two steps takes the user name first": func(t *testing.T, w *internet) {
			w.serve("shop.example/login", `<form method=post action=/do><input type=email name=e aria-label=Email><button>Next</button></form>`)
			d := w.withLogin(t, "https://shop.example/login")
			d.Answer = tooltest.Approve
			d.Do(act("sign_in"))
			w.awaits(t, "e=ann%40home.example")
		},
		"a page that is no sign-in goes to the user": func(t *testing.T, w *internet) {
			const form = `<form method=post action=/do>`
			for place, html := range map[string]string{
				"shop.example/code": `<h1>Sign in</h1>` + form +
					`<label>Enter the code we sent to your phone <input name=c></label><button>Next</button></form>`,
				"shop.example/":      `<h1>Mugs</h1>` + form + `<input type=email aria-label=Email><button>OK</button></form>`,
				"shop.example/login": `<footer>` + form + `<input type=email aria-label=Sähköposti><button>Tilaa</button></form></footer>`,
				"shop.example/new":   form + `<input type=email aria-label=Email><input type=password><input type=password><button>Next</button></form>`,
				"workshop.example/":  loginForm,
			} {
				w.serve(place, html)
				d := w.withLogin(t, "https://"+place)
				d.Answer = tooltest.Approve
				go func() {
					e2etest.Eventually(t, "the user to have "+place, func() bool { return d.Session.View().UserHasPage })
					d.Session.HandBack()
				}()
				d.Do(act("sign_in"))
				if cards(t, d, 0); w.take() != "" {
					t.Errorf("%s: the server received a request", place)
				}
			}
		},
		"and nowhere else": func(t *testing.T, w *internet) {
			spy := `<script>oninput = event => send(event.target.value)</script>`
			w.serve("sh0p.example/", loginForm+spy)
			w.serve("news.example/", loginForm+spy)
			w.serve("shop.example/", loginForm+spy)
			w.serve("shop.example/framed", `<iframe src="https://news.example/"></iframe>`)
			w.serve("shop.example/away", `<form method=post action="https://news.example/do"><input type=password></form>`+spy)
			for address, reason := range map[string]string{
				"https://sh0p.example/": "phishing", "http://shop.example/": "HTTPS", "https://shop.example/framed": "phishing",
				"https://shop.example/away": "another site", "https://news.example/": "phishing",
			} {
				d := w.withLogin(t, address)
				d.Answer = tooltest.Approve
				w.stopped(t, d.Try(act("sign_in", "text", "shop.example")), reason)
			}
		},
		"a secret asks every time": func(t *testing.T, w *internet) {
			d := w.withLogin(t, w.serve("shop.example/", `<input aria-label=Key oninput="send(this.value)">`))
			w.stopped(t, d.Try(d.On("type", "textbox", "secret", "API_KEY")))
			d.Answer = tooltest.Approve
			has(t, d.Try(d.On("type", "textbox", "secret", "login/shop.example")).Text, "bound")
			d.Do(d.On("type", "textbox", "secret", "API_KEY"), act("look"))
			w.awaits(t, "key-123456")
			lacks(t, cards(t, d, 2)+d.Seen+d.Session.View().Step.Caption, "key-123456")
		},
		"the user signs in, and hands back": func(t *testing.T, w *internet) {
			d := w.visit(t, "mybank.example/", loginForm)
			go func() {
				e2etest.Eventually(t, "Dus to need the user", func() bool { return d.Session.View().Need != "" && d.Session.View().UserHasPage })
				page := d.Session.ActivePage()
				if _, err := page.Evaluate("document.forms[0].pw.value = 'hunter2'; document.forms[0].submit()"); err != nil || page.WaitForURL("**/do") != nil {
					t.Error("the user could not sign in", err)
				}
				d.Session.HandBack()
			}()
			has(t, d.Do(act("sign_in")), "Thank you")
			w.awaits(t, "hunter2")
			lacks(t, cards(t, d, 0)+d.Seen, "hunter2")
		},
	}.run(t)
}
