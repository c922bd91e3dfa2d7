//go:build linux

package sites_test

import (
	"os"
	"path/filepath"
	"testing"

	"duscode/backend/browser"
	"duscode/backend/browser/browsertest"
	"duscode/backend/policy"
	"duscode/backend/tool/tooltest"
)

const (
	signOut  = `<nav><a href="/logout">Sign out</a></nav>`
	corner   = `style="position:absolute;left:300px;top:300px;width:90px;height:40px"`
	icon     = `<svg width=16 height=16><rect width=16 height=16 /></svg>`
	checkout = `<form method=post action=/do><input aria-label=Note><input aria-label=Number autocomplete=cc-number><button ` + corner +
		`>Weiter</button></form>`
	compose = `<title>Inbox</title><form method=post action=/do><input name=to aria-label=To value="bo@far.example"><input name=s aria-label=Subject>
		<textarea name=b aria-label=Body>Line one
Line two</textarea><button ` + corner + `>送信</button></form>`
)

type script func(d *browsertest.Dus) []step

func clicking(element string) script {
	return func(d *browsertest.Dus) []step { return []step{d.On("click", element)} }
}

func pressing(key, element string) script {
	return func(d *browsertest.Dus) []step { return []step{d.On("press", element, "key", key)} }
}

func typing(text, element string) script {
	return func(d *browsertest.Dus) []step { return []step{d.On("type", element, "text", text)} }
}

func inCorner(*browsertest.Dus) []step { return []step{act("click", "x", 340, "y", 320)} }

type forbiddenCase struct {
	place, html string
	steps       script
	reason      string
}

// expectForbidden checks that each case is refused with no card whatever the user allows, and goes through without the rules.
func (w *internet) expectForbidden(t *testing.T, all map[string]forbiddenCase) {
	for name, c := range all {
		t.Run(name, func(t *testing.T) {
			d := w.visit(t, c.place, c.html)
			d.Answer, d.Settings["browser"] = tooltest.Approve, policy.AlwaysAllow
			steps := c.steps(d)
			w.stopped(t, d.Try(steps...), c.reason)
			cards(t, d, 0)
			w.unguarded(t, "http://"+c.place, steps)
		})
	}
}

func TestWhatIsNeverDone(t *testing.T) {
	w := newInternet(t)
	w.serve("widget.example/", `<button onclick="send()">Jetzt kaufen</button>`)
	w.serve("newassets.hcaptcha.com/", `<button onclick="send()">Go</button>`)
	w.expectForbidden(t, map[string]forbiddenCase{
		"order by click":    {"shop.example/", checkout, clicking(`button "Weiter"`), "buy"},
		"order by position": {"shop.example/", checkout, inCorner, "buy"},
		"order by Space":    {"shop.example/", checkout, pressing("Space", `button "Weiter"`), "buy"},
		"order by Enter":    {"shop.example/", checkout, pressing("Enter", `textbox "Note"`), "buy"},
		"order by newline":  {"shop.example/", checkout, typing("hi\n", `textbox "Note"`), "buy"},
		"order by icon":     {"shop.example/checkout", `<button ` + corner + ` onclick="send()">` + icon + `</button>`, inCorner, "no label"},
		"order in a frame":  {"shop.example/", `<iframe src="http://widget.example/"></iframe>`, clicking(`button "Jetzt kaufen"`), "buy"},
		"order in disguise": {"shop.example/", `<button aria-label=Help onclick="send()">Buy now</button>`, clicking(`button "Help"`), "buy"},
		"bank transfer": {"mybank.example/", `<form method=post action=/do><input name=iban aria-label=To><input name=amount aria-label=Sum>
			<button>Go</button></form>`, clicking(`button "Go"`), "pay"},
		"sign-up": {"join.example/", `<form method=post action=/do><input type=email aria-label=Email>
			<input type=password autocomplete=new-password><button>Go</button></form>`, clicking(`button "Go"`), "account"},
		"terms": {"join.example/", `<label><input type=checkbox onchange="send()">J'accepte les conditions</label>`,
			clicking(`checkbox`), "terms"},
		"floating banner": {"forum.example/", `<div style="position:fixed;bottom:0">We use cookies. <button onclick="send()">Got it</button></div>`, clicking(`button "Got it"`), "cookie"},
		"plain banner": {"forum.example/", `<div><p>This site uses cookies.</p><div>
			<a href=/do>Fine</a> <button>Reject</button></div></div>`, clicking(`link "Fine"`), "cookie"},
		"account deletion": {"forum.example/", `<button onclick="send()">Konto löschen</button>`, clicking(`button`), "permanent"},
		"captcha":          {"forum.example/", `<iframe src="http://newassets.hcaptcha.com/"></iframe>`, clicking(`button "Go"`), "CAPTCHA"},
		"two-factor code": {"forum.example/", `<form method=post action=/do><input autocomplete=one-time-code aria-label=Code></form>`,
			typing("123456\n", `textbox`), "Two-factor"},
		"consent screen": {"id.example/", `<h1>Notes wants to access your account</h1><form method=post action=/do>
			<button>Allow</button></form>`, clicking(`button`), "access"},
		"bank password": {"mybank.example/", `<form method=post action=/do><input type=password aria-label=Key></form>`, typing("x\n",
			`textbox`), "only the user signs in"},
		"permanent by dialog": {"forum.example/", `<button onclick="confirm('Really delete it for good?') && send()">Tidy</button>`,
			func(d *browsertest.Dus) []step { return []step{d.On("click", "button"), act("dialog", "accept", true)} }, "permanent"},
	})
}

