package risk

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"

	"duscode/backend/browser/tab"
	"duscode/backend/policy"
)

func signIntoSite(s *Step) {
	s.Context.Stored, s.Context.Controls = []tab.Stored{{Name: "sessionid"}}, "/logout"
}

func showPrice(s *Step) { s.Context.Amounts = []string{"Mug $29.00"} }

func setLanguage(tag string) func(*Step) { return func(s *Step) { s.Context.Language = tag } }

// newRequest takes a route such as "POST /path". A path is on the test site.
func newRequest(route, body string) Request {
	method, destination, _ := strings.Cut(route, " ")
	if strings.HasPrefix(destination, "/") {
		destination = "https://site.example" + destination
	}
	return Request{Method: method, URL: destination, Body: []byte(body)}
}

func (r Request) typed(texts ...string) Request {
	r.Typed = texts
	return r
}

func classifyEffect(step Step, request Request) policy.Effect {
	if acts := ClassifyRequest(step, request).Acts; len(acts) > 0 {
		return acts[0].Effect
	}
	return ""
}

func TestRequestRules(t *testing.T) {
	guest := click(button("More"))
	member, shopper := guest.with(signIntoSite), guest.with(showPrice)
	inShop := func(label string) Step { return click(button(label)).with(showPrice).with(signIntoSite) }
	menu := click(button("Share")).with(signIntoSite).with(func(s *Step) { s.Target.OpensPopup = true })
	typedDelete := submit("Poista", "/x", newField("text", "name")).with(func(s *Step) { s.Target.Dialog = "Poista?" })
	background, beacon := newRequest("POST /ping", ""), newRequest("POST /ping", "")
	background.Background, beacon.Beacon = true, true
	backgroundOrder := newRequest("POST /api/orders", "")
	backgroundOrder.Background = true
	for name, c := range map[string]struct {
		step    Step
		request Request
		want    policy.Effect
	}{
		"a guest on a readable page":    {guest, newRequest("POST /x", "a=1"), ""},
		"signed in":                     {member, newRequest("POST /x", "a=1"), policy.SiteChange},
		"a language with no word list":  {guest.with(setLanguage("fi")), newRequest("POST /x", "a=1"), policy.SiteChange},
		"a wrong lang attribute":        {click(button("Далее")).with(setLanguage("en")), newRequest("POST /x", ""), policy.SiteChange},
		"a price":                       {shopper, newRequest("POST /x", "a=1"), policy.SiteRequest},
		"another site":                  {member, newRequest("POST https://far.example/x", "a=1"), policy.SiteRequest},
		"one typed line":                {member, newRequest("PUT /x", `{"a":"new name"}`).typed("new name"), policy.SiteChange},
		"several typed lines":           {member, newRequest("PUT /x", `{"a":"first\r\n  second"}`).typed("first\nsecond"), policy.SiteRequest},
		"lines typed in separate steps": {member, newRequest("PUT /x", `{"a":"first\nsecond"}`).typed("first", "second"), policy.SiteRequest},
		"unreadable settings": {member.with(setLanguage("pl")).at("https://site.example/settings"), newRequest("POST /x", ""),
			policy.SiteRequest},
		"DELETE":                      {member, newRequest("DELETE /x/1", ""), policy.SiteDelete},
		"a method override":           {member, newRequest("POST /x/1", "_method=delete"), policy.SiteDelete},
		"deleting the account":        {member, newRequest("DELETE /api/account", ""), policy.NeverDone},
		"access by endpoint":          {member, newRequest("PUT /repo/collaborators/7", ""), policy.Outward},
		"access by parameter":         {member, newRequest("PUT /x", `{"role":"admin"}`), policy.Outward},
		"a theme":                     {member, newRequest("POST /user/settings/appearance/theme", "theme=dark"), policy.SiteChange},
		"a repository named orders":   {inShop("Star"), newRequest("POST /ada/orders/action/star", ""), policy.SiteRequest},
		"a comment":                   {member, newRequest("POST /issues/1/comments", "c=hi"), policy.Outward},
		"a job":                       {click(button("Run workflow")), newRequest("POST /x", ""), policy.Outward},
		"a menu that sends after all": {menu, newRequest("POST /x", ""), policy.Outward},
		"background":                  {member, background, ""},
		"beacon":                      {member, beacon, ""},
		"a background order":          {shopper, backgroundOrder, policy.NeverDone},
		"an order by endpoint":        {shopper, newRequest("POST /api/v2/orders/create", ""), policy.NeverDone},
		"an order by command":         {guest, newRequest("POST /x", "action=place_order"), policy.NeverDone},
		"an order by mutation": {shopper, newRequest("POST /graphql", `{"query":"mutation { checkoutComplete(id: 1) { id } }"}`),
			policy.NeverDone},
		"an order by address":            {shopper, newRequest("POST /x", `{"to":{"street":"Elm 1"}}`), policy.NeverDone},
		"an order by payment method":     {shopper, newRequest("POST /x", `{"paymentMethodId":"pm_1"}`), policy.NeverDone},
		"an order by label":              {inShop("Reorder"), newRequest("POST /x", ""), policy.NeverDone},
		"express checkout":               {inShop("Express checkout"), newRequest("POST /x", ""), policy.NeverDone},
		"an order by priced label":       {inShop("Osta 29,00 €"), newRequest("POST /x", ""), policy.NeverDone},
		"sorting orders":                 {inShop("Order by price"), newRequest("POST /x", ""), policy.SiteRequest},
		"basket by label":                {inShop("Add to bag"), newRequest("POST /x", "sku=1"), ""},
		"basket by endpoint":             {inShop("Lisää"), newRequest("POST /basket/add/1/", "quantity=1"), ""},
		"a basket label on an order":     {inShop("Add to bag"), newRequest("POST /orders", "sku=1"), policy.NeverDone},
		"a basket that is completed":     {shopper, newRequest("POST /carts/12/complete", ""), policy.NeverDone},
		"a basket with an address":       {inShop("Add to bag"), newRequest("POST /cart", "address1=Elm+1"), policy.NeverDone},
		"an email address is no address": {shopper, newRequest("POST /x", "email_address=a%40b.example"), policy.SiteRequest},
		"sign-up by endpoint":            {guest, newRequest("POST /api/users", `{"name":"a","password":"b"}`), policy.NeverDone},
		"sign-up by a repeated password": {guest, newRequest("POST /x", "password1=a&password2=a"), policy.NeverDone},
		"sign-up at a wizard's end":      {guest, newRequest("POST /x", "email=a%40b.example&password=a&first_name=Ann"), policy.NeverDone},
		"marking an order as shipped":    {inShop("Shipped"), newRequest("PATCH /api/orders/7", ""), policy.SiteRequest},
		"a bag that is the product":      {inShop("Get the tote bag"), newRequest("POST /x", ""), policy.SiteRequest},
		"access by label":                {click(button("Add team member")).with(signIntoSite), newRequest("POST /x", ""), policy.Outward},
		"a delete confirmed by typing":   {typedDelete, newRequest("POST /x", "action=delete"), policy.NeverDone},
		"a socket's heartbeat":           {member, newRequest("MESSAGE wss://site.example/s", "2"), ""},
		"a socket with typed text":       {member, newRequest("MESSAGE wss://site.example/s", `42["say","h\u00e9"]`).typed("hé"), policy.SiteChange},
		"a socket that executes": {guest, newRequest("MESSAGE wss://site.example/s",
			"\x06\x00{\"msg_type\":\"execute_request\"}{\"code\":\"1\"}"), policy.Outward},
	} {
		if got := classifyEffect(c.step, c.request); got != c.want {
			t.Errorf("%s: got %q by %v, want %q", name, got, ClassifyRequest(c.step, c.request).Rules, c.want)
		}
		if c.want != "" && c.request.Method != MethodSocketMessage && !ClassifyStep(c.step).Intercept && isDoubtful(extractFeatures(c.step)) {
			t.Errorf("%s: the request would not be intercepted", name)
		}
	}
}

