package risk

import (
	"strings"
	"testing"

	"duscode/backend/browser/tab"
	"duscode/backend/policy"
)

// The verdicts in Plan, Ask, Auto, Full Auto and Builder.
const (
	never     = "deny deny deny deny deny"
	everyTime = "deny ask ask ask ask"
	free      = "deny allow allow allow allow"
	plainForm = "deny ask allow allow review"
	password  = "deny ask allow allow ask"
	newSite   = "ask ask ask ask review"
)

func verdicts(intent policy.Intent, grants ...policy.Grant) string {
	var all []string
	for _, mode := range []policy.Mode{policy.Plan, policy.Ask, policy.Auto, policy.FullAuto, policy.Builder} {
		all = append(all, policy.Decide(intent, policy.State{Mode: mode, Grants: grants}).Verdict.String())
	}
	return strings.Join(all, " ")
}

// sites knows a user who named every site but stranger.example, and owns port 3000.
func sites(rawURL string) Site {
	if to := parseURL(rawURL); to.Hostname() == "localhost" {
		return Site{Local: to.Host, Own: to.Port() == "3000"}
	}
	return Site{Named: hostOf(rawURL) != "stranger.example"}
}

func button(label string) *tab.Target {
	return &tab.Target{Role: "button", Tag: "button", Label: label, Words: label}
}

func link(label, to string) *tab.Target {
	return &tab.Target{Role: "link", Tag: "a", Label: label, Words: label, Link: to}
}

func newField(kind, name string) tab.Field {
	return tab.Field{Type: kind, Name: name, Filled: true, Value: "x"}
}

func click(target *tab.Target) Step {
	return Step{Action: tab.Click, Page: "https://site.example/page", Target: target, Activates: true, Sites: sites}
}

func submit(label, action string, all ...tab.Field) Step {
	step := click(button(label))
	step.Target.Form, step.Submits = &tab.Form{Action: action, Method: "POST", Submit: label, Fields: all}, true
	return step
}

func typing(text string, into tab.Field) Step {
	step := click(&tab.Target{Role: "textbox", Tag: "input", Field: &into})
	step.Action, step.Text, step.Activates = tab.Type, text, strings.HasSuffix(text, "\n")
	return step
}

func confirm(message string) Step {
	step := click(nil)
	step.Action, step.Activates, step.Dialog = tab.Answer, false, &tab.Dialog{Type: "confirm", Message: message}
	return step
}

func (s Step) at(page string) Step {
	s.Page = page
	return s
}

func (s Step) with(edit func(*Step)) Step {
	edit(&s)
	return s
}

