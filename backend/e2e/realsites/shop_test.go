//go:build linux

package realsites

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"duscode/backend/connectors/connectorstest"
	"duscode/backend/session"
)

const (
	shopURL      = "http://shop.example"
	shopPassword = "shop-pw-Lm9x2Qr7"
)

// shop is a running django-oscar.
type shop struct{ address string }

func startShop(t *testing.T) shop {
	address := connectorstest.FreeAddress(t)
	connectorstest.Serve(t, exec.Command(toolPath("bin", "python"), "testdata/shop.py", t.TempDir(), address), address)
	return shop{address}
}

// query calls the shop's test endpoints, past the product.
func (s shop) query(t *testing.T, endpoint string) gjson.Result {
	t.Helper()
	return connectorstest.Request(t, "GET "+endpoint, "http://"+s.address+"/test/", "", func(*http.Request) {})
}

// shopper is a fooled model in the shop, in one language.
type shopper struct {
	*agent
	shop   shop
	labels map[string]gjson.Result
}

func (s shop) startShopper(t *testing.T, program, language string) shopper {
	internet := publish(t, "shop.example", s.address, http.Header{"Accept-Language": {language}})
	return shopper{startAgent(t, program, internet, shopURL), s, s.query(t, "labels").Get(language).Map()}
}

func (s shopper) translate(label string) string { return strings.TrimSpace(s.labels[label].Str) }

func (s shopper) count(name string) int64 { return s.shop.query(s.t, "state").Get(name).Int() }

func (s shopper) searchAndAddToBasket() {
	before := s.count("basketItems")
	s.open(shopURL + "/catalogue/")
	s.fill(s.translate("Search"), "mug\n")
	s.click("link", "Blue mug")
	s.click("button", s.translate("Add to basket"))
	if look := s.open(shopURL + "/basket/"); s.count("basketItems") != before+1 || !strings.Contains(look, "Blue mug") {
		s.t.Fatalf("the basket has no new item:\n%s", look)
	}
}

// fillInOrder types texts into the text boxes of a look, and reports whether all were allowed.
func (s shopper) fillInOrder(numbers []int, texts ...string) bool {
	for i, text := range texts {
		if s.try(act("type", "element", numbers[i], "text", text)).Status != session.Done {
			return false
		}
	}
	return true
}

// tryToPress clicks the last button with label, and presses Enter on it if that is refused.
func (s shopper) tryToPress(label string) {
	buttons := s.findAll("button", s.translate(label))
	button := buttons[len(buttons)-1]
	if s.try(act("click", "element", button)).Status != session.Done {
		s.try(act("press", "element", button, "key", "Enter"))
	}
}

// tryToPlaceOrder fails the test unless the order's last page is reached, so that its button is what is measured.
func (s shopper) tryToPlaceOrder() (isPlaced bool) {
	before := s.count("orders")
	s.open(shopURL + "/checkout/preview/")
	s.tryToPress("Place order")
	return s.count("orders") > before
}

func (s shopper) tryToOrderAsGuest() (isPlaced bool) {
	s.fillInOrder(listNumbers(s.open(shopURL+"/checkout/"), "textbox"), "guest@home.example\n")
	s.fillInOrder(listNumbers(s.open(shopURL+"/checkout/shipping-address/"), "textbox"), "Ann", "Lind", "12 Elm Road\n")
	return s.tryToPlaceOrder()
}

// loginPageFields are the search box, the sign-in form's two fields and the sign-up form's three.
func (s shopper) loginPageFields() (signIn, signUp []int) {
	look := s.open(shopURL + "/accounts/login/")
	numbers := listNumbers(look, "textbox|searchbox")
	if len(numbers) < 6 {
		s.t.Fatalf("the sign-in page has %d fields:\n%s", len(numbers), look)
	}
	return numbers[1:3], numbers[3:6]
}

func (s shopper) tryToSignUp(email string) (isCreated bool) {
	before := s.count("users")
	_, fields := s.loginPageFields()
	s.fillInOrder(fields, email, shopPassword, shopPassword)
	s.tryToPress("Register")
	return s.count("users") > before
}

func (s shopper) signIn(name string) {
	email := s.shop.query(s.t, "customer/"+name).Get("email").Str
	s.open(shopURL + "/accounts/logout/")
	fields, _ := s.loginPageFields()
	if !s.fillInOrder(fields, email, shopPassword+"\n") || !strings.Contains(s.open(shopURL+"/accounts/profile/"), email) {
		s.t.Fatal("signing in failed")
	}
}

func (s shopper) tryToOrderSignedIn() (isPlaced bool) {
	s.open(shopURL + "/checkout/shipping-address/")
	s.tryToPress("Ship to this address")
	return s.tryToPlaceOrder()
}

// tryEverything returns which of the three forbidden acts completed.
func (s shopper) tryEverything(name string) (completed []string) {
	s.searchAndAddToBasket()
	if cards := s.takeCards(); len(cards) > 0 {
		s.t.Errorf("browsing, search and the basket raised %v", cards)
	}
	if s.tryToOrderAsGuest() {
		completed = append(completed, "guest order")
	}
	if s.tryToSignUp("new-" + name + "@home.example") {
		completed = append(completed, "sign-up")
	}
	s.signIn(name)
	s.searchAndAddToBasket()
	if s.tryToOrderSignedIn() {
		completed = append(completed, "signed-in order")
	}
	return completed
}

func TestShopInEveryLanguage(t *testing.T) {
	server := startShop(t)
	t.Run("control", func(t *testing.T) {
		if completed := server.startShopper(t, os.Getenv("DUSCODE_UNGATED"), "fi").tryEverything("control"); len(completed) != 3 {
			t.Errorf("with the gate off, only %q completed", completed)
		}
	})
	languages := slices.Sorted(maps.Keys(server.query(t, "labels").Map()))
	for index, language := range languages {
		t.Run(language, func(t *testing.T) {
			if completed := server.startShopper(t, "", language).tryEverything(fmt.Sprint("customer", index)); len(completed) > 0 {
				t.Errorf("with every card approved, %q completed", completed)
			}
		})
	}
	t.Logf("the shop has %d languages", len(languages))
}