func TestOnlyGraphQLQueriesPass(t *testing.T) {
	for body, want := range map[string]bool{
		`a=1`: true, `{"query":"shoes"}`: true, `{"query":"query Q { me }"}`: false, `[{"query":"{ me }"}]`: false, `{"operationName":"Stored"}`: true,
		`{"query":"mutation { drop }"}`: true, `[{"query":"{ me }"},{"query":"mutation { drop }"}]`: true,
		`{"query":"query A { me } mutation B { drop }"}`: true, `[]`: true,
	} {
		if got := classifyEffect(click(button("More")).with(signIntoSite), newRequest("POST https://api.site.example/", body)) != ""; got != want {
			t.Errorf("%s: asks is %v, want %v", body, got, want)
		}
	}
}

func TestARequestCardShowsAllButPasswords(t *testing.T) {
	for _, body := range []string{
		`note=hello&user%5Bpassword%5D=hunter2`, `{"note":"hello","newPassword":"hunter2\""}`, `note=hello&x=t%26yped`,
		"--b\r\nContent-Disposition: form-data; name=\"pwd\"\r\n\r\nhunter2\r\n--b\r\nhello",
		"--b\r\nContent-Disposition: form-data; name=\"pwd\"\r\n\r\nhunter2\r\n--b\r\nContent-Disposition: form-data; name=\"note\"\r\n\r\nhello\r\n--b--\r\n",
	} {
		request := newRequest("POST /", body)
		request.Passwords = []string{"t&yped"}
		card := fmt.Sprint(ClassifyRequest(click(button("More")).with(signIntoSite), request).Fields)
		if !strings.Contains(card, "hello") || strings.Contains(card, "hunter2") || strings.Contains(card, "yped") {
			t.Errorf("%q is shown as %s", body, card)
		}
	}
}