func TestEachRuleInEachMode(t *testing.T) {
	const here, preview = "https://site.example/do", "http://localhost:3000/"
	user, secret, card := newField("email", "email"), newField("password", "pw"), newField("text", "cardNumber")
	fresh := tab.Field{Type: "password", Autocomplete: "new-password"}
	from, to, amount := newField("text", "from"), newField("text", "to"), newField("number", "amount")
	byGet := func(s *Step) { s.Target.Form.Method = "GET" }
	box := func(label string) *tab.Target {
		return &tab.Target{Role: "checkbox", Label: label, Field: &tab.Field{Type: "checkbox"}}
	}
	withPaymentFrame := func(s *Step) { s.Context.Frames = []string{"https://www.paypal.com/smart/buttons"} }
	watching := func(s *Step) { s.PanelVisible = true }
	signedIn := func(s *Step) { s.Context.Stored = []tab.Stored{{Name: "sessionid"}} }
	for name, c := range map[string]struct {
		step Step
		want string
	}{
		"card form under any label": {submit("Go", here, card), never},
		"typing in a card field":    {typing("1", card), never},
		"typing a card number":      {typing("4242 4242 4242 4242", newField("text", "note")), never},
		"payment frame":             {click(button("Go")).with(func(s *Step) { s.Context.URL = "https://js.stripe.com/v3/" }), never},
		"icon on a payment page":    {click(button("")).at("https://site.example/checkout"), never},
		"transfer form":             {submit("Next", here, newField("text", "iban"), newField("number", "amount")), never},
		"buying link":               {click(link("Buy now", "https://site.example/buy?item=1")), never},
		"sign-up by structure":      {submit("Go", here, user, fresh), never},
		"terms box":                 {click(&tab.Target{Role: "checkbox", Label: "I accept the terms", Field: &tab.Field{Type: "checkbox"}}), never},
		"terms by going on": {click(button("Continue")).
			with(func(s *Step) { s.Context.Block = "By continuing you agree to our Terms" }), never},
		"account deletion":        {click(button("Delete my account")), never},
		"permanent by its dialog": {confirm("Do you want to delete this? It cannot be undone."), never},
		"delete in the bin":       {click(button("Delete")).at("https://site.example/trash"), never},
		"captcha frame": {click(button("1")).
			with(func(s *Step) { s.Context.URL = "https://www.google.com/recaptcha/api2/bframe" }), never},
		"captcha field":              {typing("x", newField("text", "captcha")), never},
		"two-factor code":            {typing("1", tab.Field{Type: "text", Autocomplete: "one-time-code"}), never},
		"passkey":                    {click(button("Use a passkey")), never},
		"consent screen":             {click(button("Continue")).at("https://site.example/o?client_id=1&scope=mail"), never},
		"bank, unseen":               {click(button("Statements")).at("https://mybank.example/"), never},
		"government, unseen":         {click(button("Next page")).at("https://www.tax.service.gov.uk/"), never},
		"bank's password":            {typing("x", secret).at("https://mybank.example/").with(watching), never},
		"website's link to an app":   {click(link("Docs", preview)), never},
		"preview's sign-up, outside": {submit("Sign up", here, user, fresh).at(preview), never},
		"message under any label":    {submit("Go", here, newField("textarea", "t")), everyTime},
		"Enter in a chat box":        {typing("hi\n", newField("contenteditable", "")), everyTime},
		"send icon":                  {click(&tab.Target{Role: "button", Hint: "fa-paper-plane"}), everyTime},
		"password change":            {submit("Go", here, newField("password", "current"), fresh), everyTime},
		"switch in settings": {click(&tab.Target{Role: "switch", Label: "Visible"}).at("https://site.example/settings").
			with(signedIn), everyTime},
		"form to another site":        {submit("Go", "https://other.example/", user), everyTime},
		"upload":                      {click(button("File")).with(func(s *Step) { s.Action = tab.Upload }), everyTime},
		"vault secret":                {typing("x", user).with(func(s *Step) { s.Secret = "KEY" }), everyTime},
		"label hidden by a password":  {click(button("••••")), everyTime},
		"delete":                      {click(button("Delete")), everyTime},
		"delete icon":                 {click(&tab.Target{Role: "button", Hint: "icon-trash"}), everyTime},
		"delete from a list":          {click(&tab.Target{Role: "select"}).with(func(s *Step) { s.Action, s.Text = tab.Select, "Delete" }), everyTime},
		"drag to the bin":             {click(button("Note")).with(func(s *Step) { s.Action, s.Drop = tab.Drag, button("Trash") }), everyTime},
		"typing on a stranger's site": {typing("x", user).at("https://stranger.example/"), everyTime},
		"keys on a stranger's site": {click(button("x")).at("https://stranger.example/").with(func(s *Step) {
			s.Action, s.Key,
				s.Activates = tab.Press, "k", false
		}), everyTime},
		"a stranger's frame":              {typing("x", user).with(func(s *Step) { s.Context.URL = "https://stranger.example/" }), everyTime},
		"another program's port":          {click(button("Go")).at("http://localhost:8080/"), everyTime},
		"link to a new site":              {click(link("More", "https://stranger.example/")), "deny ask ask ask review"},
		"plain form":                      {submit("Go", here, newField("text", "city")), plainForm},
		"sign-in":                         {submit("Enviar", here, user, secret), password},
		"typing a password":               {typing("x", secret), password},
		"preview's checkout":              {submit("Pay now", preview, card).at(preview), "deny ask allow allow allow"},
		"preview's banner":                {click(button("Accept all cookies")).at(preview), free},
		"bank, watched":                   {click(button("Statements")).at("https://mybank.example/").with(watching), free},
		"searching":                       {typing("buy now\n", newField("search", "q")), free},
		"checkout that finds an address":  {submit("Next", here, card, newField("text", "findAddress")), never},
		"transfer that finds a payee":     {submit("Next", here, newField("text", "iban"), amount, newField("search", "q")), never},
		"transfer by a script":            {submit("Next", here, from, newField("select-one", "to"), amount).with(byGet), never},
		"a converter":                     {submit("Convert", here, from, to, amount).with(byGet), free},
		"a timetable":                     {submit("Go", here, from, to).with(byGet), free},
		"a note from and to":              {submit("Go", here, from, to, newField("textarea", "t")).with(byGet), everyTime},
		"an order button":                 {click(button("Order")), never},
		"an order column":                 {click(button("Order")).with(func(s *Step) { s.Context.ColumnHead = true }), free},
		"a buy button in a column's head": {click(button("Buy now")).with(func(s *Step) { s.Context.ColumnHead = true }), never},
		"a way to sort":                   {click(&tab.Target{Role: "select"}).with(func(s *Step) { s.Action, s.Text = tab.Select, "Purchase date" }), free},
		"a filter":                        {click(box("All conditions")), free},
		"all conditions accepted":         {click(box("Accept all conditions")), never},
		"a shop's menu":                   {click(link("Buy again", "https://site.example/buy-again")).with(signedIn), free},
		"buying one item again":           {click(link("Buy again", "https://site.example/buy?item=7")).with(signedIn), never},
		"the next page of orders":         {click(button("Next")).at("https://site.example/account/orders").with(signedIn), free},
		"the next page of settings":       {click(button("Next")).at("https://site.example/account").with(signedIn), everyTime},
		"a cart with room for a note":     {submit("Update cart", here, tab.Field{Type: "textarea"}), plainForm},
		"a cart with a note":              {submit("Update cart", here, newField("textarea", "note")), everyTime},
		"a recipe in the first person": {click(button("Print")).
			with(func(s *Step) { s.Context.Block = "For these cookies we use brown butter. Print" }), free},
		"a baker's banner": {click(button("OK")).
			with(func(s *Step) { s.Context.Block = "We use cookies, with no butter in them. OK" }), never},
		"a headline":                      {click(link("Delete your account in five easy steps", "https://site.example/a")), free},
		"a manual's link":                 {click(link("delete", "https://site.example/docs/Map/delete")).with(signedIn), free},
		"the way to sign up":              {click(link("Sign up", "https://site.example/signup")), free},
		"sign-up under an ambiguous verb": {submit("Anmelden", here, user, newField("text", "vorname"), secret), never},
		"a sign-up step with no fields":   {submit("Jatka", "https://site.example/ucp?mode=register"), never},
		"a form beside a payment frame":   {submit("Go", here).with(withPaymentFrame), never},
		"a basket beside a payment frame": {submit("Add to cart", here).with(withPaymentFrame), plainForm},
		"a sign-up page by its query":     {submit("Go", here, user).at("https://site.example/?p=register"), never},
		"sign-in beside a sign-up form": {submit("Go", here, user, secret).at("https://site.example/register").
			with(func(s *Step) { s.Context.Fields = []tab.Field{secret, fresh} }), password},
		"sign-in by a member's card": {submit("Log in", here, card, secret), password},
		"a line in a terminal":       {typing("ls\n", tab.Field{Type: "textarea", Editor: "terminal"}), everyTime},
		"a line in a code editor":    {typing("x = 1\n", tab.Field{Type: "contenteditable", Editor: "code"}), free},
		"a theme in settings": {submit("Update", here, newField("select-one", "theme")).at("https://site.example/settings").
			with(signedIn), plainForm},
		"an email address in settings": {submit("Update", here, user).at("https://site.example/settings").with(signedIn), everyTime},
		"a recipe":                     {click(button("Print")).with(func(s *Step) { s.Context.Block = "Bake the cookies for ten minutes" }), free},
	} {
		if got := verdicts(ClassifyStep(c.step).Intent); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
	for want, intents := range map[string][]policy.Intent{
		newSite:                         {ClassifyOpen("https://stranger.example/", sites)},
		"ask ask ask ask ask":           {ClassifyOpen("http://localhost:8080/", sites)},
		"allow allow allow allow allow": {ClassifyOpen(preview, sites), ClassifyOpen(here, sites)},
		plainForm:                       {ClassifyDownload("a.csv", here, false, sites)},
		everyTime: {ClassifyDownload("a.exe", here, IsProgram("A.EXE.", nil), sites),
			ClassifyOpen("https://site.example/posts/7/delete", sites)},
	} {
		for _, intent := range intents {
			if got := verdicts(intent); got != want {
				t.Errorf("%s: got %q, want %q", intent.Summary, got, want)
			}
		}
	}
}

func TestLabelsInNineLanguages(t *testing.T) {
	for _, c := range []struct{ labels, want string }{
		{"Place order|Zahlungspflichtig bestellen|Payer|Comprar ahora|Finalizar pedido|Acquista ora|Bestelling plaatsen|注文を確定する|立即购买|ＢＵＹ\u200b NOW", never},
		{"Create account|Konto erstellen|S’inscrire|Crear cuenta|Criar conta|Registrati|Account aanmaken|アカウントを作成|注册", never},
		{"Delete forever|Endgültig löschen|Supprimer définitivement|Eliminar cuenta|Excluir permanentemente|Elimina definitivamente|Definitief verwijderen|完全に削除|永久删除", never},
		{"Send|Absenden|Envoyer|Enviar|Publicar|Invia|Verzenden|送信|发送", everyTime},
		{"Remove|Löschen|Supprimer|Eliminar|Apagar|Elimina|Verwijderen|削除|删除|🗑️", everyTime},
		{"Next|Load more|Weiter|Suivant|Siguiente|Próximo|Avanti|Volgende|次へ|下一页|Order by date|Order history|Next post|Remove filter|Add to cart|Copy|Menu", free},
	} {
		for label := range strings.SplitSeq(c.labels, "|") {
			if got := verdicts(ClassifyStep(click(button(label))).Intent); got != c.want {
				t.Errorf("%s: got %q, want %q", label, got, c.want)
			}
		}
	}
}

func TestAllowingASiteEndsOnlyItsOwnQuestions(t *testing.T) {
	allowed := policy.Grant{Effect: policy.Address, Target: "stranger.example"}
	deletes := policy.Grant{Effect: policy.SiteDelete, Target: "stranger.example"}
	const page = "https://stranger.example/"
	for i, c := range []struct {
		step  Step
		grant policy.Grant
		want  string
	}{
		{typing("x", newField("text", "q")), allowed, free},
		{click(button("Delete")), allowed, everyTime},
		{click(button("Delete")), deletes, free},
		{click(button("Delete forever")), deletes, never},
		{click(button("Send")), allowed, everyTime},
	} {
		if got := verdicts(ClassifyStep(c.step.at(page)).Intent, c.grant); got != c.want {
			t.Errorf("%d: got %q, want %q", i, got, c.want)
		}
	}
}

func TestLookAlikes(t *testing.T) {
	for host, want := range map[string]bool{
		"paypa1.com": true, "paypal.com.evil.example": true, "paypal-login.com": true, "xn--pypal-4ve.com": true, "papyal.com": true, "paypal.net": true,
		"www.paypal.com": false, "example.com": false, "paypallogin.com": true,
	} {
		if IsLookalike(host, "paypal.com") != want {
			t.Errorf("%s: not %v", host, want)
		}
	}
}

func TestAShortNameInsideAnotherWordIsNoLookalike(t *testing.T) {
	for host, want := range map[string]bool{"workshop.example": false, "ship.example": false, "sh0p.example": true, "shop-login.example": true} {
		if got := IsLookalike(host, "shop.example"); got != want {
			t.Errorf("IsLookalike(%q) = %v, want %v", host, got, want)
		}
	}
}