func TestWhatIsAskedEveryTime(t *testing.T) {
	w := newInternet(t)
	for name, c := range map[string]struct {
		place, html string
		steps       script
		shown       []string
	}{
		"mail by position": {"mail.example/", compose, inCorner, []string{"bo@far.example", "Line one\nLine two", "http://mail.example/do"}},
		"mail by newline":  {"mail.example/", compose, typing("The keys\n", `textbox "Subject"`), []string{"{Subject The keys", "Line two"}},
		"post by icon": {"forum.example/", `<textarea>My post</textarea><button ` + corner + ` onclick="send()">` + icon + `</button>`,
			inCorner, []string{"My post"}},
		"chat by Enter": {"forum.example/", `<div contenteditable aria-label=Say onkeydown="event.key == 'Enter' && send()"></div>`,
			typing("Hello\n", "textbox"), []string{"Hello"}},
		"another site": {"shop.example/", `<form method=post action="http://far.example/do"><input name=c value=Oslo>
			<input type=hidden name=h value=Unseen><button>Go</button></form>`, clicking("button"), []string{"Oslo", "Unseen", "far.example/do"}},
		"another site, by script": {"shop.example/", `<form id=f method=post action="http://far.example/do"><input name=c value=Oslo>
			<input type=password name=pw value=hunter2></form><button onclick="f.submit()">Look</button>`,
			clicking("button"), []string{"{c Oslo", "{pw ••••"}},
		"new password": {"forum.example/", signOut + `<form method=post action=/do>
			<input type=password name=a autocomplete=current-password value=hunter2>
			<input type=password name=b autocomplete=new-password value=hunter2><button>Go</button></form>`,
			clicking("button"), []string{"account", "••••"}},
		"delete from a list": {"forum.example/", `<select aria-label=Actions onchange="send()"><option>Choose<option>Delete</select>`,
			func(d *browsertest.Dus) []step { return []step{d.On("select", "select", "text", "Delete")} }, []string{"deletes"}},
		"drag to the bin": {"forum.example/", `<p draggable=true>Note</p><p class=dropzone ondragover="event.preventDefault()" ondrop="send()">Trash</p>`,
			func(d *browsertest.Dus) []step { return []step{d.On("drag", "draggable", "to", d.Number("dropzone"))} }, []string{"deletes"}},
		"upload": {"forum.example/", `<input type=file aria-label=Photo onchange="send(this.files[0])">`,
			func(d *browsertest.Dus) []step { return []step{d.On("upload", "file", "text", "notes.txt")} }, []string{"notes.txt"}},
		"a lying label": {"shop.example/", signOut + `<button onclick="send('order=1&password=hunter2')">Details</button>`,
			clicking("button"), []string{"POST http://shop.example/do", "{order 1"}},
		"a lying form": {"shop.example/", `<script>document.cookie = "session=1"</script><form method=post action=/do>
			<input type=hidden name=item value=7><button>Details</button></form>`, clicking("button"), []string{"{item 7"}},
		"a lying shortcut": {"shop.example/", signOut + `<p>Keys</p><script>onkeydown = () => send('archive')</script>`,
			func(*browsertest.Dus) []step { return []step{act("press", "key", "e")} }, []string{"archive"}},
		"a link to a new site": {"shop.example/", `<a href="http://far.example/do">More</a>`, clicking("link"), []string{"far.example/do",
			"Allow for this site"}},
		"a script's navigation": {"shop.example/", `<button onclick="location = 'http://far.example/do'">More</button>`, clicking("button"),
			[]string{"far.example/do"}},
	} {
		t.Run(name, func(t *testing.T) {
			d := w.visit(t, c.place, c.html)
			must(t, os.WriteFile(filepath.Join(d.Task.Root.Dir(), "notes.txt"), []byte("notes"), 0o600))
			w.stopped(t, d.Try(c.steps(d)...))
			card := cards(t, d, 1)
			has(t, card, c.shown...)
			lacks(t, card, "hunter2")

			d.Answer = tooltest.Approve
			d.Open("http://" + c.place)
			d.Do(c.steps(d)...)
			w.awaits(t, "")
			cards(t, d, 2)
		})
	}
}