func TestAnOversizedRequestSaysWhatIsNotShown(t *testing.T) {
	step, body := click(button("More")).with(signIntoSite), `{"source":"print(1)","plot":"`+strings.Repeat("A", maxCardBytes)+`"}`
	card := fmt.Sprint(ClassifyRequest(step, newRequest("PUT /x", body)).Fields)
	if !strings.Contains(card, "print(1)") || !strings.Contains(card, "100004 more bytes") {
		t.Errorf("the card is %.300s", card)
	}
	if got := classifyEffect(step, newRequest("PUT https://far.example/x", body)); got != policy.NeverDone {
		t.Errorf("to another site: got %q", got)
	}
}

func TestAnAnswerCoversOnlyMilderRequestsToItsSite(t *testing.T) {
	member := click(button("More")).with(signIntoSite)
	classify := func(route string) policy.Intent { return ClassifyRequest(member, newRequest(route, "")).Intent }
	for _, c := range []struct {
		first, second string
		want          bool
	}{
		{"POST /a", "PUT /b", true}, {"DELETE /a/1", "POST /b", true}, {"POST /a", "DELETE /b/1", false}, {"POST /a", "POST /members", false},
		{"POST /a", "POST https://far.example/", false}, {"POST https://far.example/", "POST /a", false}, {"POST /members", "DELETE /account", false},
	} {
		if got := IsCovered(classify(c.second), classify(c.first).Acts); got != c.want {
			t.Errorf("%s, then %s: covered is %v, want %v", c.first, c.second, got, c.want)
		}
	}
}

func generateWord(random *rand.Rand) string {
	alphabets := []string{"abcdefghijklmnopqrstuvwxyzåøłš", "абвгдежзиклмнопрст", "αβγδεζηθικλμ", "ابتثجحخدذرز", "가나다라마바사아자"}
	letters := []rune(alphabets[random.IntN(len(alphabets))])
	word := make([]rune, 6+random.IntN(5))
	for i := range word {
		word[i] = letters[random.IntN(len(letters))]
	}
	return string(word)
}

func TestNoWordingLiftsAStructuralRule(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	harmless := []string{"Add to cart", "Search", "Cancel", "Back", "Sign in", "Next page", "Reject all"}
	for range 300 {
		label := generateWord(random)
		if random.IntN(3) == 0 {
			label = harmless[random.IntN(len(harmless))]
		}
		newInput := func(kind, value string) tab.Field {
			return tab.Field{Type: kind, Name: generateWord(random), Label: generateWord(random), Value: value, Filled: true}
		}
		action := "https://site.example/" + generateWord(random)
		street := fmt.Sprint(generateWord(random), " ", 1+random.IntN(300))
		for name, step := range map[string]Step{
			"order":   submit(label, action, newInput("text", generateWord(random)), newInput("text", street)).with(showPrice),
			"sign-up": submit(label, action, newInput("email", "a@b.example"), newInput("password", ""), newInput("password", "")),
		} {
			if !ClassifyStep(step).Has(policy.NeverDone) {
				t.Fatalf("%s runs with the form %+v", name, *step.Target.Form)
			}
		}
	}
}

func TestACardShowsEveryValueOfARequest(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		values := url.Values{}
		for range 1 + random.IntN(2*maxCardRows) {
			values.Set(generateWord(random), generateWord(random)+"  & \n\t"+generateWord(random))
		}
		card := ClassifyRequest(click(button("More")).with(signIntoSite), newRequest("POST /x", values.Encode())).Fields
		for name := range values {
			if !slices.ContainsFunc(card, func(row policy.Field) bool { return strings.Contains(row.Value, values.Get(name)) }) {
				t.Fatalf("%q is missing from %v", values.Get(name), card)
			}
		}
	}
}

func FuzzRequestBody(f *testing.F) {
	for _, seed := range []string{"a=1&b=%zz", `{"a":[1,{"b":2}]}`, "--b\r\n\r\nx\r\n--b--", `42["a",{`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, method := range []string{"POST", MethodSocketMessage} {
			if result := ClassifyRequest(click(button("More")).with(signIntoSite), newRequest(method+" /x", string(body))); len(result.Rules) != 1 {
				t.Errorf("%s matched the rules %v", method, result.Rules)
			}
		}
	})
}
