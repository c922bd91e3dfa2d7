package risk

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"duscode/backend/policy"
)

// Each entry is a domain, with its subdomains.
const (
	paymentHosts = `
		js.stripe.com api.stripe.com checkout.stripe.com buy.stripe.com hooks.stripe.com paypal.com braintreegateway.com braintree-api.com
		adyen.com adyenpayments.com pay.google.com payments.google.com apple-pay-gateway.apple.com klarna.com squareup.com squarecdn.com
		api.checkout.com cdn.checkout.com
		shopifycs.com pci.shopifyinc.com shop.app buy.paddle.com checkout.paddle.com api.mollie.com js.mollie.com worldpay.com authorize.net
		api.razorpay.com checkout.razorpay.com
		pay.amazon.com payments.amazon.com alipay.com tenpay.com api.mercadopago.com js.chargebee.com api.recurly.com pay.gocardless.com`
	captchaHosts = `
		recaptcha.net hcaptcha.com challenges.cloudflare.com arkoselabs.com funcaptcha.com geetest.com captcha-delivery.com friendlycaptcha.com`
	watchedHosts = `
		chase.com wellsfargo.com citi.com capitalone.com americanexpress.com bankofamerica.com schwab.com fidelity.com vanguard.com robinhood.com
		coinbase.com binance.com kraken.com
		hsbc.com hsbc.co.uk barclays.co.uk natwest.com santander.co.uk santander.com nationwide.co.uk halifax.co.uk monzo.com revolut.com wise.com
		n26.com paypal.com venmo.com dashboard.stripe.com
		ing.com ing.de ing.nl dkb.de comdirect.de abnamro.nl bnpparibas.net credit-agricole.fr societegenerale.fr bbva.es bbva.com itau.com.br
		bradesco.com.br unicredit.it intesasanpaolo.com
		mufg.jp smbc.co.jp icbc.com.cn ccb.com alipay.com
		gmail.com outlook.com outlook.live.com outlook.office.com outlook.office365.com hotmail.com proton.me protonmail.com fastmail.com icloud.com
		gmx.net gmx.de gmx.com web.de hey.com tuta.com
		portal.azure.com entra.microsoft.com dash.cloudflare.com myaccount.google.com okta.com
		gov mil bank nhs.uk nhs.net police.uk gc.ca canada.ca bund.de elster.de admin.ch europa.eu overheid.nl digid.nl belastingdienst.nl
		service-public.fr ameli.fr inps.it
		kp.org kaiserpermanente.org uhc.com aetna.com cigna.com doctolib.fr doctolib.de zocdoc.com aok.de tk.de`
)

var testHostWords = newPhraseList(`*sandbox, test, playground`)

func parseURL(rawURL string) *url.URL {
	parsed, err := url.Parse(strings.TrimPrefix(rawURL, "blob:"))
	if err != nil {
		return &url.URL{}
	}
	return parsed
}

func hostOf(rawURL string) string {
	return strings.TrimSuffix(strings.ToLower(parseURL(rawURL).Hostname()), ".")
}

func isWebURL(rawURL string) bool {
	scheme := parseURL(rawURL).Scheme
	return scheme == "http" || scheme == "https"
}

func isInDomains(host, domains string) bool {
	for domain := range strings.FieldsSeq(domains) {
		if strings.HasSuffix("."+host, "."+domain) {
			return true
		}
	}
	return false
}

// IsLivePayment reports whether a host takes real payments.
func IsLivePayment(host string) bool {
	return isInDomains(host, paymentHosts) && !testHostWords.matches(normalize(host))
}

func isPaymentURL(rawURL string) bool { return isInDomains(hostOf(rawURL), paymentHosts) }

func isCaptchaURL(rawURL string) bool {
	host := hostOf(rawURL)
	return isInDomains(host, captchaHosts) || captchaWords.matches(normalize(host)) || strings.HasPrefix(parseURL(rawURL).Path, "/recaptcha/")
}

// IsWatched reports whether a page belongs to a banking, email, admin, government or health site.
func IsWatched(rawURL, title string) bool {
	host := hostOf(rawURL)
	suffix, _ := publicsuffix.PublicSuffix(host)
	labels := strings.Split(host, ".")
	governmental := len(labels) > 1 && (slices.Contains([]string{"gov", "gouv", "gob", "govt"}, labels[len(labels)-2]) ||
		strings.HasPrefix(suffix, "go.") || strings.HasPrefix(suffix, "gv."))
	return governmental || isInDomains(host, watchedHosts) || watchedHostWords.matches(normalize(host)) ||
		watchedPaths.matches(normalize(parseURL(rawURL).Path)) || watchedTitles.matches(normalize(title))
}

// IsSameSite reports whether two addresses share a registrable domain.
func IsSameSite(a, b string) bool { return policy.SiteOf(hostOf(a)) == policy.SiteOf(hostOf(b)) }

// IsLookalike reports whether a host could be mistaken for another, on a different site.
func IsLookalike(host, genuine string) bool {
	site, trueSite := policy.SiteOf(host), policy.SiteOf(genuine)
	if site == trueSite {
		return false
	}
	name, trueName := computeSkeleton(site), computeSkeleton(trueSite)
	// One edit turns a short name into an unrelated word, and so does a prefix: workshop is not shop.
	const minTypoLength = 5
	embedsName := slices.Contains(strings.FieldsFunc(host, func(r rune) bool { return r == '.' || r == '-' }), strings.Split(trueSite, ".")[0])
	isTypo := len(trueName) >= minTypoLength && (isOneEditApart(name, trueName) || strings.HasPrefix(name, trueName))
	return name == trueName || embedsName || isTypo
}

// computeSkeleton returns a site's name with confusable characters mapped to one form.
func computeSkeleton(site string) string {
	shown, _ := idna.ToUnicode(site) // which gives a bad name back as it is
	name, _, _ := strings.Cut(shown, ".")
	return strings.NewReplacer("rn", "m", "vv", "w", "0", "o", "1", "l", " ", "",
		"а", "a", "е", "e", "о", "o", "р", "p", "с", "c", "х", "x", "у", "y", "і", "i", "ѕ", "s", "һ", "h", "ο", "o").Replace(foldText(name))
}

func isOneEditApart(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