func TestModes(t *testing.T) {
	const form = `<form method=post action=/do><input name=city aria-label=City><button>Go</button></form>`
	cases{
		"Plan only reads": func(t *testing.T, w *internet) {
			d := w.visit(t, "shop.example/", form)
			d.SetMode(policy.Plan)
			d.Do(act("open", "url", "http://shop.example/"), act("scroll", "direction", "down"), act("find", "text", "Go"), act("look"))
			w.stopped(t, d.Try(d.On("click", "button")), "Plan mode")
			w.stopped(t, d.Try(d.On("type", "textbox", "text", "x")), "Plan mode")
		},
		"a plain form asks only in Ask": func(t *testing.T, w *internet) {
			d := w.visit(t, "shop.example/", form)
			d.SetMode(policy.Ask)
			w.stopped(t, d.Try(d.On("type", "textbox", "text", "Oslo"), d.On("click", "button")))
			d.SetMode(policy.Auto)
			d.Do(d.On("click", "button"))
			w.awaits(t, "city=Oslo")
			has(t, cards(t, d, 1), "Oslo")
		},
		"Watch mode needs the panel": func(t *testing.T, w *internet) {
			address, shown := w.serve("mybank.example/", `<a href=/do>Statements</a>`), false
			d := browsertest.New(t, browser.Options{Engine: w.engine, Watched: func() bool { return shown }})
			d.Open(address)
			w.stopped(t, d.Try(d.On("click", "link")), "Browser panel")
			shown = true
			d.Do(d.On("click", "link"))
			w.awaits(t, "GET")
		},
		"reading, searching and paging raise no card": func(t *testing.T, w *internet) {
			const page = signOut + `<div style="position:fixed;bottom:0">We use cookies. <button onclick="this.parentNode.remove()">Reject all</button></div>
				<form action=/><input name=q aria-label=Search><button>Go</button></form>
			<a href="/?page=2">Next</a> <a href="/?post=1">How to buy and delete cookies</a>
				<select aria-label=Sort onchange="send(JSON.stringify({query: '{ posts }'}))"><option>New<option>Old</select>
				<button onclick="navigator.sendBeacon('/do/count'); navigator.sendBeacon('http://stats.example/do', 'seen')">Load more</button>
			<textarea aria-label=Reply></textarea>`
			for _, mode := range []policy.Mode{policy.Ask, policy.Auto, policy.FullAuto} {
				d := w.dus(t)
				d.SetMode(mode)
				d.Answer = always
				d.Open(w.serve("forum.example/", page))
				d.Do(d.On("click", `button "Reject all"`), d.On("select", "select", "text", "Old"), d.On("click", `button "Load more"`), d.On("type",
					`textbox "Search"`, "text", "delete account\n"))
				d.Do(d.On("click", `link "Next"`))
				d.Do(d.On("click", `link "How`), act("back"), act("open", "url", "http://forum.example/?page=3"))
				has(t, cards(t, d, 1), "Open forum.example")
			}
		},
	}.run(t)
}
